"""Charging one seat for its time, against the limits.

A local seat pays for the CPU time of all its threads, whenever they run, and for sleeping while its
answer is awaited. Neither grows while it waits for a core or is stopped. A remote seat pays for
all the time that its answer is awaited, and so does a local one where Linux's clocks are missing.
"""

import os
import sys
import time
from contextlib import suppress
from typing import Literal

from arena.definition import TimeLimits
from arena.hosting.faults import FaultError
from arena.hosting.sandbox.kernel.libc import cpu_clock

Phase = Literal["to load and start", "for practice", "for all its moves", "to finish"]
MOVING: Phase = "for all its moves"
State = Literal["running", "asleep", "stopped"]


class TimeBudget:
    """The seconds that one seat has been charged, for the next answer and in its present phase."""

    def __init__(self, times: TimeLimits, pid: int | None) -> None:
        self._times = times
        self._clock = cpu_clock(pid) if pid and sys.platform == "linux" else None
        self.pays_wall_time = self._clock is None
        self._cpu = 0.0
        self._phase: Phase = "to load and start"
        self._phase_limit = self._phase_left = self._answer_limit = times.start
        self._used = 0.0
        self.moves, self.moving, self.longest_move = 0, 0.0, 0.0

    def enter(self, phase: Phase) -> None:
        """Go on to a phase. What its threads did since the last answer belongs to the last one."""
        if phase == self._phase:
            return
        self._answer_limit = self._phase_left
        self.charge(0.0)
        self._phase, self._used = phase, 0.0
        times = self._times
        limits = {MOVING: times.match, "for practice": times.practice}
        self._phase_limit = self._phase_left = limits.get(phase, times.start)
        self._answer_limit = times.move if phase == MOVING else self._phase_left

    def left(self) -> float:
        """The seconds that the next answer may take."""
        limit = self._answer_limit if self._answer_limit < self._phase_left else self._phase_left
        return limit - self._used

    def charge(self, seconds: float) -> None:
        """Add these seconds, and its CPU time since the last charge. Raises past a limit."""
        if self._clock is not None:
            try:
                cpu = time.clock_gettime(self._clock)
            except OSError:  # It has died with its parent, as its stream will show.
                cpu = self._cpu
            seconds += cpu - self._cpu
            self._cpu = cpu
        self._used = used = self._used + seconds
        if used > self._phase_left:
            raise FaultError("timeout", f"it took over {self._phase_limit:g} s {self._phase}")
        if used > self._answer_limit:
            raise FaultError("timeout", f"it took over {self._answer_limit:g} s for a move")

    def charge_sleep(self, seconds: float) -> None:
        """Charge for a stretch at whose end it was asleep. Its CPU time in it counts only once."""
        before = self._used
        self.charge(0.0)
        self.charge(max(0.0, seconds - (self._used - before)))

    def settle(self) -> None:
        """Close the account of an answer that has come, or never will."""
        used, self._used = self._used, 0.0
        self._phase_left -= used
        if self._phase is MOVING:
            self.moves += 1
            self.moving += used
            if used > self.longest_move:
                self.longest_move = used


def process_state(pid: int) -> State:
    """A process is running if any of its threads has a core or waits for one."""
    states = set()
    with suppress(OSError):
        state, threads = _read_stat(f"/proc/{pid}/stat")
        states.add(state)
        if state != b"R" and threads > 1:
            for task in os.listdir(f"/proc/{pid}/task"):  # noqa: PTH208
                with suppress(OSError):
                    states.add(_read_stat(f"/proc/{pid}/task/{task}/stat")[0])
    if b"R" in states:
        return "running"
    return "stopped" if states & {b"T", b"t"} else "asleep"


def _read_stat(path: str) -> tuple[bytes, int]:
    """A thread's state, and how many threads its process has."""
    descriptor = os.open(path, os.O_RDONLY)
    try:
        fields = os.read(descriptor, 4096).rpartition(b")")[2].split(maxsplit=18)
    finally:
        os.close(descriptor)
    return fields[0], int(fields[17])
