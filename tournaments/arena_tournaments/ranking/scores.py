"""Results as one array, with a row per seat per match. Formats and standings read this."""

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
        ("moves", "i8"),  # the same for matches that repeat one another move for move
        ("seat", "i4"),
        ("entrant", "i4"),
        ("score", "f8"),
        ("fault", "i1"),  # 0, or 1 + its place in FAULTS
    ],
    align=True,
)

Scores = NDArray[Any]
"""An array of `ROW`."""

SCREENING = -1
"""The round of the matches which showed that an entrant never finishes."""


def count_matches(scores: Scores) -> int:
    return len(np.unique(scores["match"]))


def in_schedule_order(scores: Scores) -> Scores:
    """Sums over this order are the same, to the last bit, however the results arrived."""
    return scores.take(order_by(scores["round"] - SCREENING, scores["position"], scores["seat"]))


def order_by(*columns: NDArray[Any]) -> NDArray[np.intp]:
    """Sorts by columns of counts, the first before the others.

    As one key they sort faster than by `np.lexsort`, since most rows are in order already.
    """
    key = np.zeros(len(columns[0]), np.int64)
    for column in columns:
        key *= int(column.max(initial=0)) + 1
        key += column
    return np.argsort(key, kind="stable")
