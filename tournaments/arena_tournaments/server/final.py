"""A contest's final: its current uploads on fresh seeds, as an ordinary tournament."""

import secrets
from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from msgspec import structs

from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import Entry
from arena.errors import InputError
from arena.text import counted
from arena_tournaments.formats.ladder import LADDERS, Ladder
from arena_tournaments.formats.schedule import format_of
from arena_tournaments.results import Results, load
from arena_tournaments.running.resolve import checked_format_options
from arena_tournaments.running.runner import check_installation, check_playable, create
from arena_tournaments.server.keys import FILE, Keyring
from arena_tournaments.settings.format_names import format_class
from arena_tournaments.settings.options import make_request
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader

SEEDED_FORMATS = ("knockout",)
"""The formats in which the order of the entrants matters."""


def prepare_final(
    folder: Path,
    given: Mapping[str, Any],
    play: Callable[[Path], Results],
    tell: Callable[[str], object],
    top: int | None = None,
    with_field: bool = False,
) -> Path:
    """Make the results file of a final, for `resume` to play. `given` holds options of `run`.

    Where the ladder must choose or seed the finalists and has not ranked them all, a qualifying
    tournament does. `play` plays that. `tell` hears what the organiser should know.
    """
    with Reader(folder) as reader, reader.snapshot():
        contest = reader.settings()
        if contest.kind != "server":
            raise InputError(f"{folder} holds a tournament. A final follows a server's contest.")
        finalists = _finalists(contest, reader.path.parent, with_field, tell)
        seated = [*finalists, *contest.house]
        keys = [each.source.content for each in seated if each.source.kind == "submission"]
        blobs = {key: reader.blob(key) for key in [*keys, contest.conditions.code] if key}
    if (out := given.get("out")) and Path(out).exists():
        raise InputError(f"{out} exists already. Give another --out.")
    final = _settings(contest, finalists[:top], given, blobs)  # bad options are refused first

    ladder, labels = load(folder), {each.label for each in finalists}
    order = [line.entrant for line in ladder.standings]
    unranked = labels & {line.entrant for line in ladder.provisional}
    seeded = final.format in SEEDED_FORMATS and not final.format_options.get("qualify")
    if unranked and (seeded or len(finalists[:top]) < len(finalists)):
        tell(f"The ladder has not ranked {counted(len(unranked), 'upload')}, so all qualify first.")
        qualifier = _settings(contest, finalists, {}, blobs)
        order = [line.entrant for line in play(create(qualifier, blobs, None)).standings]
    finalists.sort(key=lambda each: order.index(each.label) if each.label in order else len(order))
    return create(_settings(contest, finalists[:top], given, blobs), blobs, out)


def _finalists(
    contest: Settings, folder: Path, with_field: bool, tell: Callable[[str], object]
) -> list[Entrant]:
    """The uploads and the organiser's own files. Installed agents join only if asked or needed."""
    players: set[str] = set()
    if (folder / FILE).exists():
        with Keyring(folder) as keyring:
            players = keyring.names()
    local = [each for each in contest.ranked if each.source.kind != "remote"]
    if remote := [each.label for each in contest.ranked if each not in local]:
        tell(f"Left out, since the server does not have their code: {', '.join(remote)}.")
    uploads = [e for e in local if e.label in players or not e.source.is_installed]
    if not (uploads or with_field):
        raise InputError(f"nobody has an upload in {folder}")
    if with_field or Ladder(contest).group_size(uploads):
        return local if with_field else uploads
    tell("The uploads are too few to play, so the server's own entrants join them.")
    return local


def _settings(
    contest: Settings, finalists: Sequence[Entrant], given: Mapping[str, Any], blobs: Blobs
) -> Settings:
    """A tournament under the contest's conditions, whose entrants are numbered in this order."""
    arena = contest.conditions.playable_arena()
    usual = next(name for name, ladder in LADDERS.items() if ladder == contest.format)
    request = make_request(arena.name, (), given)
    name = request.options.format or usual
    keeps_house = not request.house and name in (usual, *SEEDED_FORMATS)
    house = contest.house if keeps_house else []
    # A format completes a request by counting its entrants, so their labels can stand for them.
    entries = [Entry(each.label) for each in finalists]
    request = format_class(name).complete(arena, replace(request, entrants=entries))
    house = house or resolve_entrants(arena, [], request.house, blobs=blobs)
    options = request.options
    settings = Settings(
        conditions=structs.replace(contest.conditions, host=options.host),
        format=name,
        seats=options.seats or (contest.seats if name == usual else None),
        seeds=options.seeds or contest.seeds,
        seed=options.seed or secrets.token_hex(16),
        entrants=tuple(
            structs.replace(each, number=number) for number, each in enumerate([*finalists, *house])
        ),
        format_options=checked_format_options(options, name),
        class_list=contest.class_list,
    )
    if taken := {each.label for each in finalists} & {each.label for each in house}:
        raise InputError(f"{min(taken)} is a finalist and an opponent. Give --against others.")
    format_of(settings).check()
    check_installation(settings)
    check_playable(settings, blobs.__getitem__)
    return settings
