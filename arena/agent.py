"""What an author writes, and what it is told about its place in a match."""

from __future__ import annotations

import math
from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property, partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike

from arena.definition import Arena, TimeLimits

if TYPE_CHECKING:
    from arena.actions import Choices
    from arena.forward_model import ModelBuilder
    from arena.task import Task


@dataclass
class Seat:
    """An agent's place in one match. During practice it is seat 0 of 1, with no setup."""

    index: int
    count: int
    rules: Any
    """The arena's public rules."""
    setup: Any
    """What this match reveals before it starts, such as a scenario."""
    seed: int | np.random.Generator = field(repr=False)
    """The seed of `rng`. The generator is made on first use."""
    product: bytes | None = None
    """What this entrant's `practise` returned."""
    publish: Callable[[str, ArrayLike], None] = field(default=lambda name, value: None, repr=False)
    build_task: Callable[[], Task | None] = field(default=lambda: None, repr=False)
    arena: Arena[Any] | None = field(default=None, repr=False)
    choices: Choices | None = None
    """The form of every action in this match, if it has a fixed one."""
    limits: TimeLimits = field(default_factory=TimeLimits)
    """The seconds allowed for `start`, for a `move`, for a `match`'s moves and for `practice`."""
    time_left: Callable[[], float] = field(default=lambda: math.inf, repr=False)
    """Gives the seconds that this answer may still take. Keep a little back for sending it."""

    @cached_property
    def rng(self) -> np.random.Generator:
        return np.random.default_rng(self.seed)

    @cached_property
    def task(self) -> Task | None:
        """The arena's task, whose maps tie a practised policy to the match."""
        task = self.build_task()
        if task is None or self.arena is None:
            return task
        return task.adapted(partial(self.arena.adapter, self))

    @cached_property
    def forward_model(self) -> ModelBuilder:
        """Call this with an observation, for a game that can be copied, stepped and scored.

        Its first use may load compiled code, so an agent with short moves fetches it in `start`.
        """
        if self.arena is None or not self.arena.has_forward_model(self.rules):
            raise NotImplementedError("this arena has no forward model under these rules")
        return self.arena.forward_model(self.rules, self.setup, self.index, self.count, self.rng)


@dataclass(frozen=True)
class Outcome:
    """How a match ended for one seat."""

    score: float
    metrics: dict[str, float]


class Agent:
    """A class that decides. Its constructor takes the entrant's parameters.

    The host sets `seat`, calls `start`, then `act` for each decision, then `finish`. A learner
    also defines `practise(task) -> bytes`, and finds those bytes in `seat.product` in its matches.
    """

    seat: Seat

    def start(self) -> None:
        """Prepare for this match."""

    def act(self, observation: Any) -> Any:
        """Choose an action."""
        raise NotImplementedError(f"{type(self).__name__} has no act method")

    def finish(self, outcome: Outcome) -> None:
        """Learn how the match ended."""

    def note(self, **values: ArrayLike) -> None:
        """Publish numbers, or arrays of them, to viewers. A number's last value is a metric."""
        for name, value in values.items():
            self.seat.publish(name, value)
