"""A game as the learners see it, through the arena's adapter."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from msgspec import Struct

from arena import Choices, Game, SteppedMatches
from arena.adapter import Adapter
from arena.arrays import Floats

NO_CHOICES = np.zeros(0, np.int64)


class Rows(Struct):
    """An observation, with a row of features for each decision."""

    rows: Floats


def rows_of(adapter: Adapter, observation: Any) -> Rows | None:
    """The adapter's view of an observation, unless that needs no decision."""
    rows = np.asarray(adapter.to_features(observation), np.float64)
    return Rows(rows.reshape(-1, adapter.features)) if rows.size else None


class AdaptedGame(Game):
    """Only the trainer's seats are asked, and only when they have rows. The rest plays itself."""

    def __init__(self, sparring: SteppedMatches, game: Game, seats: Sequence[int]) -> None:
        self._sparring, self._game = sparring, game
        self._adapters = {seat: sparring.arena.adapter(sparring.seat(seat)) for seat in seats}
        self._await_rows()
        rows = max((len(each.rows) for each in self._rows.values()), default=1)
        self.choices = Choices(self._adapters[seats[0]].actions, (rows,))

    def setup(self, seat: int) -> object:
        return self._game.setup(seat)

    def observe(self) -> Mapping[int, Rows]:
        return self._rows

    def idle(self, seat: int) -> object:
        return np.zeros(self.choices.shape, np.int64)

    def step(self, actions: Mapping[int, Any]) -> None:
        self._play(actions)
        self._await_rows()

    def scores(self) -> Sequence[float]:
        return self._game.scores()

    def metrics(self, seat: int) -> Mapping[str, float]:
        return self._game.metrics(seat)

    def _await_rows(self) -> None:
        while True:
            self._asked = self._game.observe()
            self._rows = {
                seat: rows
                for seat, seen in self._asked.items()
                if seat in self._adapters and (rows := rows_of(self._adapters[seat], seen))
            }
            if self._rows or not self._asked:
                return
            self._play({})

    def _play(self, indices: Mapping[int, Any]) -> None:
        actions = self._sparring.decide(self._asked)
        for seat in self._asked.keys() - actions.keys():
            action = self._adapters[seat].to_action(indices.get(seat, NO_CHOICES))
            actions[seat] = self._game.check(seat, action)
        self._game.step({seat: actions[seat] for seat in self._asked})
