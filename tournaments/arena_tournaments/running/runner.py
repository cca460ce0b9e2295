"""Running a tournament: format, plans, pool, store, and round again. Resuming is the same loop."""

import os
import sys
import time
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import closing, redirect_stdout
from itertools import count
from pathlib import Path
from typing import Any

from arena.catalogue.registry import registry
from arena.entrants.source import Blobs
from arena.entrants.syntax import Given
from arena.errors import InputError
from arena.hosting.hosts import Hosts
from arena.match.practice import due_practices
from arena.plans.plan import Plan
from arena.records.results import PracticeRecord, Record
from arena_tournaments.formats import next_round
from arena_tournaments.ranking.scores import Scores, in_schedule_order
from arena_tournaments.results import Results, load
from arena_tournaments.running.pool import OwnProcess, Pool, Workers, check_installed, cores
from arena_tournaments.running.resolve import resolve_settings
from arena_tournaments.settings.options import Request, make_request
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store, create_results

Progress = Callable[[str, int, int], None]
"""Hears the stage, `practice` or `matches`, with how many are done and how many are planned."""


def run(
    arena: str | Path,
    entrants: Sequence[Given] = (),
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Play a tournament and store it.

    `arena` is an arena's name or a tournament file. An entrant is typed as on the command line,
    or is a path, an `Agent` class or an `Entry`. The options are the keys of a tournament file:
    `seeds`, `seed`, `rules`, `preset`, `format`, `seats`, `house`, `workers`, `host`, `out`, ...
    """
    request = make_request(arena, entrants, options)
    workers, cluster = request.options.workers, request.options.cluster
    return resume(prepare(request), workers=workers, cluster=cluster, progress=progress)


def prepare(request: Request) -> Path:
    """Check all that can be checked, and only then make the results file."""
    blobs: Blobs = {}
    settings = resolve_settings(request, blobs)
    next_round(settings, [])
    with Hosts() as hosts, redirect_stdout(sys.stderr):
        for own in [*map(settings.at, settings.points)] or [settings]:
            hosts.admit(own.conditions, own.entrants, blobs.__getitem__)
    if request.options.cluster:
        make_pool(settings, cluster=request.options.cluster).close()
    out = request.options.out
    for path in [Path(out)] if out else default_paths(settings.conditions.arena, ".db"):
        try:
            create_results(path, settings, blobs)
        except FileExistsError:
            continue
        return path
    raise InputError(
        f"{out} exists already. Give another name, or go on with `arena resume {out}`."
    )


def resume(
    path: str | os.PathLike[str],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    progress: Progress | None = None,
) -> Results:
    """Play whatever a results file still lacks, here or on the Dask `cluster` at an address."""
    with Reader(path) as reader:
        settings, finished = reader.settings(), reader.get("finished")
    if settings.seed is None:
        raise InputError(f"{path} holds a server's results. Go on with `arena serve`.")
    if not finished:
        _check_installation(settings)
        pool = make_pool(settings, workers, cluster)
        # What an inline agent prints must not spoil a document on standard output.
        with closing(pool), Store(reader.path) as store, redirect_stdout(sys.stderr):
            play_rounds(store, pool, progress or (lambda stage, done, planned: None))
    return load(path)


def make_pool(settings: Settings, workers: int | None = None, cluster: str | None = None) -> Pool:
    if cluster:
        from arena_tournaments.running.dask_pool import Cluster

        return Cluster(cluster)
    size = workers or (1 if settings.conditions.host == "inline" else cores())
    return OwnProcess() if size == 1 else Workers(size)


def play_rounds(store: Store, pool: Pool, progress: Progress) -> None:
    """Ask the format for rounds until it has none, and play what the store lacks of each."""
    settings, planned = store.settings(), 0
    finished: list[Scores] = []
    while upcoming := next_round(settings, finished):
        planned += upcoming.size
        store.put(planned=max(planned, store.get("planned") or 0))
        played = store.positions(len(finished))
        if left := upcoming.size - len(played):
            if settings.conditions.playable_arena().practice and (
                due := due_practices(upcoming.plans(), store.has_blob)
            ):
                _perform(due, store, pool, progress, "practice", 0, len(due))
            matches = (plan for plan in upcoming.plans() if plan.position not in played)
            _perform(matches, store, pool, progress, "matches", planned - left, planned)
        finished.append(in_schedule_order(store.scores(len(finished))))
    store.put(finished=True)


def store_and_announce(store: Store, records: list[Record]) -> int:
    """Store records, and tell plugins of the new matches. Gives how many those are."""
    for record in (new := store.add(records)):
        registry().announce(record)
    return len(new)


def _perform(
    plans: Iterable[Plan],
    store: Store,
    pool: Pool,
    progress: Progress,
    stage: str,
    done: int,
    planned: int,
) -> None:
    def deliver(records: list[Record]) -> None:
        nonlocal done
        done += store_and_announce(store, records)
        done += sum(isinstance(r, PracticeRecord) and r.finished for r in records)
        progress(stage, done, planned)

    progress(stage, done, planned)
    pool.perform(plans, store.blob, deliver)


def _check_installation(settings: Settings) -> None:
    """Half a tournament by one version of an agent and half by another would rank neither."""
    settings.conditions.playable_arena()
    for entrant in settings.entrants:
        check_installed(entrant)


def default_paths(name: str, suffix: str) -> Iterator[Path]:
    """`results/NAME-TIME`, and then names for when that is taken."""
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    yield Path("results", stem + suffix)
    yield from (Path("results", f"{stem}-{number}{suffix}") for number in count(2))


def compare(
    arena: str | Path,
    a: Given,
    b: Given,
    *,
    against: Sequence[Given] = (),
    margin: float | None = None,
    max_seeds: int | None = None,
    **options: Any,
) -> Results:
    """A and B each meet the arena's field, or those `against`, on the same seeds.

    It stops once one is better, they are level within `margin`, or `max_seeds` are played. The
    answer is in the results' `better` and `comparison`. The other options are those of `run`.
    """
    given: dict[str, Any] = {"house": against, "margin": margin, "seeds": max_seeds} | options
    return run(arena, [a, b], format="compare", **given)
