"""How each entrant did against each other one."""

import math
from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena_tournaments.ranking.mean_by_seat import ratio
from arena_tournaments.ranking.scores import Scores, order_by


class Pairwise(Struct):
    """Row against column, in the order of the standings. None where they never met.

    Entrants who play alone meet by sharing a seed.
    """

    entrants: list[str]
    ahead: list[list[float | None]]
    """The share of meetings in which the row finished ahead. A draw counts half."""
    score: list[list[float | None]]
    """The row's mean score in those meetings."""


def pairwise_table(scores: Scores, order: Sequence[Entrant]) -> Pairwise:
    numbers = [entrant.number for entrant in order]
    met, won, total = head_to_head(scores, numbers)
    if not met.any():
        scores = scores.compress(np.isin(scores["entrant"], numbers))
        met, won, total = head_to_head(scores.take(order_by(scores["trial"])), numbers, "trial")

    def table(sums: NDArray[np.float64]) -> list[list[float | None]]:
        rows = ratio(sums, met).tolist()
        return [[None if math.isnan(cell) else cell for cell in row] for row in rows]

    return Pairwise([entrant.label for entrant in order], table(won), table(total))


def meetings(scores: Scores, key: str = "match") -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Indices of rows and of their rivals: other entrants' rows in the same run of `key`."""
    groups, who = scores[key].copy(), scores["entrant"].copy()  # a field alone is faster to scan
    for gap in range(1, len(scores)):
        first = np.flatnonzero(groups[gap:] == groups[:-gap])
        if not len(first):
            return
        first = first[who[first] != who[first + gap]]
        yield first, first + gap
        yield first + gap, first


def ahead(scores: Scores, rows: NDArray[Any], rivals: NDArray[Any]) -> NDArray[np.float64]:
    """1 where a row beat its rival, and a half for a draw. A faulted seat loses to a sound one."""
    merit = np.where(scores["fault"] > 0, -np.inf, scores["score"])
    own, other = merit[rows], merit[rivals]
    return np.asarray((own > other) + (own == other) / 2)


def head_to_head(scores: Scores, entrants: Sequence[int], key: str = "match") -> NDArray[Any]:
    """Three tables of row against column: meetings, those finished `ahead`, and the total score."""
    size = len(entrants) + 1  # all other entrants share the last place, which is left out
    places = np.full(max([*entrants, int(scores["entrant"].max(initial=0))]) + 1, size - 1)
    places[list(entrants)] = np.arange(size - 1)
    who, points = places[scores["entrant"]], scores["score"].copy()
    met, won, total = tables = np.zeros((3, size * size))
    for rows, rivals in meetings(scores, key):
        cells = who[rows] * size + who[rivals]
        np.add.at(met, cells, 1.0)
        np.add.at(won, cells, ahead(scores, rows, rivals))
        np.add.at(total, cells, points[rows])
    return tables.reshape(3, size, size)[:, :-1, :-1]
