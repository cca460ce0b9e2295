"""Reproductions of published results."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import ClassVar

import numpy as np
from numpy.typing import NDArray

from arena.records.results import SeatResult
from arena.records.view import View
from arena.scene import Scene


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


@dataclass(frozen=True)
class Claim:
    """One published statement, beside what was measured here."""

    text: str
    published: str
    ours: str
    held: bool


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

    @abstractmethod
    def assess(self, matches: Mapping[str, Sequence[Played]]) -> Findings:
        """Judge the matches of each tournament, which come in the order of its schedule."""
