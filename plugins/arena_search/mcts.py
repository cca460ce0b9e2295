"""The agent `mcts`, and how it shares out its time."""

import gc
import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from time import perf_counter, thread_time
from typing import Annotated, Any

from msgspec import Meta

from arena import Agent
from arena_search.tree import Search

PLANNED_SHARE = 0.5
"""How much of a time limit the search plans to use, on a slow machine."""
OVERRUN = 1.3
"""How far past the planned work the last simulation may go."""
MOST_SHARE = 0.7
"""How much of it the search may really use, before it breaks off."""


@dataclass
class Mcts(Agent):
    """Searches for a number of simulations that follows from the time limits, not from a clock.

    So it repeats itself, on a busy machine too. Only on a machine so slow that it would otherwise
    run out of time does it stop early. With `anytime`, it searches until its time is nearly up.
    """

    simulations: Annotated[int, Meta(ge=1, le=10_000_000)] = 300
    exploration: Annotated[float, Meta(ge=0, le=100)] = 0.7
    anytime: bool = False

    def start(self) -> None:
        self.build_model = self.seat.forward_model
        self.work_done = self.time_used = 0.0
        self.searches = self.simulated = 0

    def act(self, observation: Any) -> Any:
        began = thread_time()
        with _without_collection():
            action = self._search(observation, began)
        self.time_used += thread_time() - began
        return action

    def _search(self, observation: Any, began: float) -> Any:
        model, seat, limits = self.build_model(observation), self.seat.index, self.seat.limits
        if all(len(options) == 1 for options in model.options(seat)):
            return model.sample(seat)
        moves = max(1, model.moves_left())
        match_left = MOST_SHARE * limits.match - self.time_used
        if self.anytime:
            planned = simulations = math.inf
            seconds = min(MOST_SHARE * self.seat.time_left(), match_left / moves)
        else:
            work_left = PLANNED_SHARE * limits.match - self.work_done
            planned = min(PLANNED_SHARE * limits.move, work_left / moves)
            simulations, seconds = self.simulations, min(MOST_SHARE * limits.move, match_left)

        search = Search(model, self.exploration, OVERRUN * planned, _alarm(began + seconds))
        done = 0
        while done < simulations and search.work < planned and search.simulate():
            done += 1
        self.work_done += search.work
        self.searches, self.simulated = self.searches + 1, self.simulated + done
        self.note(simulations=self.simulated / self.searches)
        return search.best(seat)


def _alarm(deadline: float) -> Callable[[], bool]:
    """Give a quick test of whether this thread's CPU clock has reached `deadline`.

    That clock takes a system call, so it is read only when the wall clock says that it may have.
    """
    look_at = 0.0

    def has_passed() -> bool:
        nonlocal look_at
        if perf_counter() < look_at:
            return False
        left = deadline - thread_time()
        look_at = perf_counter() + left
        return left <= 0

    return has_passed


@contextmanager
def _without_collection() -> Iterator[None]:
    """A full garbage collection can outlast a short move, and the tree has no cycles to collect."""
    enabled = gc.isenabled()
    gc.disable()
    try:
        yield
    finally:
        if enabled:
            gc.enable()
