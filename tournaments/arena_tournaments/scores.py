"""Results as one array, with a row per seat per match. Formats and standings read this."""

from collections.abc import Iterator, Sequence
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from arena.records.results import FaultKind

FAULTS: tuple[FaultKind, ...] = get_args(FaultKind)

ROW = np.dtype(
    [
        ("match", "i8"),  # its number in the store, which follows the order of arrival
        ("round", "i4"),
        ("position", "i4"),
        ("trial", "i8"),
        ("point", "i4"),
        ("seat", "i4"),
        ("entrant", "i4"),
        ("score", "f8"),
        ("fault", "i1"),  # 0, or 1 + its place in FAULTS
    ],
    align=True,
)

Scores = NDArray[Any]
"""An array of `ROW`."""


def in_schedule_order(scores: Scores) -> Scores:
    """Sums over this order are the same, to the last bit, however the results arrived."""
    return scores.take(order_by(scores["round"], scores["position"], scores["seat"]))


def order_by(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """Sorts by columns of counts, the first before the others.

    As one key they sort faster than by `np.lexsort`, since most rows are in order already.
    """
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key *= int(column.max(initial=0)) + 1
        key += column
    return np.argsort(key, kind="stable")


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
