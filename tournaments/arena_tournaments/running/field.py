"""Adding entrants to a tournament, and removing them. Only what is then missing gets played."""

import os
from collections.abc import Collection, Sequence
from itertools import count
from typing import Any

from msgspec import structs

from arena import limits
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import Given, parse_entries
from arena.errors import InputError, unknown
from arena.plans.conditions import Host
from arena_tournaments.results import Results, load
from arena_tournaments.running.resolve import stated_path
from arena_tournaments.running.runner import as_asked, check_installation, check_playable, resume
from arena_tournaments.running.trust import check_renewed, trusted_labels
from arena_tournaments.settings.class_list import class_list_for
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import variants
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store


def add(path: str | os.PathLike[str], entrants: Sequence[Given], **options: Any) -> Results:
    """Enter more entrants, and play what they lack. The options are those of `resume`.

    The standings are those of a fresh run with the same seed and the whole field.
    """
    change_field(path, joining=entrants, host=options.get("host"), trust=options.get("trust", ()))
    return resume(path, **options)


def remove(path: str | os.PathLike[str], labels: Sequence[str], **options: Any) -> Results:
    """Rank the tournament as if these entrants had not entered. Nothing stored is deleted."""
    if withdraw_from_ladder(path, labels):
        return load(path)
    change_field(path, leaving=labels, host=options.get("host"), trust=options.get("trust", ()))
    return resume(path, **options)


def withdraw_from_ladder(path: str | os.PathLike[str], labels: Sequence[str]) -> bool:
    """If these are a server's results, take entrants off its ladder, whether it runs or not."""
    with Reader(path) as reader:
        settings = reader.settings()
    if settings.kind != "server":
        return False
    labels = [labels] if isinstance(labels, str) else labels
    for label in labels:
        if label in (each.label for each in settings.house):
            raise InputError(f"{label} is in the house, which a contest cannot change")
        if label not in (known := {each.label for each in settings.ranked}):
            raise unknown("entrant", label, known)
    with Store(reader.path) as store:
        store.withdraw(*labels)
    return True


def change_field(
    path: str | os.PathLike[str],
    joining: Sequence[Given] = (),
    leaving: Sequence[str] = (),
    host: Host | None = None,
    trust: Collection[str] = (),
) -> None:
    """Check the new field, and only then store it. `resume` plays it."""
    blobs: Blobs = {}
    with Reader(path) as reader:
        stored = reader.settings()
        if stored.kind == "server":
            raise InputError(
                f"{os.fspath(path)} holds a server's results. "
                "Entrants come with `arena serve` or a ticket."
            )
        settings = _without(stored, [leaving] if isinstance(leaving, str) else leaving)
        settings = _with(settings, joining, reader.entrants(), blobs)
        if settings.entrants == stored.entrants:
            return
        settings = structs.replace(settings, nonfinishers=None)
        check_renewed(settings, trust, host)
        settings = structs.replace(settings, trusted=trusted_labels(settings, trust))
        check_installation(settings)
        check_playable(
            as_asked(settings, host), lambda key: blobs.get(key) or reader.blob(key), trust
        )
    with Store(reader.path) as store:
        store.change_field(settings, blobs)


def _without(settings: Settings, labels: Sequence[str]) -> Settings:
    typed = {each.number: each.label for own in settings.tournaments() for each in own.entrants}
    for label in labels:
        if label not in typed.values():
            raise unknown("entrant", label, set(typed.values()))
        for name in settings.points[0].values if settings.points else ():
            if name.rpartition(".")[0] == label:
                raise InputError(f"{label} cannot be removed, since the sweep varies {name}")
    kept = {number: label for number, label in typed.items() if label not in labels}
    points = tuple(
        structs.replace(point, labels={n: label for n, label in point.labels.items() if n in kept})
        for point in settings.points
    )
    entrants = tuple(each for each in settings.entrants if each.number in kept)
    return structs.replace(settings, entrants=entrants, points=points)


def _with(
    settings: Settings, given: Sequence[Given], ever: dict[int, Entrant], blobs: Blobs
) -> Settings:
    """An entrant that comes back unchanged takes its old number, and with it its matches."""
    entries = parse_entries(given)
    arena, size = settings.conditions.playable_arena(), settings.conditions.resources.submission
    newcomers = resolve_entrants(arena, entries, blobs=blobs, size=size)
    present = {each.label: each for each in settings.tournaments()[0].entrants}
    paths = {each.label: stated_path(entry) for each, entry in zip(newcomers, entries, strict=True)}
    newcomers = [each for each in newcomers if not _has_entered(each, present)]
    if len(present) + len(newcomers) > limits.ENTRANTS:
        raise InputError(f"a tournament has {limits.ENTRANTS:,} entrants at most")
    unused = count(max(ever, default=-1) + 1)

    def numbered(entrant: Entrant) -> Entrant:
        same = (old for old in ever.values() if old == structs.replace(entrant, number=old.number))
        return next(same, None) or structs.replace(entrant, number=next(unused))

    added, points = [] if settings.points else list(map(numbered, newcomers)), []
    for number, point in enumerate(settings.points):
        added += (own := list(map(numbered, variants(newcomers, point.values, number, 0))))
        labels = {each.number: typed.label for each, typed in zip(own, newcomers, strict=True)}
        points.append(structs.replace(point, labels=point.labels | labels))
    stated = {label: path for label, path in paths.items() if path}
    return structs.replace(
        settings,
        entrants=tuple(sorted([*settings.entrants, *added], key=lambda each: each.number)),
        points=tuple(points),
        paths=settings.paths | stated,
        class_list=class_list_for(stated, settings.class_list),
    )


def _has_entered(entrant: Entrant, present: dict[str, Entrant]) -> bool:
    """Whether this very entrant is in the field. Another under its label is an error."""
    other = present.get(entrant.label)
    if other and other != structs.replace(entrant, number=other.number):
        raise InputError(
            f"another agent has entered as {entrant.label}. To replace it, `arena remove` it "
            "first. To rank both, give this one a label: LABEL=SOURCE."
        )
    return other is not None
