"""What every benchmark shares: a row of the table, and the clock."""

import resource
from collections.abc import Callable
from dataclasses import dataclass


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


def cpu_seconds(work: Callable[[], object], repeats: int = 3) -> float:
    """The least CPU time that `work` takes in `repeats` calls."""
    times = []
    for _ in range(repeats):
        before = cpu_now()
        work()
        times.append(cpu_now() - before)
    return min(times)
