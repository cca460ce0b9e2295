"""From scores to a ranking that an organiser can defend."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.mean_by_opponent import EqualOpponents, counted_matches
from arena_tournaments.ranking.mean_by_seat import (
    EqualSeats,
)
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.pairwise import Pairwise, ahead, meetings, pairwise_table
from arena_tournaments.ranking.scores import FAULTS, Scores, in_schedule_order
from arena_tournaments.settings.settings import Settings


@dataclass(slots=True)
class Standing:
    """One entrant's line. `standing.score` and `standing["score"]` are the same.

    It is a dataclass, since data frames take a list of those as rows.
    """

    rank: int
    """Equal scores share a rank."""
    entrant: str
    score: float
    low: float | None
    high: float | None
    """The 95% interval, or None after a single seed."""
    matches: int
    wins: int
    """Matches in which it beat every rival."""
    faults: dict[str, int]
    metrics: dict[str, float]
    separated: bool = True
    """Whether paired differences put it above the next line. The last line has True."""

    def keys(self) -> tuple[str, ...]:
        return tuple(self.__dataclass_fields__)

    def __getitem__(self, name: str) -> Any:
        if name not in self.__dataclass_fields__:
            raise KeyError(name)
        return getattr(self, name)


def rank_tournament(
    scores: Scores, settings: Settings, metrics: MetricMeans
) -> tuple[list[Standing], Pairwise]:
    """As `rank`, except that a server ranks against its current field, all opponents alike."""
    if settings.seed is not None:
        return rank(scores, settings.ranked, metrics)
    scores = counted_matches(scores, settings.entrants)
    return rank(scores, settings.ranked, metrics, EqualOpponents(scores, settings.ranked))


def rank(
    scores: Scores,
    entrants: Sequence[Entrant],
    metrics: MetricMeans,
    weighed: EqualOpponents | None = None,
) -> tuple[list[Standing], Pairwise]:
    """The standings of those `entrants` who have played, and their pairwise table."""
    scores = in_schedule_order(scores)
    who, size = scores["entrant"], int(scores["entrant"].max(initial=0)) + 1
    seats = np.bincount(who, minlength=size)
    estimates = weighed or EqualSeats(scores, size)
    order = sorted(
        (each for each in entrants if each.number < size and seats[each.number]),
        key=lambda each: (-estimates.mean(each.number), each.label),
    )
    entries = scores["match"] * size + who
    matches, wins = (_count_matches(each, size) for each in (entries, entries[_winners(scores)]))
    kinds = 1 + len(FAULTS)
    faults = np.bincount(who * kinds + scores["fault"], minlength=size * kinds).reshape(size, kinds)

    standings: list[Standing] = []
    for place, entrant in enumerate(order):
        number = entrant.number
        score, width = estimates.mean(number), estimates.half_width(number)
        tied = place and math.isclose(score, standings[-1].score, rel_tol=1e-12)
        if place:
            standings[-1].separated = estimates.separated(order[place - 1].number, number)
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
    """From each seat's match × `size` + entrant. An entrant's copies in one match count once."""
    entries = np.sort(entries)
    return np.bincount(entries[np.diff(entries, prepend=-1) != 0] % size, minlength=size)
