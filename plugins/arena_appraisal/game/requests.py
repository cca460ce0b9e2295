"""One step's requests in one market, as buyers and as sellers see them."""

from collections.abc import Mapping
from itertools import pairwise
from typing import Any

import numpy as np

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_appraisal.game.action_checks import Rows
from arena_appraisal.game.names import NOBODY, Names

Actions = Mapping[int, Mapping[str, Any]]
Asked = Mapping[int, Rows]

_NO_ROWS = np.empty((0, 2), np.int32)


@kernel("i8(i4[:, ::1], i8[::1], i8[::1], i8[::1], i8, b1, i8[:, ::1], i8[:, ::1])")
def _admit(
    rows: Rows,
    lengths: Ints,
    holders: Ints,
    buying: Ints,
    cap: int,
    per_topic: bool,
    columns: Ints,
    starts: Ints,
) -> int:
    """Fill in a `Book`'s columns, and where each buyer's and each seller's requests start.

    The last column lists the requests seller by seller. Gives the number of requests that stand.
    """
    seats = len(lengths)
    buyers, sellers, topics, repeats = columns[0], columns[1], columns[2], columns[3]
    buyer_names, seller_names = columns[4], columns[5]
    starts[:] = 0
    previous = np.empty(len(rows), np.int64)
    quotas = 1
    if per_topic:
        for row in range(len(rows)):
            quotas = max(quotas, rows[row, 1] + 1)
    used, latest = np.empty(quotas, np.int64), np.empty(quotas, np.int64)
    count = end = 0
    for buyer in range(seats):
        start, end = end, end + lengths[buyer]
        absent = holders[buying[buyer]] == NOBODY
        used[:], latest[:] = 0, -1
        for row in range(start, end):
            name, topic = rows[row, 0], rows[row, 1]
            seller = holders[name]
            quota = topic if per_topic else 0
            if absent or seller in (buyer, NOBODY) or used[quota] >= cap:
                continue
            used[quota] += 1
            buyers[count], sellers[count], topics[count], repeats[count] = buyer, seller, topic, 0
            buyer_names[count], seller_names[count] = buying[buyer], name
            if per_topic:
                earlier = previous[count] = latest[quota]
                latest[quota] = count
                while earlier >= 0:
                    repeats[count] += seller_names[earlier] == name
                    earlier = previous[earlier]
            starts[1, seller + 1] += 1
            count += 1
        starts[0, buyer + 1] = count
    for seller in range(seats):
        starts[1, seller + 1] += starts[1, seller]
    free = starts[1].copy()
    for request in range(count):
        columns[6, free[sellers[request]]] = request
        free[sellers[request]] += 1
    return count


def by_seat(places: Ints, starts: Ints) -> list[Ints]:
    """`places`, cut where each seat's part starts. Indexing with such a part makes a copy."""
    return [places[start:end] for start, end in pairwise(starts.tolist())]


class Book:
    """The requests that stand, buyer by buyer in the order asked. Each is (name, topic).

    A request to oneself or to a name that nobody holds is dropped, and uses none of the cap. A seat
    without a name cannot ask. Requests past the cap are dropped: it counts a buyer's requests, or
    with `per_topic` its requests about each topic.
    """

    def __init__(self, asked: Asked, names: Names, cap: int, per_topic: bool = False) -> None:
        seats = len(names.buying)
        lists = [asked.get(seat, _NO_ROWS) for seat in range(seats)]
        lengths = np.fromiter(map(len, lists), np.int64, seats)
        listed = np.concatenate(lists)
        columns, starts = np.empty((7, len(listed)), np.int64), np.empty((2, seats + 1), np.int64)
        count = _admit(
            listed, lengths, names.holders, names.buying, cap, per_topic, columns, starts
        )
        self.buyers: Ints = columns[0, :count]
        self.sellers: Ints = columns[1, :count]
        self.topics: Ints = columns[2, :count]
        self.repeats: Ints = columns[3, :count]
        """With `per_topic`, how often the buyer had already made this request."""
        self.buyer_names: Ints = columns[4, :count]
        self.seller_names: Ints = columns[5, :count]
        """`buyers` and `sellers` are seats. Agents see only these names."""
        self._names = names
        self.made = by_seat(np.arange(count), starts[0])
        """By buyer, the places of its requests in the columns."""
        self.shown = by_seat(columns[6], starts[1])
        """By seller, the places of the requests that it sees."""

    def names_asked(self, places: Ints) -> Ints | None:
        """Which of its names a seller was asked under. In a closed market it has only one."""
        return self.seller_names[places] if self._names.count > len(self.shown) else None

    def merge_repeats(self) -> Ints:
        """Show a seller each distinct request once. Gives the place of each request's original."""
        seats, topics = len(self.shown), self.topics.max(initial=0) + 1
        asked = self.sellers * self._names.count + self.seller_names
        keys = (asked * seats + self.buyers) * topics + self.topics
        _, firsts, copies = np.unique(keys, return_index=True, return_inverse=True)
        self.shown = by_seat(firsts, self.sellers[firsts].searchsorted(np.arange(seats + 1)))
        return firsts[copies]

    def gather(self, actions: Actions, key: str) -> Floats:
        """What the sellers gave under `key` for each request that they saw."""
        return gather(actions, key, self.shown, len(self.buyers))


def gather(actions: Actions, key: str, places: list[Ints], size: int) -> Floats:
    """One list with what each seat gave under `key` in that seat's places, and NaN elsewhere."""
    numbers = np.empty(size)
    numbers.fill(np.nan)
    for seat, action in actions.items():
        if (given := action.get(key)) is not None:
            numbers[places[seat]] = given
    return numbers
