"""Time limits. A local seat pays wall time less its wait for a core; a remote one pays it all."""

import os
from pathlib import Path
from typing import NamedTuple

FIRST_LOOK = 0.002
"""Reading the scheduler's counters costs more than a quick move, so quick moves never do."""
SECOND_LOOK = 0.01


class Usage(NamedTuple):
    """The scheduler's counters for an agent's process, in seconds."""

    cpu: float
    """Of all its threads."""
    ran: float
    """Of its main thread."""
    waited: float
    """For a core, by its main thread and by the referee's."""
    runnable: bool


def read_usage(pid: int | None) -> Usage:
    """All zeros for a remote seat, or where the system keeps no such counters."""
    if pid is not None:
        try:
            state, *stat = Path(f"/proc/{pid}/stat").read_bytes().rpartition(b")")[2].split()
            ran, waited, _ = map(int, Path(f"/proc/{pid}/schedstat").read_bytes().split())
            waited += int(Path("/proc/thread-self/schedstat").read_bytes().split()[1])
        except OSError:
            pass
        else:
            cpu = (int(stat[10]) + int(stat[11])) / os.sysconf("SC_CLK_TCK")
            return Usage(cpu, ran / 1e9, waited / 1e9, state == b"R")
    return Usage(0, 0, 0, False)


class TimeBudget:
    """Seconds that one process may use. Add wall time to `spent`; ask `is_over` from `look_at`."""

    def __init__(self, limit: float, name: str, pid: int | None) -> None:
        self.limit, self.name, self._pid = limit, name, pid
        self.reset()

    def reset(self) -> None:
        self.spent = 0.0
        self.look_at = self.limit if self._pid is None else FIRST_LOOK
        self._base: Usage | None = None
        self._ran_when_over: float | None = None

    def is_over(self) -> bool:
        now = read_usage(self._pid)
        if self._base is None and self._pid is not None:
            self._base, self.spent, self.look_at = now, 0.0, self.limit
            return False
        base = self._base or now
        # CPU time always counts, or an agent could hide behind busy threads of its own.
        used = max(self.spent - (now.waited - base.waited), min(self.spent, now.cpu - base.cpu))
        if used < self.limit:
            self.look_at, self._ran_when_over = self.spent + self.limit - used, None
            return False
        # The kernel counts a wait only when it ends, so see that the process has run since.
        if now.runnable and self._ran_when_over in (None, now.ran):
            self.look_at, self._ran_when_over = self.spent + SECOND_LOOK, now.ran
            return False
        return True
