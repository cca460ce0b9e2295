"""Entering what was trained in an exported environment."""

from abc import ABC, abstractmethod
from functools import cached_property
from typing import Any, ClassVar

from arena import Agent, Choices, as_numbers
from arena.adapter import Adapter
from arena_pettingzoo.export.adapted import NO_CHOICES, rows_of
from arena_pettingzoo.export.encoding import action_mask, flatten, to_arrays
from arena_pettingzoo.games.rules import Setup


class Policy(Agent, ABC):
    """An agent that sees and acts just as in `parallel_env` and `gym_env`. It needs no extra."""

    flat: ClassVar[bool] = False
    """As given to the environment."""
    adapted: ClassVar[bool] = False
    """As given to the environment."""

    @abstractmethod
    def predict(self, observation: Any, mask: Any) -> Any:
        """A member of the environment's action space. `mask` is its `info["action_mask"]`."""

    def act(self, observation: Any) -> Any:
        seat = self.seat
        assert seat.arena is not None
        if self.adapted or (seat.choices is None and not isinstance(seat.setup, Setup)):
            adapter = self._adapter
            if (rows := rows_of(adapter, observation)) is None:
                return adapter.to_action(NO_CHOICES)
            choices = Choices(adapter.actions, (len(rows.rows),))
            return adapter.to_action(choices.check(self._predict(rows, None)))
        mask = action_mask(seat.arena, seat.setup, observation)
        seen = seat.arena.for_trainers(seat.rules, seat.setup, observation)
        return from_space(self._predict(seen, mask), seat.choices.first if seat.choices else 0)

    def _predict(self, observation: Any, mask: Any) -> Any:
        arrays = to_arrays(observation)
        return self.predict(flatten(arrays) if self.flat else arrays, mask)

    @cached_property
    def _adapter(self) -> Adapter:
        assert self.seat.arena is not None
        return self.seat.arena.adapter(self.seat)


def from_space(action: Any, first: int) -> Any:
    """Trainers count choices from 0, and an arena from `first`."""
    # In floats, since a small unsigned type would wrap around.
    return as_numbers(action).astype(float) + first if first else action
