"""A game that an agent builds from what it knows, so that it can try moves."""

import copy
import math
from collections.abc import Callable, Sequence
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray

from arena.game import Game


class ForwardModel(Game):
    """A game that starts at an agent's observation, and that the agent may copy, step and score.

    It is built from the public rules, the seat's setup and one observation, so it holds nothing
    hidden. What the seat cannot see is guessed, and all luck is drawn from `rng` when it is needed.
    Only changes in `scores` mean anything. `step` trusts its actions: `check` them if in doubt.
    """

    rng: np.random.Generator

    exact: bool = False
    """Whether a step has just the result that it has in the real game, with no luck or guess."""
    horizon: int = 1000
    """How many steps a search should look ahead."""
    step_time: float = 50e-6
    """The seconds that `sample` and `step` take together on a slow machine, to budget a search."""

    def copy(self, rng: np.random.Generator | None = None) -> Self:
        """Give a game in the same state, which can be stepped without changing this one.

        The copy goes on drawing from this game's generator, so no two copies have the same luck.
        Give them generators with equal seeds if they should.
        """
        twin = copy.copy(self)
        twin.rng = rng or self.rng
        twin.unshare()
        return twin

    def __deepcopy__(self, memo: dict[int, Any]) -> Self:
        """Copy in the sound way. Python's own would cut array views loose and repeat the luck."""
        return self.copy()

    def unshare(self) -> None:
        """In a new shallow copy, replace all that `step` changes in place by a copy of it."""

    def acting(self) -> Sequence[int]:
        """Give the seats that `observe` would ask. A model may know them sooner than that."""
        return list(self.observe())

    def options(self, seat: int) -> Sequence[Sequence[int]]:
        """Give the legal values of each number in the seat's action. Any combination is legal."""
        first, count = self.choices.first, self.choices.count
        return [range(first, first + count)] * math.prod(self.choices.shape)

    def action(self, numbers: Sequence[int]) -> Any:
        """Turn one of the options for each number into the action that `step` takes."""
        shape = self.choices.shape
        return np.array(numbers, np.int64).reshape(shape) if shape else numbers[0]

    def sample(self, seat: int) -> Any:
        """Draw a legal action for a playout. A model may favour those that tell a search more."""
        draw = self.rng.random
        return self.action([values[int(draw() * len(values))] for values in self.options(seat)])

    def body_scores(self) -> NDArray[np.float64] | None:
        """Give each body's own score, if one seat moves bodies that never affect each other.

        Number `i` of the action then belongs to body `i`.
        """
        return None

    def moves_left(self) -> int:
        """Estimate the moves that a seat has yet to make in the match, to budget a search."""
        return 100


ModelBuilder = Callable[[Any], ForwardModel]
"""Builds a forward model from an observation."""
