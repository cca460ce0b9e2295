"""A pool on a Dask cluster. Each of its threads drives an ordinary worker process.

So agents are hosted, confined and timed just as they are here, and die with a killed Dask worker.
Plans, submissions and records travel as bytes, and nothing joins a worker's import path.
"""

import time
from collections import defaultdict
from collections.abc import Iterable
from contextlib import suppress
from importlib import metadata
from itertools import islice
from typing import Any

from arena.catalogue.registry import DISTRIBUTION
from arena.entrants.source import Fetch
from arena.errors import InputError, StoppedError
from arena.plans.plan import Plan
from arena.records.results import MatchRecord, Record
from arena_protocols.codec import Decoder, encode
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.live.from_cluster import folder_on_worker, relaying
from arena_tournaments.running.pool import Deliver, Workers, check_installed
from arena_tournaments.running.worker import Report

BATCH_SECONDS = 0.25
"""A task costs Dask about 2 ms."""
REACH_SECONDS = 5

_decode_plans: Decoder[list[Plan]] = Decoder(list[Plan])
_decode_report = Decoder(Report)

_idle: defaultdict[tuple[str, ...], list[Workers]] = defaultdict(list)
"""On a Dask worker, the processes that wait for its next task, by the labels that they trust."""


class Cluster:
    """Dask runs a dead worker's tasks again, and the store takes each record once."""

    def __init__(self, address: str, trusted: tuple[str, ...] = ()) -> None:
        try:
            import distributed
        except ImportError:
            raise InputError(
                "--cluster needs Dask. In Arena's folder: pip install '.[dask]'"
            ) from None
        try:
            self._client = distributed.Client(address, timeout=REACH_SECONDS, set_as_default=False)
        except (OSError, ValueError, TypeError):
            raise InputError(f"no Dask scheduler answers at {address}") from None
        self._used, self._trusted = False, trusted
        try:
            # The scheduler imports the function of every task, though it runs none.
            self._client.run_on_scheduler(metadata.version, DISTRIBUTION)
        except ImportError:
            self._client.close()
            raise InputError(
                f"the Dask scheduler at {address} needs Arena installed, as its workers do"
            ) from None

    def perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, live: LiveFolder | None = None
    ) -> None:
        with relaying(self._client, live) as token:
            self._perform(plans, fetch, deliver, token)

    def _perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, token: str | None
    ) -> None:
        from distributed import KilledWorker, as_completed

        self._used = True
        waiting, size, blobs = iter(plans), 1, dict[str, Any]()
        running = as_completed(loop=self._client.loop)
        while True:
            room = 2 * max(1, sum(self._ask(self._client.nthreads).values())) - running.count()
            while room > 0 and (batch := list(islice(waiting, size))):
                needs = {key for plan in batch for key in plan.needs()}
                # As a task, unlike scattered data, a blob outlives the worker that held it.
                for key in needs - blobs.keys():
                    blobs[key] = self._client.submit(bytes, fetch(key), pure=False)
                given = {key: blobs[key] for key in needs}
                running.add(
                    self._client.submit(
                        _carry_out, encode(batch), given, token, self._trusted, pure=False
                    )
                )
                room -= 1
            if running.is_empty():
                return
            for task in running.next_batch():
                try:
                    report = _decode_report(self._ask(task.result))
                except KilledWorker:
                    raise StoppedError("the cluster's workers keep dying on one batch") from None
                deliver(report.records)
                report.check()
                size = report.next_size(size, BATCH_SECONDS)

    def close(self) -> None:
        if self._used and self._client.status == "running":
            with suppress(OSError):
                self._client.run(_rest, on_error="ignore")
        self._client.close()

    def _ask(self, question: Any) -> Any:
        from concurrent.futures import CancelledError

        try:
            return question()
        except (OSError, CancelledError) as error:
            raise StoppedError(f"lost the cluster, and what was stored is safe: {error}") from None
        except ImportError as error:
            raise InputError(f"the cluster's workers need Arena installed: {error}") from None


def _carry_out(
    encoded: bytes, blobs: dict[str, bytes], token: str | None, trusted: tuple[str, ...]
) -> bytes:
    plans, began = _decode_plans(encoded), time.perf_counter()
    report = Report([])

    def collect(records: list[Record]) -> None:
        report.records += [r for r in records if isinstance(r, MatchRecord) or r.finished]

    try:
        pool = _idle[trusted].pop()
    except IndexError:
        pool = Workers(1, trusted)
    try:
        for plan in plans:
            for entrant in plan.entrants():
                check_installed(entrant)
        pool.perform(plans, blobs.__getitem__, collect, folder_on_worker(token) if token else None)
        _idle[trusted].append(pool)
    except (InputError, StoppedError) as error:
        pool.close()
        report.error, report.bad_input = f"on the cluster: {error}", isinstance(error, InputError)
    report.seconds = time.perf_counter() - began
    return encode(report)


def _rest() -> None:
    for pools in list(_idle.values()):
        with suppress(IndexError):
            while True:
                pools.pop().close()
