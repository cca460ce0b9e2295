"""Starting a tournament, and going on with one. Both end in the same loop, in `rounds`."""

import os
import sys
import time
from collections.abc import Collection, Iterator, Sequence
from contextlib import closing, redirect_stdout
from itertools import count
from pathlib import Path
from typing import Any

from arena.catalogue.unpackaged import GivenArena
from arena.entrants.source import Blobs, Fetch
from arena.entrants.syntax import Given
from arena.errors import InputError
from arena.hosting.hosts import Hosts
from arena.plans.conditions import Host
from arena_tournaments.formats.schedule import format_of, next_round
from arena_tournaments.results import Results, load
from arena_tournaments.running.pool import OwnProcess, Pool, Workers, check_installed, cores
from arena_tournaments.running.resolve import resolve_settings
from arena_tournaments.running.rounds import Progress, play_rounds
from arena_tournaments.running.trust import check_renewed, check_unambiguous, trusted_labels
from arena_tournaments.settings.options import Request, make_request
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store, create_results


def run(
    arena: GivenArena,
    entrants: Sequence[Given] = (),
    *,
    progress: Progress | None = None,
    **options: Any,
) -> Results:
    """Play a tournament and store it.

    `arena` is an arena's name, its `.py` file or its class, or else a tournament file. An entrant
    is typed as on the command line, or is a path, an `Agent` class or an `Entry`.

    The options are the keys of a tournament file:
    `seeds`, `seed`, `rules`, `preset`, `format`, `seats`, `house`, `workers`, `host`, `out`, ...
    Besides those, `trust` lists the labels of entrants that run unconfined.
    """
    request = make_request(arena, entrants, options)
    asked = request.options
    return resume(
        prepare(request),
        workers=asked.workers,
        cluster=asked.cluster,
        host=asked.host,
        trust=request.trust,
        progress=progress,
    )


def prepare(request: Request) -> Path:
    """Check all that can be checked, and only then make the results file."""
    blobs: Blobs = {}
    settings = resolve_settings(request, blobs)
    format_of(settings).check()
    check_unambiguous(request, settings)
    check_playable(settings, blobs.__getitem__, request.trust)
    if request.options.cluster:
        make_pool(settings, cluster=request.options.cluster).close()
    return create(settings, blobs, request.options.out)


def create(settings: Settings, blobs: Blobs, out: str | None) -> Path:
    """Make a results file at `out`, or else under a default name."""
    for path in [Path(out)] if out else default_paths(settings.conditions.arena, ".db"):
        try:
            create_results(path, settings, blobs)
        except FileExistsError:
            continue
        return path
    raise InputError(
        f"{out} exists already. Give another name, or go on with `arena resume {out}`."
    )


def check_playable(settings: Settings, fetch: Fetch, trust: Collection[str] = ()) -> None:
    """Refuse a field that the format cannot schedule, or that the hosts cannot take."""
    next_round(settings, [])
    stored = {each.number: each for each in settings.entrants}
    with Hosts(trusted_labels(settings, trust)) as hosts, redirect_stdout(sys.stderr):
        for own in settings.tournaments():
            hosts.admit(own.conditions, [stored[each.number] for each in own.entrants], fetch)


def as_asked(settings: Settings, host: Host | None) -> Settings:
    """A results file may be a stranger's, so only the caller can have agents run unconfined."""
    stored = settings.conditions.host
    return settings.hosted(host=host or (stored if stored == "confined" else "auto"))


def resume(
    path: str | os.PathLike[str],
    *,
    workers: int | None = None,
    cluster: str | None = None,
    host: Host | None = None,
    trust: Collection[str] = (),
    progress: Progress | None = None,
) -> Results:
    """Play whatever a results file still lacks, here or on the Dask `cluster` at an address."""
    with Reader(path) as reader:
        settings, finished = as_asked(reader.settings(), host), reader.get("finished")
    if settings.kind == "server":
        raise InputError(f"{os.fspath(path)} holds a server's results. Go on with `arena serve`.")
    if not finished:
        check_installation(settings)
        check_renewed(settings, trust, host)
        pool = make_pool(settings, workers, cluster, trust)
        # What an inline agent prints must not spoil a document on standard output.
        with closing(pool), Store(reader.path) as store, redirect_stdout(sys.stderr):
            play_rounds(store, settings, pool, progress or (lambda stage, done, planned: None))
    return load(path)


def make_pool(
    settings: Settings,
    workers: int | None = None,
    cluster: str | None = None,
    trust: Collection[str] = (),
) -> Pool:
    trusted = trusted_labels(settings, trust)
    if cluster:
        from arena_tournaments.running.dask_pool import Cluster

        return Cluster(cluster, trusted)
    size = workers or (1 if settings.conditions.host == "inline" else cores())
    return OwnProcess(trusted) if size == 1 else Workers(size, trusted)


def check_installation(settings: Settings) -> None:
    """Half a tournament by one version of an agent and half by another would rank neither."""
    settings.conditions.playable_arena()
    for entrant in settings.playing:
        check_installed(entrant)


def default_paths(name: str, suffix: str) -> Iterator[Path]:
    """`results/NAME-TIME`, and then names for when that is taken."""
    stem = f"{name}-{time.strftime('%Y%m%d-%H%M%S')}"
    yield Path("results", stem + suffix)
    yield from (Path("results", f"{stem}-{number}{suffix}") for number in count(2))


def compare(
    arena: GivenArena,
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
