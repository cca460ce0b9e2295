"""One step's requests in one market, as buyers and as sellers see them."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from arena.kernels import kernel
from arena_appraisal.checks import Rows
from arena_appraisal.observations import Floats, Ints

_NO_ROWS = np.empty((0, 2), np.int32)


@kernel("Tuple((i8[:, ::1], i8[:, ::1]))(i4[:, ::1], i8[::1], i8, b1)")
def _admit(rows: Rows, lengths: Ints, cap: int, per_topic: bool) -> tuple[Ints, Ints]:
    """The columns of a `Book`, and where each buyer's and each seller's requests start."""
    seats = len(lengths)
    kept = np.empty((len(rows), 4), np.int64)
    starts = np.zeros((2, seats + 1), np.int64)
    previous = np.empty(len(rows), np.int64)
    topics = 1
    if per_topic:
        for row in range(len(rows)):
            topics = max(topics, rows[row, 1] + 1)
    used, latest = np.empty(topics, np.int64), np.empty(topics, np.int64)
    count = end = 0
    for buyer in range(seats):
        start, end = end, end + lengths[buyer]
        used[:], latest[:] = 0, -1
        for row in range(start, end):
            seller, topic = rows[row, 0], rows[row, 1]
            quota = topic if per_topic else 0
            if seller == buyer or used[quota] >= cap:
                continue
            used[quota] += 1
            repeats = 0
            if per_topic:
                earlier = previous[count] = latest[quota]
                latest[quota] = count
                while earlier >= 0:
                    repeats += kept[earlier, 1] == seller
                    earlier = previous[earlier]
            kept[count, 0], kept[count, 1], kept[count, 2] = buyer, seller, topic
            kept[count, 3] = repeats
            starts[1, seller + 1] += 1
            count += 1
        starts[0, buyer + 1] = count
    for seller in range(seats):
        starts[1, seller + 1] += starts[1, seller]
    columns = np.empty((6, count), np.int64)
    free = starts[1].copy()
    for request in range(count):
        for column in range(4):
            columns[column, request] = kept[request, column]
        slot = free[kept[request, 1]]
        free[kept[request, 1]] += 1
        columns[4, request], columns[5, slot] = slot, request
    return columns, starts


def spans(starts: list[int]) -> list[tuple[int, slice]]:
    """Each seat that has a part of a list, and that part."""
    bounds = enumerate(pairwise(starts))
    return [(seat, slice(start, end)) for seat, (start, end) in bounds if end > start]


class Book:
    """The requests that stand, buyer by buyer in the order asked. Each is (seller, topic).

    A request to oneself is dropped and uses none of the cap. Requests past the cap are dropped:
    it counts a buyer's requests, or with `per_topic` its requests about each topic.
    """

    def __init__(
        self, asked: Mapping[int, Rows | None], seats: int, cap: int, per_topic: bool = False
    ) -> None:
        lists = [_NO_ROWS if (rows := asked.get(seat)) is None else rows for seat in range(seats)]
        lengths = np.array([len(rows) for rows in lists], np.int64)
        columns, starts = _admit(np.concatenate(lists), lengths, cap, per_topic)
        self.buyers: Ints = columns[0]
        self.sellers: Ints = columns[1]
        self.topics: Ints = columns[2]
        self.repeats: Ints = columns[3]
        """With `per_topic`, how often the buyer had already made this request."""
        self.slots: Ints = columns[4]
        """Each request's place in the sellers' list."""
        self.shown: Ints = columns[5]
        """The sellers' list: requests, seller by seller."""
        self.buyer_starts: list[int] = starts[0].tolist()
        self.seller_starts: list[int] = starts[1].tolist()

    def merge_repeats(self) -> None:
        """Show a seller each distinct request once. Its answer then serves every copy."""
        seats, topics = len(self.seller_starts) - 1, self.topics.max(initial=0) + 1
        keys = (self.sellers * seats + self.buyers) * topics + self.topics
        _, self.shown, self.slots = np.unique(keys, return_index=True, return_inverse=True)
        self.seller_starts = self.sellers[self.shown].searchsorted(np.arange(seats + 1)).tolist()

    def count_for(self, seller: int) -> int:
        """How many requests `seller` is shown."""
        return self.seller_starts[seller + 1] - self.seller_starts[seller]

    def gather(self, actions: Mapping[int, Mapping[str, Any]], key: str) -> Floats:
        """What the sellers gave under `key` for each request, with NaN for nothing."""
        return gather(actions, key, self.seller_starts)[self.slots]


def gather(actions: Mapping[int, Mapping[str, Any]], key: str, starts: list[int]) -> Floats:
    """What each seat gave under `key`, in its own part of one list, with NaN for nothing."""
    numbers = np.empty(starts[-1])
    numbers.fill(np.nan)
    for seat, action in actions.items():
        if (given := action.get(key)) is not None:
            numbers[starts[seat] : starts[seat + 1]] = given
    return numbers
