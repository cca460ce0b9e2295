"""What the studies share: each entrant plays alone, in crowds of several sizes."""

from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from arena import Claim, Findings, Played, Study, by_seed
from arena.arrays import Floats
from arena.scene import Line, Scene, Series, Table
from arena_gridworld.curves import seat_curve

REPORT = (
    "Robert Wright, Jeffrey Hudack, Nathaniel Gemelli, Steven Loscalzo and Tsu Kong Lue, "
    "Agents Technology Research"
)
LEVEL = 0.4
"""Rewards this close count as alike, and others as clearly apart: a tenth of the optimum."""
SEEDS = 10
STRETCHES = 50


@dataclass(frozen=True)
class Runs:
    """The matches of one entrant with one number of walkers."""

    matches: Sequence[Played]

    @property
    def finals(self) -> Floats:
        """The reward over the last tenth, for each seed."""
        return by_seed(self.matches, lambda match: match.seats[0].metrics["final_reward"])

    @property
    def scores(self) -> Floats:
        """The reward over the whole run, for each seed."""
        return by_seed(self.matches, lambda match: match.seats[0].score)

    @property
    def final(self) -> float:
        return float(self.finals.mean())

    @property
    def score(self) -> float:
        return float(self.scores.mean())

    def line(self, label: str) -> Line:
        """The mean learning curve, in a band from the worst run to the best."""
        curves = [seat_curve(match.view().frames, 0, STRETCHES) for match in self.matches]
        rewards = np.array([curve for _, curve in curves])
        low, high = rewards.min(axis=0).tolist(), rewards.max(axis=0).tolist()
        return Line(label, curves[0][0].tolist(), rewards.mean(axis=0).tolist(), None, low, high)


Results = Mapping[int, Mapping[str, Runs]]
"""By the number of walkers, then by label."""


def figure(title: str, lines: Iterable[Line], x_label: str = "step") -> Series:
    return Series(f"Figure {title}", list(lines), x_label, "reward per walker and step")


class SoloStudy(Study):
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
                "seeds": (self.quick_seeds if walkers < 100 else 1) if quick else SEEDS,
                "entrants": [f"{label}={source}" for label, source in self.entrants.items()],
            }
            for walkers in self.crowds
        }

    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        results = {
            walkers: {
                label: Runs(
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
    def claims(self, results: Results) -> list[Claim]: ...

    @abstractmethod
    def figures(self, results: Results) -> Scene: ...
