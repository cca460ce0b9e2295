"""Buying certainties, and remembering them."""

from functools import cached_property

import numpy as np

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.compiled import Compiled
from arena_appraisal.observations import Certainties


class Inquirer(Compiled):
    """Asks every seller's certainty in every era, as fast as the cap allows.

    It asks again every `refresh` steps if its own expertise has changed, since then everyone's has.
    In an open market it asks each newcomer at once.
    """

    refresh = 25

    _surveyed_at = 0
    _surveyed_with: Floats | None = None
    _unasked: Ints
    _met: frozenset[int] = frozenset()

    @cached_property
    def claims(self) -> Floats:
        """The latest certainty by seller and era, kept to what the rules allow; else the mean."""
        levels, worst = self.rules.expertise_levels, self.rules.worst_expertise
        mean = 1 - worst * (levels + 1) / (2 * levels)
        return np.full((self.seat.count, self.rules.eras), mean)

    def shunned(self) -> Flags:
        """By seat, those whose word is not worth its price."""
        return np.zeros(self.seat.count, np.bool_)

    def ask_certainties(self) -> Ints | None:
        if self._surveyed_with is None or self._stale(self._surveyed_with):
            self._surveyed_at, self._surveyed_with = self.step, self.expertise
            self._unasked = self._survey(self.others)
        elif self.rules.open_market and (new := sorted(set(self.others) - self._met)):
            self._unasked = np.concatenate((self._survey(new), self._unasked))
        if not len(self._unasked):
            return None
        wanted = self._unasked[~(self.shunned() | self.unavailable)[self._unasked[:, 0]]]
        self._unasked = wanted[self.rules.certainty_cap :]
        return wanted[: self.rules.certainty_cap]

    def _survey(self, sellers: list[int]) -> Ints:
        """List a request for every era of each of these sellers, who come in a random order."""
        self._met |= frozenset(sellers)
        order, eras = self.seat.rng.permutation(np.array(sellers, np.int64)), self.rules.eras
        return np.column_stack((order.repeat(eras), np.tile(np.arange(eras), len(order))))

    def _stale(self, expertise: Floats) -> bool:
        age = self.step - self._surveyed_at
        due = age % self.refresh == 0 and not len(self._unasked)
        return due and not np.array_equal(expertise, self.expertise)

    def hear_certainties(self, certainties: Certainties) -> None:
        values = np.minimum(np.maximum(certainties.values, 1 - self.rules.worst_expertise), 1)
        self.claims[certainties.sellers, certainties.eras] = values
