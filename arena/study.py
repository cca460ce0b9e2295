"""Reproductions of published results."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar, Literal

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena.entrants.syntax import Given
from arena.errors import InputError
from arena.intervals import half_width
from arena.records.results import SeatResult
from arena.records.view import View
from arena.scene import Scene

Verdict = Literal["held", "not held", "inconclusive"]


@dataclass(frozen=True)
class Played:
    """One finished match of a study."""

    trial: int
    """Matches with the same trial had the same seed."""
    seats: Sequence[SeatResult]
    view: Callable[[], View]
    """Loads its frames and notes, those from practice included."""


def by_seed(matches: Iterable[Played], measure: Callable[[Played], float]) -> NDArray[np.float64]:
    """The mean of `measure` for each seed, in order. Matches with one seed are not independent."""
    seeds: dict[int, list[float]] = {}
    for match in matches:
        seeds.setdefault(match.trial, []).append(measure(match))
    return np.array([np.mean(seeds[trial]) for trial in sorted(seeds)])


def judge(
    samples: ArrayLike, above: float = -math.inf, below: float = math.inf, level: float = 0.95
) -> Verdict:
    """Judge whether the true mean of independent samples lies strictly between two bounds.

    It is inconclusive if the Student interval crosses a bound, or if there is only one sample.
    """
    values = np.asarray(samples, np.float64)
    if len(values) < 2:
        return "inconclusive"
    mean, margin = values.mean(), half_width(values, level)
    if above < mean - margin and mean + margin < below:
        return "held"
    if mean + margin <= above or below <= mean - margin:
        return "not held"
    return "inconclusive"


@dataclass(frozen=True)
class Claim:
    """One published statement, beside what was measured here."""

    text: str
    published: str
    ours: str
    held: bool
    inconclusive: bool = False
    """Whether the data neither confirm nor refute it. Such a claim has not `held`."""
    in_paper: bool = True
    """False marks a question of the study's own, which is shown but not counted."""

    @classmethod
    def of(
        cls, text: str, published: str, ours: str, *parts: Verdict, in_paper: bool = True
    ) -> "Claim":
        """Make a claim that holds if all its parts do, and fails if any of them does."""
        held = all(part == "held" for part in parts)
        return cls(text, published, ours, held, not held and "not held" not in parts, in_paper)

    @property
    def verdict(self) -> Verdict:
        if self.inconclusive:
            return "inconclusive"
        return "held" if self.held else "not held"


@dataclass(frozen=True)
class Findings:
    """What a study found. A line's `seat` means nothing here: give it a label."""

    claims: Sequence[Claim]
    scene: Scene


class Study(ABC):
    """Tournaments, and a pure function from their matches to figures and checked claims."""

    source: ClassVar[str]
    """The authors, the title, and the figures or tables that are reproduced."""

    @abstractmethod
    def tournaments(self, quick: bool) -> Mapping[str, Mapping[str, object]]:
        """The tournaments by name, each with the keys of a tournament file."""

    def full_tournaments(self) -> Mapping[str, Mapping[str, object]]:
        """The tournaments at the paper's size. Override this if the usual ones are smaller."""
        return self.tournaments(False)

    def enter(self, entrants: Sequence[Given]) -> None:
        """Add the user's entrants to the tournaments. Only a study that compares agents can."""
        raise InputError("this study has a fixed field, so it takes no entrants")

    @abstractmethod
    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        """Judge the matches of each tournament, which come in the order of its schedule."""
