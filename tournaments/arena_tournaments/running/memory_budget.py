"""Deciding how many matches fit into the machine's memory at once."""

import math
import time
from collections.abc import Iterable, Sequence

from arena import limits
from arena.entrants.entrant import Entrant
from arena.hosting.hosts import host_of
from arena.hosting.memory import available_memory
from arena.plans.plan import MatchPlan, Plan
from arena.records.results import MatchRecord, Record

SHARE = 0.8
"""The part of the available memory that agents may be expected to take."""
GROWTH = 1.25
"""An entrant is expected to take this many times its peak so far."""
PROCESS = 8 * limits.MIB
MEASURE_SECONDS = 1.0


class MemoryBudget:
    """An entrant is expected to take its whole limit until one of its matches has shown less."""

    def __init__(self) -> None:
        self.room = 0.0
        """The bytes that the agents of all matches may take together."""
        self._measured = -math.inf
        self._peaks: dict[int, int] = {}
        self._is_inline: dict[int, bool] = {}

    def measure(self) -> None:
        """Find the room. Call this while nothing is being played."""
        if time.monotonic() - self._measured > MEASURE_SECONDS:
            self.room, self._measured = SHARE * available_memory(), time.monotonic()

    def need(self, plans: Sequence[Plan]) -> float:
        """The bytes for these plans, which run one after another."""
        return max(map(self._need, plans))

    def learn(self, records: Iterable[Record]) -> None:
        for record in records:
            for seat in record.seats if isinstance(record, MatchRecord) else ():
                if seat.usage and seat.usage.memory is not None:
                    before = self._peaks.get(seat.entrant, 0)
                    self._peaks[seat.entrant] = max(before, seat.usage.memory)

    def _need(self, plan: Plan) -> float:
        limit, need = plan.conditions.resources.memory, 0.0
        for entrant in plan.entrants():
            if not self._runs_inline(entrant, plan):
                peak = self._peaks.get(entrant.number) if isinstance(plan, MatchPlan) else None
                need += PROCESS + (limit if peak is None else GROWTH * peak)
        return need

    def _runs_inline(self, entrant: Entrant, plan: Plan) -> bool:
        if entrant.number not in self._is_inline:
            host = host_of(entrant.source, plan.conditions.host)
            self._is_inline[entrant.number] = host == "inline"
        return self._is_inline[entrant.number]
