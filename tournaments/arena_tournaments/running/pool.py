"""Where plans are carried out: in this process, or in worker processes that may be killed."""

import os
import select
import socket
import subprocess
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from itertools import islice
from typing import Protocol

from arena import limits
from arena.entrants.entrant import Entrant
from arena.entrants.source import Fetch
from arena.errors import InputError, StoppedError
from arena.hosting.hosts import Hosts
from arena.hosting.process.spawn import spawn
from arena.match.perform import perform
from arena.match.practice import Remote
from arena.plans.plan import Plan
from arena.records.results import Record
from arena_protocols.codec import Decoder
from arena_protocols.framing import Channel
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.live.writer import LiveWriter
from arena_tournaments.running.memory_budget import MemoryBudget
from arena_tournaments.running.worker import BATCH_SECONDS, Batch, Report

Deliver = Callable[[list[Record]], object]

MOST_DEATHS = 10
"""Of workers that held one plan. By then it is the plan that kills them."""
MOST_BLOBS = 256 * limits.MIB

_decode_report = Decoder(Report)


class Pool(Protocol):
    def perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, live: LiveFolder | None = None
    ) -> None:
        """Deliver a record for every plan, in any order and perhaps twice, and practice so far.

        Matches that take longer than a moment are shown in `live` while they are played.
        """

    def close(self) -> None:
        """End whatever it started."""


def cores() -> int:
    """How many this process may use."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def check_installed(entrant: Entrant) -> None:
    """Refuse an installed agent of which this machine has another version."""
    if (here := entrant.source.content_here) != entrant.source.content:
        raise InputError(
            f"{entrant.label} entered as {entrant.source.content}, and this machine has "
            f"{here or 'no such package'}. Install that version to go on."
        )


class OwnProcess:
    """One plan at a time, where a debugger can reach it."""

    def __init__(self, trusted: tuple[str, ...] = ()) -> None:
        self._hosts = Hosts(trusted)
        self._live = LiveWriter()

    def perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, live: LiveFolder | None = None
    ) -> None:
        def progress(so_far: Record) -> None:
            deliver([so_far])

        watch = self._live.watcher(live)
        for plan in plans:
            deliver([perform(plan, self._hosts, fetch, progress, watch=watch)])

    def close(self) -> None:
        self._live.close()
        self._hosts.close()


class Worker:
    """The pool's end of one worker process."""

    def __init__(self, trusted: tuple[str, ...] = ()) -> None:
        self.process, connection = spawn(
            "arena_tournaments.running.worker", os.environ, str(os.getpid()), *trusted
        )
        self.channel = Channel(connection)
        self.plans: list[Plan] = []
        self.memory = 0.0
        """The bytes that the agents of its plans are expected to take."""
        self._live: LiveFolder | None = None
        self._blob_sizes: dict[str, int] = {}

    def fileno(self) -> int:
        return self.channel.socket.fileno()

    def give(
        self,
        plans: list[Plan],
        fetch: Fetch,
        remote: Remote | None = None,
        live: LiveFolder | None = None,
    ) -> None:
        if fresh := sum(self._blob_sizes.values()) > MOST_BLOBS:
            self._blob_sizes.clear()
        wanted = {key for plan in plans for key in plan.needs()} - self._blob_sizes.keys()
        blobs = {key: fetch(key) for key in wanted}
        self._blob_sizes |= {key: len(data) for key, data in blobs.items()}
        self.plans, self._live = plans, live
        with suppress(ConnectionError, EOFError):  # reading will find that it has died
            self.channel.send(Batch(plans, blobs, fresh, list(remote or ()), live))
            if remote:
                self.channel.receive()
                for stream in remote.values():
                    socket.send_fds(self.channel.socket, [b"."], [stream.fileno()])

    def finish(self, deliver: Deliver) -> Record:
        """Wait for the record of its one plan. Practice so far is delivered meanwhile."""
        try:
            while not (report := _decode_report(self.channel.receive())).last:
                deliver(report.records)
        except EOFError:
            raise StoppedError("its worker died") from None
        self.plans = []
        report.check()
        return report.records[0]

    def close(self) -> None:
        """An idle worker gets a moment to tidy up. A busy one's template does that for it."""
        self.channel.socket.close()
        with suppress(subprocess.TimeoutExpired):
            self.process.wait(0 if self.plans else 5)
        self.process.kill()
        self.process.wait()
        if self._live:
            self._live.remove(*(plan.id for plan in self.plans))


class Workers:
    """Up to `size` worker processes. One that dies is replaced, and its plans go out again.

    Fewer play at once if their agents would not fit into memory together.
    """

    def __init__(self, size: int, trusted: tuple[str, ...] = ()) -> None:
        self._size, self._trusted = size, trusted
        self._workers: list[Worker] = []
        self._returned: deque[Plan] = deque()
        self._deaths: Counter[str] = Counter()
        self._batch = 1
        self._memory = MemoryBudget()

    def perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, live: LiveFolder | None = None
    ) -> None:
        waiting, self._batch = iter(plans), 1
        self._memory.measure()
        self._hand_out(waiting, fetch, live)
        while busy := [worker for worker in self._workers if worker.plans]:
            reports = [report for worker in _ready(busy) for report in self._hear(worker)]
            self._hand_out(waiting, fetch, live)  # first, so that they work while this stores
            if records := [record for report in reports for record in report.records]:
                deliver(records)
            for report in reports:
                report.check()

    def close(self) -> None:
        for worker in self._workers:
            worker.channel.socket.close()
        while self._workers:
            self._workers.pop().close()

    def _hand_out(self, waiting: Iterator[Plan], fetch: Fetch, live: LiveFolder | None) -> None:
        while True:
            idle = next((worker for worker in self._workers if not worker.plans), None)
            if idle is None and len(self._workers) == self._size:
                return
            again = [self._returned.popleft() for _ in range(min(self._batch, len(self._returned)))]
            if not (plans := again or list(islice(waiting, self._batch))):
                return
            need = self._memory.need(plans)
            others = [worker.memory for worker in self._workers if worker.plans]
            if others and need + sum(others) > self._memory.room:
                self._returned.extendleft(reversed(plans))
                return
            if idle is None:
                self._workers.append(idle := Worker(self._trusted))
            idle.memory = need
            idle.give(plans, fetch, live=live)

    def _hear(self, worker: Worker) -> list[Report]:
        try:
            reports = [_decode_report(payload) for payload in worker.channel.read()]
        except EOFError:
            self._bury(worker)
            return []
        if reports and (report := reports[-1]).last:
            self._returned.extend(worker.plans[len(report.records) :])
            worker.plans = []
            self._memory.learn(report.records)
            self._batch = report.next_size(self._batch, BATCH_SECONDS)
        return reports

    def _bury(self, worker: Worker) -> None:
        self._workers.remove(worker)
        worker.close()
        self._returned.extend(worker.plans)
        self._batch, plan = 1, worker.plans[0]
        self._deaths[plan.id] += 1
        if self._deaths[plan.id] == MOST_DEATHS:
            status = worker.process.returncode
            raise StoppedError(f"workers keep dying, with status {status}, on the plan {plan.id}")


def _ready(workers: list[Worker]) -> list[Worker]:
    poller = select.poll()
    for worker in workers:
        poller.register(worker, select.POLLIN)
    ready = {descriptor for descriptor, _ in poller.poll()}
    return [worker for worker in workers if worker.fileno() in ready]
