"""Who trades under which name.

Agents know each other only by name. In ART's closed market a seat's name is its number. In an open
market that is just its first name: it may give names up and take new ones, and nobody is told whose
they are. Money, expertise and clients stay with the seat.
"""

from collections.abc import Mapping
from typing import Any

import numpy as np

from arena import IllegalActionError, as_numbers, show, stream
from arena.arrays import Ints
from arena_appraisal.rules import AppraisalRules

NOBODY = -1


class Names:
    def __init__(self, rules: AppraisalRules, seats: int, seed: int) -> None:
        self.count = seats * rules.names
        self.holders = np.full(self.count, NOBODY)
        """By name, the seat that holds it now."""
        self.holders[:seats] = np.arange(seats)
        self.buying = np.arange(seats)
        """By seat, the name under which it buys: the oldest that it holds, or its last one."""
        self.unused = np.full(seats, rules.names - 1)
        self._issued, self._seed = seats, seed

    def held_by(self, seat: int) -> Ints:
        """A seat's names, the oldest first."""
        return np.flatnonzero(self.holders == seat)

    def check_leave(self, seat: int, value: object) -> list[int]:
        """The names that a seat wants to give up."""
        given, held = as_numbers(value, "leave").ravel(), self.held_by(seat)
        if not np.isin(given, held).all():
            raise IllegalActionError(
                f"leave {show(value)} is not a list of this seat's names, {held.tolist()}"
            )
        return [int(name) for name in np.unique(given)]

    def check_join(self, seat: int, value: object) -> int:
        """How many names a seat wants to take."""
        given, most = as_numbers(value, "join"), int(self.unused[seat])
        if given.ndim or given.item() not in range(most + 1):
            raise IllegalActionError(
                f"join {show(value)} is not a whole number from 0 to {most}, the names left"
            )
        return int(given)

    def change(self, wishes: Mapping[int, Mapping[str, Any]], step: int) -> Ints:
        """Apply checked `choose_names` actions, and give how many names each seat took."""
        taken = np.zeros(len(self.buying), np.int64)
        for seat, wish in wishes.items():
            self.holders[wish.get("leave") or []] = NOBODY
            taken[seat] = wish.get("join") or 0
        if taken.any():
            # In seat order, a new name's number would say whose it is.
            joiners = np.arange(len(taken)).repeat(taken)
            first, self._issued = self._issued, self._issued + len(joiners)
            luck = stream(self._seed, "names", step)
            self.holders[first : self._issued] = luck.permutation(joiners)
            self.unused -= taken
        held = np.flatnonzero(self.holders != NOBODY)
        seats, oldest = np.unique(self.holders[held], return_index=True)
        self.buying[seats] = held[oldest]
        return taken
