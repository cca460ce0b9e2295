"""Figures 4.14 to 4.18: how much each parameter of the Kalman learner matters."""

from collections.abc import Iterable, Mapping, Sequence
from itertools import combinations, pairwise

from arena import Claim, Verdict, judge
from arena.scene import Line, Scene
from arena_gridworld.studies.solo import LEVEL, REPORT, Results, Runs, SoloStudy, figure


def _finals(runs: Mapping[str, Runs], labels: Iterable[str]) -> str:
    return ", ".join(f"{runs[label].final:.2f} at {label}" for label in labels)


def _alike(runs: Mapping[str, Runs], labels: Iterable[str]) -> list[Verdict]:
    """Judge whether each pair of these entrants ends within `LEVEL` of each other."""
    pairs = combinations([runs[label].finals for label in labels], 2)
    return [judge(first - second, -LEVEL, LEVEL) for first, second in pairs]


def _kalman_with(parameter: str, values: str) -> dict[str, str]:
    return {value: f"kalman,{parameter}={value}" for value in values.split()}


def _figures_by_crowd(results: Results, numbers: Sequence[str], parameter: str) -> Scene:
    return [
        figure(f"{number}: {parameter}, {n} walkers", (row[label].line(label) for label in row))
        for number, (n, row) in zip(numbers, results.items(), strict=True)
    ]


class LearningRate(SoloStudy):
    source = f"{REPORT}, Figures 4.14 and 4.15"
    crowds = (10, 100)
    entrants = _kalman_with("learning_rate", "0.01 0.1 0.2 0.5 0.9 0.99")

    def claims(self, results: Results) -> list[Claim]:
        few, many = results[10], results[100]
        usual = "0.2", "0.5", "0.9", "0.99"
        best = max(few, key=lambda label: few[label].score)
        return [
            *(
                Claim.of(
                    f"With {n} walkers, learning rates from 0.2 to 0.99 end alike",
                    "little difference",
                    _finals(row, usual),
                    *_alike(row, usual),
                )
                for n, row in results.items()
            ),
            Claim.of(
                "With 10 walkers, the learning rate 0.99 earns most",
                "0.99 seemed best",
                f"{best} earns most over the whole run: "
                + ", ".join(f"{few[label].score:.2f} at {label}" for label in usual),
                *(judge(few["0.99"].scores - few[label].scores, above=0) for label in usual[:-1]),
            ),
            *(
                Claim.of(
                    f"With {n} walkers, the learning rate 0.01 does worse",
                    "lower",
                    _finals(row, ["0.01", "0.9"]),
                    judge(row["0.01"].finals - row["0.9"].finals, below=-LEVEL),
                )
                for n, row in results.items()
            ),
            Claim.of(
                "With 100 walkers, the learning rate 0.1 takes longer to reach the same level",
                "slower, then alike",
                f"{_finals(many, ['0.1', '0.9'])} in the end; "
                f"{many['0.1'].score:.2f} and {many['0.9'].score:.2f} over the whole run",
                *_alike(many, ["0.1", "0.9"]),
                judge(many["0.1"].scores - many["0.9"].scores, below=0),
            ),
        ]

    def figures(self, results: Results) -> Scene:
        return _figures_by_crowd(results, ["4.14", "4.15"], "learning rate")


class Exploration(SoloStudy):
    source = f"{REPORT}, Figure 4.16"
    crowds = (1, 10, 100)
    entrants = _kalman_with("epsilon", "0.01 0.05 0.1 0.2 0.3 0.5")
    quick_seeds = 2

    def claims(self, results: Results) -> list[Claim]:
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

    def figures(self, results: Results) -> Scene:
        epsilons = [float(label) for label in self.entrants]
        lines = (
            Line(f"n = {n}", epsilons, [runs.final for runs in row.values()])
            for n, row in results.items()
        )
        return [figure("4.16: exploration, over the last tenth", lines, "epsilon")]


class Variance(SoloStudy):
    source = f"{REPORT}, Figures 4.17 and 4.18"
    crowds = (10, 100)
    # The last value lies outside the report's range, to show that the variance can matter.
    entrants = _kalman_with("variance", "0.0001 0.01 0.1 1 100")

    def claims(self, results: Results) -> list[Claim]:
        reported = list(self.entrants)[:-1]
        return [
            Claim.of(
                f"With {n} walkers, any Kalman variance from 0.0001 to 1 does as well",
                "no significant effect",
                _finals(row, reported),
                *_alike(row, reported),
            )
            for n, row in results.items()
        ]

    def figures(self, results: Results) -> Scene:
        return _figures_by_crowd(results, ["4.17", "4.18"], "Kalman variance")
