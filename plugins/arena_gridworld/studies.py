"""Figures 4.9 to 4.18 of the report. Each is judged by what the report's text says of it."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import ClassVar

import numpy as np

from arena import Claim, Findings, Played, Study
from arena.scene import Line, Scene, Series, Table
from arena_gridworld.curves import seat_curve, walker_curves

_REPORT = (
    "Robert Wright, Jeffrey Hudack, Nathaniel Gemelli, Steven Loscalzo and Tsu Kong Lue, "
    "Agents Technology Research"
)
LEVEL = 0.4
"""Rewards this close count as alike, and others as clearly apart: a tenth of the optimum."""
RUNS = 10
STRETCHES = 50


@dataclass(frozen=True)
class _Runs:
    """The matches of one entrant with one number of walkers."""

    matches: Sequence[Played]

    @property
    def final(self) -> float:
        return float(np.mean([match.seats[0].metrics["final_reward"] for match in self.matches]))

    @property
    def whole(self) -> float:
        return float(np.mean([match.seats[0].score for match in self.matches]))

    def line(self, label: str) -> Line:
        """The mean learning curve, in a band from the worst run to the best."""
        curves = [seat_curve(match.view().frames, 0, STRETCHES) for match in self.matches]
        rewards = np.array([curve for _, curve in curves])
        low, high = rewards.min(axis=0).tolist(), rewards.max(axis=0).tolist()
        return Line(label, curves[0][0].tolist(), rewards.mean(axis=0).tolist(), None, low, high)


_Results = Mapping[int, Mapping[str, _Runs]]
"""By the number of walkers, then by label."""


def _figure(title: str, lines: Iterable[Line], x_label: str = "step") -> Series:
    return Series(f"Figure {title}", list(lines), x_label, "reward per walker and step")


def _finals(runs: Mapping[str, _Runs], labels: Iterable[str]) -> str:
    return ", ".join(f"{runs[label].final:.2f} at {label}" for label in labels)


def _alike(runs: Mapping[str, _Runs], labels: Iterable[str]) -> bool:
    return bool(np.ptp([runs[label].final for label in labels]) < LEVEL)


class _SoloStudy(Study):
    """Every entrant alone, with each number of walkers, for the report's 100,000 steps."""

    crowds: ClassVar[tuple[int, ...]]
    entrants: ClassVar[Mapping[str, str]]
    """By label."""
    quick_seeds: ClassVar[int] = 3
    """For a small crowd. A hundred walkers are slow, and their mean is steady: they get one."""

    def tournaments(self, quick: bool) -> dict[str, dict[str, object]]:
        return {
            f"{walkers}-walkers": {
                "arena": "gridworld",
                "preset": "afrl",
                "format": "solo",
                "rules": {"walkers": walkers},
                "seeds": (self.quick_seeds if walkers < 100 else 1) if quick else RUNS,
                "entrants": [f"{label}={source}" for label, source in self.entrants.items()],
            }
            for walkers in self.crowds
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        results = {
            walkers: {
                label: _Runs(
                    [one for one in matches[f"{walkers}-walkers"] if one.seats[0].label == label]
                )
                for label in self.entrants
            }
            for walkers in self.crowds
        }
        table = Table(
            "Reward per walker and step over the last tenth",
            ["walkers", *self.entrants],
            [
                [str(walkers), *(round(runs.final, 2) for runs in row.values())]
                for walkers, row in results.items()
            ],
        )
        return Findings(self.claims(results), [*self.figures(results), table])

    @abstractmethod
    def claims(self, results: _Results) -> list[Claim]: ...

    @abstractmethod
    def figures(self, results: _Results) -> Scene: ...


class Interference(_SoloStudy):
    source = f"{_REPORT}, Figures 4.9 and 4.10"
    crowds = (10,)
    entrants: ClassVar = {"q-learning": "q-learning", "kalman": "kalman"}

    def claims(self, results: _Results) -> list[Claim]:
        plain, filtered = results[10].values()
        falls, filtered_falls = self._relapses(plain), self._relapses(filtered)
        return [
            Claim(
                "Ten walkers do better with a Kalman filter each",
                "poor without the filter, better with it",
                f"{plain.final:.2f} without and {filtered.final:.2f} with, of at most 4",
                filtered.final > plain.final + LEVEL,
            ),
            Claim(
                "Without the filter, walkers lose good policies; the filter minimises that",
                "repeated collapses without the filter",
                f"a walker that earns half the optimum for about 500 steps then fails to "
                f"{falls:.1%} of the time without, and {filtered_falls:.1%} with",
                falls > 2 * filtered_falls,
            ),
        ]

    @staticmethod
    def _relapses(runs: _Runs) -> float:
        curves = [walker_curves(match.view().frames, 0, 200)[1] for match in runs.matches]
        good = np.array(curves) >= 2
        return float((good[..., :-1] & ~good[..., 1:]).sum() / max(good[..., :-1].sum(), 1))

    def figures(self, results: _Results) -> Scene:
        scene: Scene = []
        titles = "4.9: each walker without the filter", "4.10: each walker with the filter"
        for title, runs in zip(titles, results[10].values(), strict=True):
            steps, curves = walker_curves(runs.matches[0].view().frames, 0, STRETCHES)
            lines = (
                Line(f"walker {walker}", steps.tolist(), curve.tolist())
                for walker, curve in enumerate(curves)
            )
            scene.append(_figure(title, lines))
        return scene


class Scaling(_SoloStudy):
    source = f"{_REPORT}, Figures 4.11 to 4.13"
    crowds = (1, 2, 10, 25, 100)
    entrants: ClassVar = {
        "q-learning": "q-learning",
        "slow": "q-learning,learning_rate=0.3",
        "kalman": "kalman",
    }
    quick_seeds = 2

    def claims(self, results: _Results) -> list[Claim]:
        plain, slow, kalman = (
            {walkers: row[label] for walkers, row in results.items()} for label in self.entrants
        )
        several = self.crowds[1:]
        slow_gain = float(np.mean([slow[n].final - plain[n].final for n in several]))
        return [
            Claim(
                "Without the filter, even a second walker lowers the mean reward",
                "significantly",
                f"{plain[1].final:.2f} alone, {plain[2].final:.2f} with two",
                plain[2].final < plain[1].final - LEVEL,
            ),
            Claim(
                "Without the filter, more than ten walkers do badly",
                "terrible",
                f"{plain[25].final:.2f} with 25 and {plain[100].final:.2f} with 100; "
                "we call under half of one walker's reward bad",
                max(plain[25].final, plain[100].final) < plain[1].final / 2,
            ),
            Claim(
                "At learning rate 0.3, one walker learns more slowly than at 0.9",
                "slower",
                f"{slow[1].whole:.2f} against {plain[1].whole:.2f} over the whole run",
                slow[1].whole < plain[1].whole,
            ),
            Claim(
                "At learning rate 0.3, several walkers do better than at 0.9",
                "improved, but still limited",
                f"{slow_gain:+.2f} on average, from 2 to 100 walkers",
                slow_gain > 0,
            ),
            Claim(
                "With the filter, ten walkers do well, but a large crowd does worse",
                "good up to 10, then falling",
                ", ".join(f"{kalman[n].final:.2f} with {n}" for n in (1, 10, 100)),
                kalman[10].final > max(kalman[1].final - LEVEL, kalman[100].final + LEVEL),
            ),
            Claim(
                "The filter beats plain Q-learning in a large crowd too",
                "much better",
                f"{kalman[100].final:.2f} against {plain[100].final:.2f} with 100 walkers",
                kalman[100].final > plain[100].final + LEVEL,
            ),
        ]

    def figures(self, results: _Results) -> Scene:
        titles = "4.11: no filter", "4.12: no filter, learning rate 0.3", "4.13: Kalman filter"
        return [
            _figure(title, (row[label].line(f"n = {n}") for n, row in results.items()))
            for title, label in zip(titles, self.entrants, strict=True)
        ]


def _kalman_with(parameter: str, values: str) -> dict[str, str]:
    return {value: f"kalman,{parameter}={value}" for value in values.split()}


def _figures_by_crowd(results: _Results, numbers: Sequence[str], parameter: str) -> Scene:
    return [
        _figure(f"{number}: {parameter}, {n} walkers", (row[label].line(label) for label in row))
        for number, (n, row) in zip(numbers, results.items(), strict=True)
    ]


class LearningRate(_SoloStudy):
    source = f"{_REPORT}, Figures 4.14 and 4.15"
    crowds = (10, 100)
    entrants = _kalman_with("learning_rate", "0.01 0.1 0.2 0.5 0.9 0.99")

    def claims(self, results: _Results) -> list[Claim]:
        few, many = results[10], results[100]
        usual = "0.2", "0.5", "0.9", "0.99"
        best = max(few, key=lambda label: few[label].whole)
        return [
            *(
                Claim(
                    f"With {n} walkers, learning rates from 0.2 to 0.99 end alike",
                    "little difference",
                    _finals(row, usual),
                    _alike(row, usual),
                )
                for n, row in results.items()
            ),
            Claim(
                "With 10 walkers, the learning rate 0.99 earns most",
                "0.99 seemed best",
                f"{best} earns most over the whole run: "
                + ", ".join(f"{few[label].whole:.2f} at {label}" for label in usual),
                best == "0.99",
            ),
            *(
                Claim(
                    f"With {n} walkers, the learning rate 0.01 does worse",
                    "lower",
                    _finals(row, ["0.01", "0.9"]),
                    row["0.01"].final < row["0.9"].final - LEVEL,
                )
                for n, row in results.items()
            ),
            Claim(
                "With 100 walkers, the learning rate 0.1 takes longer to reach the same level",
                "slower, then alike",
                f"{_finals(many, ['0.1', '0.9'])} in the end; "
                f"{many['0.1'].whole:.2f} and {many['0.9'].whole:.2f} over the whole run",
                _alike(many, ["0.1", "0.9"]) and many["0.1"].whole < many["0.9"].whole,
            ),
        ]

    def figures(self, results: _Results) -> Scene:
        return _figures_by_crowd(results, ["4.14", "4.15"], "learning rate")


class Exploration(_SoloStudy):
    source = f"{_REPORT}, Figure 4.16"
    crowds = (1, 10, 100)
    entrants = _kalman_with("epsilon", "0.01 0.05 0.1 0.2 0.3 0.5")
    quick_seeds = 2

    def claims(self, results: _Results) -> list[Claim]:
        best = {
            n: float(max(row.items(), key=lambda item: item[1].final)[0])
            for n, row in results.items()
        }
        return [
            Claim(
                "The larger the crowd, the more exploration pays",
                "the best epsilon rises with the number of walkers",
                "the best epsilon is " + ", ".join(f"{best[n]:g} with {n}" for n in best),
                best[100] > best[1] and all(a <= b for a, b in pairwise(best.values())),
            )
        ]

    def figures(self, results: _Results) -> Scene:
        epsilons = [float(label) for label in self.entrants]
        lines = (
            Line(f"n = {n}", epsilons, [runs.final for runs in row.values()])
            for n, row in results.items()
        )
        return [_figure("4.16: exploration, over the last tenth", lines, "epsilon")]


class Variance(_SoloStudy):
    source = f"{_REPORT}, Figures 4.17 and 4.18"
    crowds = (10, 100)
    # The last value lies outside the report's range, to show that the variance can matter.
    entrants = _kalman_with("variance", "0.0001 0.01 0.1 1 100")

    def claims(self, results: _Results) -> list[Claim]:
        reported = list(self.entrants)[:-1]
        return [
            Claim(
                f"With {n} walkers, any Kalman variance from 0.0001 to 1 does as well",
                "no significant effect",
                _finals(row, reported),
                _alike(row, reported),
            )
            for n, row in results.items()
        ]

    def figures(self, results: _Results) -> Scene:
        return _figures_by_crowd(results, ["4.17", "4.18"], "Kalman variance")
