"""Keeping a referee and its quick agents on one core.

Waking a process on another core can cost more than a quick move does, above all in a virtual
machine. Agents that would gain more by thinking side by side are left to the scheduler.
"""

import os
from collections.abc import Collection
from contextlib import suppress
from time import perf_counter, thread_time
from typing import NamedTuple

from arena.hosting.sandbox.kernel import libc
from arena.hosting.streaming.time_budget import TimeBudget

APART_SECONDS, TOGETHER_SECONDS = 0.002, 0.05
"""How long each arrangement lasts before it is reviewed."""
WAKE_SECONDS = 50e-6
"""About what a turn saves on one core."""
QUICK_MOVE = 0.001
FAIR_SHARE = 0.7
"""With less of the core than this, something else wants it too, and another may be free."""


class _Totals(NamedTuple):
    wall: float
    referee: float
    agents: float
    moves: int
    turns: int


class SharedCore:
    """Gathers and releases the calling thread and the agents' processes, given by pid."""

    def __init__(self) -> None:
        self.agents: dict[int, TimeBudget] = {}
        self.review_at = 0.0
        """When `review` is next due, by `perf_counter`."""
        self._cores = os.sched_getaffinity(0)
        self._together = False
        self._last = self._totals(0)

    def review(self, turns: int) -> None:
        """Choose the next arrangement by how the last one went. `turns` counts all so far."""
        totals = self._totals(turns)
        spent = _Totals._make(new - old for new, old in zip(totals, self._last, strict=True))
        self._last = totals
        # Side by side, a turn would take one move's time and not the sum of them.
        move = spent.agents / max(spent.moves, 1)
        gain = spent.agents / max(spent.turns, 1) - move
        is_quick = spent.moves > 0 and move < QUICK_MOVE and gain < WAKE_SECONDS
        if not is_quick or (
            self._together and spent.referee + spent.agents < FAIR_SHARE * spent.wall
        ):
            self.release()
        elif not self._together and len(self._cores) > 1:
            self._together = True
            self._move_to({libc.call("sched_getcpu")})
        is_settled = self._together or not is_quick
        self.review_at = totals.wall + (TOGETHER_SECONDS if is_settled else APART_SECONDS)

    def release(self) -> None:
        """Let them all use every core again."""
        if self._together:
            self._together = False
            self._move_to(self._cores)
            self.review_at = perf_counter() + APART_SECONDS

    def _totals(self, turns: int) -> _Totals:
        budgets = self.agents.values()
        moving, moves = sum(each.moving for each in budgets), sum(each.moves for each in budgets)
        return _Totals(perf_counter(), thread_time(), moving, moves, turns)

    def _move_to(self, cores: Collection[int]) -> None:
        threads = [0]
        for pid in self.agents:
            with suppress(OSError):
                threads += map(int, os.listdir(f"/proc/{pid}/task"))  # noqa: PTH208
        for thread in threads:
            with suppress(OSError):
                os.sched_setaffinity(thread, cores)
