"""Carrying out a plan of either kind. A local pool, a cluster and the server all start here."""

import errno
import time
from collections.abc import Callable

from arena.entrants.source import Fetch
from arena.errors import MachineError, machine_failure
from arena.hosting.hosts import Hosts
from arena.match.play import play
from arena.match.practice import Remote, practise
from arena.match.under_way import Watch
from arena.plans.plan import MatchPlan, Plan
from arena.records.results import MatchRecord, PracticeRecord, Record

RETRY_SECONDS = (0, 0.25, 0.5, 1, 2, 4, 8)
"""The waits before each new attempt, in which the machine may recover."""
REPLAYS_OF_A_KILL = 2


def perform(
    plan: Plan,
    hosts: Hosts,
    fetch: Fetch,
    progress: Callable[[PracticeRecord], None] = lambda record: None,
    remote: Remote | None = None,
    watch: Watch | None = None,
) -> Record:
    """Play or practise. If the machine fails, start again, and in the end raise `MachineError`.

    Work with a remote seat has one attempt, since its player cannot be taken back to the start.
    """
    waits = [] if remote else list(RETRY_SECONDS)
    replays = 0 if remote else REPLAYS_OF_A_KILL
    while True:
        try:
            if isinstance(plan, MatchPlan):
                record: Record = play(plan, hosts, fetch, remote, watch)
            else:
                record = practise(plan, hosts, fetch, progress, remote)
        except (MachineError, MemoryError, OSError) as error:
            if (failure := machine_failure(error)) is None:
                raise
            # This process's own limits will be no higher in a moment.
            is_final = isinstance(error, MemoryError) or getattr(error, "errno", 0) == errno.EMFILE
            if is_final or not waits:
                raise failure from None
            time.sleep(waits.pop(0))
            continue
        if not (replays and _has_killed_agent(record)):
            return record
        replays -= 1


def _has_killed_agent(record: Record) -> bool:
    """An unconfined agent may have killed itself. That is its fault if it happens every time."""
    seats = record.seats if isinstance(record, MatchRecord) else [record]
    return any(seat.fault and seat.fault.killed for seat in seats)
