"""The threads that play the ladder: one for the local entrants' rounds, and one for each table.

A table holds one match with a remote seat at a time. That mostly waits for the network, so it has
a worker process of its own and takes no place in the pool.
"""

import logging
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing
from functools import partial
from pathlib import Path
from typing import TypeVar

from arena.errors import InputError, StoppedError
from arena.match.practice import due_practices
from arena.plans.plan import MatchPlan, Plan
from arena.records.results import MatchRecord, PracticeRecord, Record
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.running.matches import play_matches, store_and_announce
from arena_tournaments.running.pool import Pool, Worker
from arena_tournaments.server.ladder.scheduler import PlannedRound, Scheduler
from arena_tournaments.server.zmq.relay import Relay
from arena_tournaments.store.writer import Store

IDLE_SECONDS = 30.0
"""After this long with nothing to play, worker processes end."""
RETRY_SECONDS = 10.0

Workforce = TypeVar("Workforce", Pool, Worker)

log = logging.getLogger("arena.server")


def play_rounds(path: Path, scheduler: Scheduler, new_pool: Callable[[], Pool]) -> None:
    """Play the rounds in which no seat is remote, for ever."""

    def play(draw: PlannedRound, store: Store, pool: Pool) -> bool:
        groups = list(draw.matches)
        left = 0

        def plans() -> Iterator[MatchPlan]:
            """A newcomer cuts the round short, but only between groups, which keeps seats fair."""
            nonlocal left
            left = len(groups)
            for group in groups:
                yield from group
                left -= 1
                if scheduler.is_outdated(draw):
                    return

        play_matches(plans, store, pool)
        return not left

    _keep_playing(path, scheduler, None, new_pool, play)


def play_remote_matches(path: Path, scheduler: Scheduler, relay: Relay, table: int) -> None:
    """Play one match with remote seats after another, for ever."""

    def perform(plan: Plan, store: Store, worker: Worker) -> Record:
        with ExitStack() as stack:
            streams = {
                seat: stack.enter_context(relay.open_stream(each))
                for seat, each in enumerate(plan.entrants())
                if each.source.kind == "remote"
            }
            worker.give([plan], store.blob, streams, LiveFolder.beside(store.path))
        record = worker.finish(partial(store_and_announce, store))
        if not relay.running:
            raise StoppedError("the server is stopping")
        return record

    def play(draw: PlannedRound, store: Store, worker: Worker) -> bool:
        ((match,),) = draw.matches
        if not relay.confirm_present(draw.remote):
            return False
        for practice in due_practices([match], store.has_blob):
            record = perform(practice, store, worker)
            if _is_cut_off(record, match):
                store.drop_unfinished(practice.id)
                return False
            store_and_announce(store, [record])
        store_and_announce(store, [record := perform(match, store, worker)])
        assert isinstance(record, MatchRecord)
        relay.report(record)
        return True

    _keep_playing(path, scheduler, table, Worker, play)


def _is_cut_off(record: Record, match: MatchPlan) -> bool:
    """Whether a player left the one practice that serves all its matches. It may try again."""
    assert isinstance(record, PracticeRecord)
    left = record.fault is not None and record.fault.kind == "disconnect"
    return left and match.conditions.playable_arena().practice == "tournament"


def _keep_playing(
    path: Path,
    scheduler: Scheduler,
    table: int | None,
    new_pool: Callable[[], Workforce],
    play: Callable[[PlannedRound, Store, Workforce], bool],
) -> None:
    """Whatever goes wrong on the server's side voids a round, which is then drawn again."""
    while True:
        try:
            with ExitStack() as stack:
                hired = None
                while draw := scheduler.draw(table, IDLE_SECONDS):
                    whole = False
                    try:
                        hired = hired or (
                            stack.enter_context(Store(path)),
                            stack.enter_context(closing(new_pool())),
                        )
                        whole = play(draw, *hired)
                    finally:
                        scheduler.settle(draw, whole)
        except Exception as error:
            expected = isinstance(error, InputError | StoppedError)
            log.error("A round is void and will be drawn again: %s", error, exc_info=not expected)
            time.sleep(RETRY_SECONDS)
