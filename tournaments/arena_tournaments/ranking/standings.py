"""From scores to a ranking that an organiser can defend."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np
from numpy.typing import NDArray

from arena.arrays import Floats
from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.mean_by_seat import EqualSeats
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.pairwise import Pairwise, ahead, meetings, pairwise_table
from arena_tournaments.ranking.scores import FAULTS, Scores, in_schedule_order


class _Row:
    """A dataclass that can also be read like a dictionary."""

    __slots__ = ()
    __dataclass_fields__: ClassVar[dict[str, Any]]

    def keys(self) -> tuple[str, ...]:
        return tuple(self.__dataclass_fields__)

    def __getitem__(self, name: str) -> Any:
        if name not in self.__dataclass_fields__:
            raise KeyError(name)
        return getattr(self, name)


@dataclass(slots=True)
class Standing(_Row):
    """One entrant's line. `standing.score` and `standing["score"]` are the same.

    It is a dataclass, since data frames take a list of those as rows.
    """

    rank: int
    """Equal scores share a rank."""
    entrant: str
    score: float
    low: float | None
    high: float | None
    """The 95% interval, or None where there is only one observation."""
    matches: int
    wins: int
    """Matches in which it beat every rival."""
    faults: dict[str, int]
    metrics: dict[str, float]
    separated: bool = True
    """Whether paired differences put it above the next line. The last line has True."""


@dataclass(slots=True)
class Provisional(_Row):
    """The line of a ladder's entrant that cannot be compared yet. It has a `Standing`'s fields."""

    rank: None
    entrant: str
    score: float | None
    """Its mean so far, or None before its first match."""
    low: None
    high: None
    matches: int
    wins: int
    faults: dict[str, int]
    metrics: dict[str, float]
    separated: bool
    lacks: str
    """What it still needs for a rank, such as `12 matches against ann`."""

    @classmethod
    def of(cls, label: str, so_far: Standing | None, lacks: str) -> "Provisional":
        line = so_far or Standing(0, label, 0.0, None, None, 0, 0, {}, {})
        counts = line.matches, line.wins, line.faults, line.metrics
        return cls(None, label, line.score if so_far else None, None, None, *counts, False, lacks)


def rank(
    scores: Scores,
    entrants: Sequence[Entrant],
    metrics: MetricMeans,
    tiers: Mapping[int, float] | None = None,
    weights: Floats | None = None,
) -> tuple[list[Standing], Pairwise]:
    """The standings of those `entrants` who have played, and their pairwise table.

    A lower tier ranks above a higher one, whatever the scores. Entrants are in tier 0 unless
    `tiers` has their number. One that faulted in every seat is last in its tier.
    """
    scores = in_schedule_order(scores)
    who, size = scores["entrant"], int(scores["entrant"].max(initial=0)) + 1
    estimates = EqualSeats(scores, weights)
    entries = scores["match"] * size + who
    matches, wins = (_count_matches(each, size) for each in (entries, entries[_winners(scores)]))
    kinds = 1 + len(FAULTS)
    faults = np.bincount(who * kinds + scores["fault"], minlength=size * kinds).reshape(size, kinds)

    def tier(entrant: Entrant) -> tuple[float, bool]:
        return (tiers or {}).get(entrant.number, 0), not faults[entrant.number, 0]

    order = sorted(
        (each for each in entrants if each.number < size and matches[each.number]),
        key=lambda each: (tier(each), -estimates.mean(each.number), each.label),
    )
    standings: list[Standing] = []
    for place, entrant in enumerate(order):
        number, tied = entrant.number, False
        score, width = estimates.mean(number), estimates.half_width(number)
        if place and tier(above := order[place - 1])[0] == tier(entrant)[0]:
            level = math.isclose(score, standings[-1].score, rel_tol=1e-12)
            tied = level and tier(above) == tier(entrant)
            standings[-1].separated = estimates.separated(above.number, number)
        standings.append(
            Standing(
                rank=standings[-1].rank if tied else place + 1,
                entrant=entrant.label,
                score=score,
                low=None if width is None else score - width,
                high=None if width is None else score + width,
                matches=int(matches[number]),
                wins=int(wins[number]),
                faults={FAULTS[kind]: int(n) for kind, n in enumerate(faults[number, 1:]) if n},
                metrics=metrics.of(number),
            )
        )
    return standings, pairwise_table(scores, order)


def _winners(scores: Scores) -> NDArray[np.bool_]:
    opposed, unbeaten = np.zeros(len(scores), bool), np.ones(len(scores), bool)
    for rows, rivals in meetings(scores):
        opposed[rows] = True
        unbeaten[rows] &= ahead(scores, rows, rivals) == 1
    return opposed & unbeaten


def _count_matches(entries: NDArray[Any], size: int) -> NDArray[Any]:
    """Each entry is a seat's match × `size` + entrant. Copies in one match count once."""
    entries = np.sort(entries)
    return np.bincount(entries[np.diff(entries, prepend=-1) != 0] % size, minlength=size)
