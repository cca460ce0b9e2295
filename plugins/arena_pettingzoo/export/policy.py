"""Entering what was trained in an exported environment."""

from abc import ABC, abstractmethod
from typing import Any, ClassVar

from arena import Agent, as_numbers
from arena_pettingzoo.export.encoding import action_mask, flatten, to_arrays


class Policy(Agent, ABC):
    """An agent that sees and acts just as in `parallel_env` and `gym_env`. It needs no extra."""

    flat: ClassVar[bool] = False
    """As given to the environment."""

    @abstractmethod
    def predict(self, observation: Any, mask: Any) -> Any:
        """A member of the environment's action space. `mask` is its `info["action_mask"]`."""

    def act(self, observation: Any) -> Any:
        seat = self.seat
        if seat.arena is None or seat.choices is None:
            raise TypeError("a Policy plays only arenas whose actions have a fixed form")
        arrays = to_arrays(observation)
        mask = action_mask(seat.arena, seat.setup, observation)
        action = self.predict(flatten(arrays) if self.flat else arrays, mask)
        return from_space(action, seat.choices.first)


def from_space(action: Any, first: int) -> Any:
    """Trainers count choices from 0, and an arena from `first`."""
    # In floats, since a small unsigned type would wrap around.
    return as_numbers(action).astype(float) + first if first else action
