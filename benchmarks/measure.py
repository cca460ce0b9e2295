"""What every benchmark shares: a row of the table, and the clock."""

import os
import resource
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from pathlib import Path

from tests.processes import descendants


@dataclass(frozen=True)
class Row:
    """One measurement. Lower is better, except for a unit that ends in `/s` or is `x`."""

    work: str
    value: float
    unit: str
    target: float | None = None
    peers: str = ""
    """The key in `peer_timings` of the same work by others, in the same unit."""


def cpu_now() -> float:
    """The CPU seconds used so far by this process and the children that it has waited for."""
    usages = map(resource.getrusage, (resource.RUSAGE_SELF, resource.RUSAGE_CHILDREN))
    return sum(usage.ru_utime + usage.ru_stime for usage in usages)


def cpu_of(*roots: int) -> float:
    """The CPU seconds of these processes and all that descend from them, living or ended."""
    ticks = 0
    for pid in [each for root in roots for each in (root, *descendants(root))]:
        with suppress(OSError):
            fields = Path(f"/proc/{pid}/stat").read_text().rpartition(")")[2].split()
            ticks += sum(map(int, fields[11:15]))
    return ticks / os.sysconf("SC_CLK_TCK")


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time that `work` takes in `repeats` calls."""
    times = []
    for _ in range(repeats):
        before = cpu_now()
        work()
        times.append(cpu_now() - before)
    return min(times)
