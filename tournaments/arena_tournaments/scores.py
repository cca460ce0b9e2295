"""Results as one array, with a row per seat per match. Formats and standings read this."""

from collections.abc import Iterator
from typing import Any, get_args

import numpy as np
from numpy.typing import NDArray

from arena.records import FaultKind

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
    ]
)

Scores = NDArray[Any]
"""An array of `ROW`."""


def in_schedule_order(scores: Scores) -> Scores:
    """Sums over this order are the same, to the last bit, however the results arrived."""
    return scores.take(np.lexsort((scores["seat"], scores["position"], scores["round"])))


def meetings(scores: Scores, key: str = "match") -> Iterator[tuple[NDArray[Any], NDArray[Any]]]:
    """Indices of rows and of their rivals: other entrants' rows in the same run of `key`."""
    groups, who = scores[key], scores["entrant"]
    for gap in range(1, len(scores)):
        first = np.flatnonzero(groups[gap:] == groups[:-gap])
        if not len(first):
            return
        first = first[who[first] != who[first + gap]]
        yield first, first + gap
        yield first + gap, first


def ahead(scores: Scores, rows: NDArray[Any], rivals: NDArray[Any]) -> NDArray[np.float64]:
    """1 where a row beat its rival, and a half for a draw. A faulted seat loses to a sound one."""
    own, other = (
        np.where(scores["fault"][each] > 0, -np.inf, scores["score"][each])
        for each in (rows, rivals)
    )
    return np.asarray((own > other) + (own == other) / 2)
