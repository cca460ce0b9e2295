"""Opening a contest in a server's folder, for the first time or again."""

import logging
import os
import secrets
import sys
from collections.abc import Iterator
from contextlib import contextmanager, redirect_stdout
from pathlib import Path

from msgspec import json, structs

from arena.catalogue.registry import registry
from arena.entrants.entrant import resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import parse_entries
from arena.errors import InputError
from arena.hosting.hosts import Hosts
from arena.text import show
from arena_tournaments.formats.ladder import LADDERS
from arena_tournaments.formats.seating import seat_range
from arena_tournaments.running.resolve import resolve_conditions
from arena_tournaments.server.storage import ContestStore
from arena_tournaments.settings.options import Request
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.schema import SERVER_RESULTS
from arena_tournaments.store.writer import create_results

log = logging.getLogger("arena.server")


def contest_settings(request: Request, blobs: Blobs, field: bool) -> Settings:
    """With no entrants given, `field` enters the arena's own."""
    options = request.options
    arena = registry().arenas[options.arena]
    format = options.format or arena.format
    if format not in LADDERS:
        raise InputError(f"a server's format is {' or '.join(LADDERS)}, not {format}")
    for name in ("seed", "sweep", "out"):
        if getattr(options, name, None):
            raise InputError(f"option {name} is not for a server. Leave it out.")
    terms = resolve_conditions(arena, options)
    entries = request.entrants or parse_entries(arena.field if field else ())
    size = terms.resources.submission
    entrants = tuple(resolve_entrants(arena, entries, request.house, blobs=blobs, size=size))
    seeds = options.seeds or arena.seeds
    settings = Settings(terms, LADDERS[format], options.seats, seeds, None, entrants, kind="server")
    seat_range(settings)
    with Hosts() as hosts, redirect_stdout(sys.stderr):
        hosts.admit(terms, entrants, blobs.__getitem__)
    return settings


@contextmanager
def lock_folder(folder: Path) -> Iterator[None]:
    """Make the folder if need be, and keep a second server out of it."""
    import fcntl

    try:
        folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        lock = os.open(folder / "server.lock", os.O_CREAT | os.O_WRONLY, 0o600)
    except OSError as error:
        raise InputError(f"cannot use {folder} as a server's folder: {error.strerror}") from None
    try:
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            raise InputError(f"a server is running in {folder} already") from None
        yield
    finally:
        os.close(lock)


@contextmanager
def open_contest(
    folder: Path, settings: Settings, blobs: Blobs, players: set[str]
) -> Iterator[ContestStore]:
    """The results, new or as the last run left them, with the organiser's entrants in them.

    What would make old and new matches incomparable may not change. The rest may.
    """
    path = folder / SERVER_RESULTS
    if taken := players & {each.label for each in settings.entrants}:
        raise InputError(f"{min(taken)} is the name on a ticket. Give the entrant another label.")
    if not path.exists():
        create_results(path, settings, blobs)
        path.chmod(0o600)
    with Reader(path) as reader:
        stored = reader.settings()
    _check_same_contest(stored, settings, folder)
    uploads = {each.label for each in stored.entrants if each.source.kind == "submission"} & players
    if uploads and (host := settings.conditions.host) not in ("auto", "confined"):
        raise InputError(
            f"--host {host} would run {min(uploads)}'s upload without confinement. Leave it out."
        )
    with ContestStore(path) as store:
        store.put(
            settings=structs.replace(settings, entrants=(), class_list=stored.class_list),
            practice_seed=store.get("practice_seed") or secrets.randbits(63),
        )
        store.drop_unfinished()
        removed = store.withdrawn()
        for entrant in settings.ranked:
            if entrant.label in removed:
                log.info("%s was removed, and stays out under that label.", entrant.label)
            else:
                store.enter(entrant.label, entrant.source, entrant.parameters, blobs)
        yield store


def _check_same_contest(old: Settings, new: Settings, folder: Path) -> None:
    def terms(settings: Settings) -> dict[str, object]:
        held = settings.conditions
        return {
            "arena": held.arena,
            "version of the arena": held.version,
            **{f"rule {name}": value for name, value in held.rules.items()},
            "format": settings.format,
            "number of seats": settings.seats,
            "house": [(each.label, each.source.reference) for each in settings.house],
            "house agent": [(each.parameters, each.source.content) for each in settings.house],
        }

    if old.kind != "server":
        raise InputError(f"{folder} holds the results of a tournament. Give another --dir.")
    # The stored rules have been through JSON, which has lists for tuples.
    given = terms(json.decode(json.encode(new), type=Settings))
    for name, value in terms(old).items():
        if given.get(name) != value:
            raise InputError(
                f"the contest in {folder} has another {name}: {show(value)}, not "
                f"{show(given.get(name))}. Start it as before, or give another --dir."
            )
