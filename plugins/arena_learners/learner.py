"""What the three learners share: practising in rounds, and playing the product."""

import time
from abc import ABC, abstractmethod
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta

from arena import Agent
from arena.arrays import Floats, Ints
from arena.task import Task
from arena_learners.policy import Policy
from arena_learners.practice import Practice

Share = Annotated[float, Meta(ge=0, le=1)]
Steps = Annotated[int, Meta(ge=1, le=10**12)]
SPARE_ROUNDS = 3
"""A practice on a task's own budget stops when its time would not last this many rounds more."""


@dataclass(kw_only=True)
class Learner(Agent, ABC):
    """An agent that practises in rounds, until the task is solved or its steps are used up."""

    choose: ClassVar[Any]
    """The `CHOOSE` kernel that reads this learner's policies, as a static method."""

    usual_steps: ClassVar[int]

    steps: Steps | None = None
    """No round begins after this many steps, those of the tests included.

    By default it is `usual_steps`, or the task's budget if that is less.
    """
    episodes: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    """For each individual in each round: by default the task's, or a smaller training set."""
    horizon: Steps | None = None
    """Where training episodes are cut: by default the cap, but at 1,000 on a survival task."""
    timed: bool = False
    """Note `cpu_seconds`, the one metric that does not repeat."""

    @abstractmethod
    def rounds(self, practice: Practice) -> Iterator[None]:
        """Train, test what was learnt, and yield after each round."""

    def practise(self, task: Task) -> bytes:
        began = time.process_time()
        horizon = self.horizon or (1000 if task.survival else task.cap)
        episodes = self.episodes or min(task.starts or task.episodes, task.episodes)
        steps = self.steps or min(task.budget or self.usual_steps, self.usual_steps)
        practice = Practice(task, self.choose, episodes, horizon)
        time_left = self.seat.time_left()
        for number, _ in enumerate(self.rounds(practice), 1):
            self.note(rounds=number, updates=practice.steps, test_score=practice.best)
            if practice.solved or practice.steps + practice.test_steps >= steps:
                break
            # Nobody knows how slow a stranger's game is, and a product is better than a forfeit.
            before, time_left = time_left, self.seat.time_left()
            if task.budget and not self.steps and time_left < SPARE_ROUNDS * (before - time_left):
                self.note(out_of_time=1)
                break
        if self.timed:
            self.note(cpu_seconds=time.process_time() - began)
        return practice.champion.to_bytes()

    def act(self, observation: Any) -> Any:
        assert self.seat.task is not None
        return self.seat.task.act(self._decide, observation)

    @cached_property
    def _policy(self) -> Policy:
        if self.seat.product is None:
            raise RuntimeError(f"{type(self).__name__} cannot play before it has practised")
        return Policy.from_bytes(self.seat.product)

    def _decide(self, rows: Floats) -> Ints:
        actions = np.empty(len(rows), np.int64)
        self.choose(*self._policy, rows.T.copy(), actions, len(rows))
        return actions
