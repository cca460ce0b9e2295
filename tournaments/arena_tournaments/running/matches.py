"""Playing some matches into a store: first the practice that they lack, then the matches."""

import time
from collections.abc import Callable, Iterable

from arena.catalogue.registry import registry
from arena.match.practice import due_practices
from arena.plans.plan import MatchPlan
from arena.records.results import MatchRecord, PracticeRecord, Record
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.running.pool import Pool
from arena_tournaments.store.writer import Store

COMMIT_SHARE = 0.05
"""Records that arrive in quick succession share a commit, so that at most this goes on commits."""


def store_and_announce(store: Store, records: list[Record]) -> None:
    """Store records, and tell plugins of the matches that are new."""
    for record in store.add(records):
        registry().announce(record)


def play_matches(
    plans: Callable[[], Iterable[MatchPlan]],
    store: Store,
    pool: Pool,
    on_practice: Callable[[int, int], None] = lambda done, due: None,
    on_matches: Callable[[int], None] = lambda new: None,
    learners: bool = True,
) -> None:
    """`plans` is called twice, so that a huge round takes no memory.

    `on_practice` hears how many practices are done of those due, and `on_matches` how many more
    matches have been played. Without `learners`, no time goes on looking for practices.
    """
    waiting: list[Record] = []
    practised, next_commit = 0, 0.0

    def commit() -> None:
        nonlocal next_commit
        records, began = waiting[:], time.monotonic()
        waiting.clear()
        store_and_announce(store, records)
        next_commit = began + min((time.monotonic() - began) / COMMIT_SHARE, 1.0)

    def deliver(records: list[Record]) -> None:
        nonlocal practised
        waiting.extend(records)
        if time.monotonic() >= next_commit:
            commit()
        if matches := sum(isinstance(each, MatchRecord) for each in records):
            on_matches(matches)
        if done := sum(isinstance(each, PracticeRecord) and each.finished for each in records):
            practised += done
            on_practice(practised, len(due))

    if due := due_practices(plans() if learners else (), store.has_blob):
        on_practice(0, len(due))
    for stage in (due, plans()):
        try:
            pool.perform(stage, store.blob, deliver, LiveFolder.beside(store.path))
        finally:
            if waiting:
                commit()
