"""From scores to a ranking that an organiser can defend."""

import math
from array import array
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena_tournaments.intervals import seed_margin, separated
from arena_tournaments.scores import (
    FAULTS,
    Scores,
    ahead,
    head_to_head,
    in_schedule_order,
    meetings,
    order_by,
)
from arena_tournaments.settings import Settings
from arena_tournaments.weighing import EqualOpponents, against_the_field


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


class Pairwise(Struct):
    """Row against column, in the order of the standings. None where they never met.

    Entrants who play alone meet by sharing a seed.
    """

    entrants: list[str]
    ahead: list[list[float | None]]
    """The share of meetings in which the row finished ahead. A draw counts half."""
    score: list[list[float | None]]
    """The row's mean score in those meetings."""


class MetricMeans:
    """Each entrant's mean of each of `Reader.metrics`, exact and so the same in any order."""

    def __init__(self, seats: Iterable[tuple[int, int, Mapping[str, float]]] = ()) -> None:
        self._values: dict[int, dict[str, array[float]]] = defaultdict(
            lambda: defaultdict(lambda: array("d"))
        )
        for _, entrant, metrics in seats:
            own = self._values[entrant]
            for name, value in metrics.items():
                own[name].append(value)

    def of(self, entrant: int) -> dict[str, float]:
        # A power of two scales without rounding, and keeps a sum of huge notes finite.
        return {
            name: math.fsum((np.array(values) * 2.0**-40).tolist()) / len(values) * 2.0**40
            for name, values in sorted(self._values[entrant].items())
        }


class EqualSeats:
    """An entrant's score is its mean over its seats, and each seed's mean is one sample."""

    def __init__(self, scores: Scores, size: int) -> None:
        seats = np.maximum(np.bincount(scores["entrant"], minlength=size), 1)
        self._means = np.bincount(scores["entrant"], scores["score"], size) / seats
        self._by_seed = _seed_means(scores, size)

    def mean(self, entrant: int) -> float:
        return float(self._means[entrant])

    def half_width(self, entrant: int) -> float | None:
        return seed_margin(self._by_seed[entrant])

    def separated(self, first: int, second: int) -> bool:
        return separated(self._by_seed[first], self._by_seed[second])


def rank_tournament(
    scores: Scores, settings: Settings, metrics: MetricMeans
) -> tuple[list[Standing], Pairwise]:
    """As `rank`, except that a server ranks against its current field, all opponents alike."""
    if settings.seed is not None:
        return rank(scores, settings.ranked, metrics)
    scores = against_the_field(scores, settings.entrants)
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
    return standings, _pairwise(scores, order)


def _seed_means(scores: Scores, size: int) -> NDArray[np.float64]:
    """Each entrant's mean score in each trial, or NaN where it has none."""
    trials, column = np.unique(scores["trial"], return_inverse=True)
    cells = scores["entrant"].astype(np.int64) * len(trials) + column
    totals = np.bincount(cells, scores["score"], size * len(trials))
    return _ratio(totals, np.bincount(cells, minlength=len(totals))).reshape(size, len(trials))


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


def _pairwise(scores: Scores, order: Sequence[Entrant]) -> Pairwise:
    numbers = [entrant.number for entrant in order]
    met, won, total = head_to_head(scores, numbers)
    if not met.any():
        scores = scores.compress(np.isin(scores["entrant"], numbers))
        met, won, total = head_to_head(scores.take(order_by(scores["trial"])), numbers, "trial")

    def table(sums: NDArray[np.float64]) -> list[list[float | None]]:
        rows = _ratio(sums, met).tolist()
        return [[None if math.isnan(cell) else cell for cell in row] for row in rows]

    return Pairwise([entrant.label for entrant in order], table(won), table(total))


def _ratio(sums: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.float64]:
    return np.where(counts > 0, sums / np.maximum(counts, 1), np.nan)
