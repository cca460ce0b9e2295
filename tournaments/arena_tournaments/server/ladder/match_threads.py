"""The threads that play the ladder: one for the local entrants' matches, and one for each table.

A table holds one match with a remote seat at a time. That mostly waits for the network, so it has
a worker process of its own and takes no place in the pool.
"""

import logging
import time
from collections.abc import Callable, Iterable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from itertools import takewhile
from pathlib import Path
from typing import TypeVar

from arena.entrants.source import Fetch
from arena.errors import InputError, StoppedError
from arena.plans.plan import MatchPlan, Plan
from arena.records.results import MatchRecord, PracticeRecord
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.running.matches import play_matches
from arena_tournaments.running.pool import Deliver, Pool, Worker
from arena_tournaments.server.ladder.scheduler import Batch, Scheduler
from arena_tournaments.server.zmq.relay import Relay
from arena_tournaments.store.writer import Store

IDLE_SECONDS = 30.0
"""After this long with nothing to play, worker processes end."""
RETRY_SECONDS = 10.0

PoolT = TypeVar("PoolT", bound=Pool)

log = logging.getLogger("arena.server")


class _LeftPracticeError(Exception):
    """A player left a practice. It would serve many matches, so the player may try it again."""

    def __init__(self, practice: str) -> None:
        self.practice = practice


class _Table:
    """A pool of one worker, whose remote seats are played through the relay."""

    def __init__(self, relay: Relay) -> None:
        self._relay, self._worker = relay, Worker()
        self.live = True
        self.last_match: MatchRecord | None = None

    def perform(
        self, plans: Iterable[Plan], fetch: Fetch, deliver: Deliver, live: LiveFolder | None = None
    ) -> None:
        for plan in plans:
            with ExitStack() as stack:
                streams = {
                    seat: stack.enter_context(self._relay.open_stream(each))
                    for seat, each in enumerate(plan.entrants())
                    if each.source.kind == "remote"
                }
                self._worker.give([plan], fetch, streams, live if self.live else None)
            record = self._worker.finish(deliver)
            if not self._relay.running:
                raise StoppedError("the server is stopping")
            if not isinstance(record, PracticeRecord):
                self.last_match = record
            elif record.fault and record.fault.kind == "disconnect":
                raise _LeftPracticeError(record.id)
            deliver([record])

    def close(self) -> None:
        self._worker.close()


def play_local_matches(path: Path, scheduler: Scheduler, new_pool: Callable[[], Pool]) -> None:
    """Play the matches in which no seat is remote, for ever."""

    def play(batch: Batch, store: Store, pool: Pool) -> bool:
        def plans() -> Iterator[MatchPlan]:
            """A change in the field cuts the batch short, since other matches may come first."""
            return takewhile(lambda plan: not scheduler.is_outdated(batch), batch.plans)

        play_matches(plans, store, pool)
        return True

    _keep_playing(path, scheduler, None, new_pool, play)


def play_remote_matches(path: Path, scheduler: Scheduler, relay: Relay, number: int) -> None:
    """Play one match with remote seats after another, for ever."""

    def play(batch: Batch, store: Store, table: _Table) -> bool:
        if not relay.confirm_present(batch.remote):
            return False
        table.live = batch.live
        try:
            play_matches(lambda: batch.plans, store, table)
        except _LeftPracticeError as error:
            store.drop_unfinished(error.practice)
            return False
        assert table.last_match
        relay.report(table.last_match)
        return True

    _keep_playing(path, scheduler, number, partial(_Table, relay), play)


def _keep_playing(
    path: Path,
    scheduler: Scheduler,
    table: int | None,
    new_pool: Callable[[], PoolT],
    play: Callable[[Batch, Store, PoolT], bool],
) -> None:
    """A match that fails on the server's side is not stored, and so it is drawn again."""
    while True:
        try:
            with ExitStack() as stack:
                opened = None
                while batch := scheduler.draw(table, IDLE_SECONDS):
                    played = False
                    try:
                        opened = opened or (
                            stack.enter_context(Store(path)),
                            stack.enter_context(closing(new_pool())),
                        )
                        played = play(batch, *opened)
                    except Exception as error:
                        _report(error)
                        time.sleep(RETRY_SECONDS)  # meanwhile no other table tries these players
                        break
                    finally:
                        scheduler.finish(batch, played)
        except Exception as error:
            _report(error)
            time.sleep(RETRY_SECONDS)


def _report(error: Exception) -> None:
    expected = isinstance(error, InputError | StoppedError)
    log.error("A match is void and will be played again: %s", error, exc_info=not expected)
