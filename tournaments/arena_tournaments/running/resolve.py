"""From a request to settings: every default is filled in, and every submission is read."""

import os
import secrets
from pathlib import Path
from typing import Any

from msgspec import structs

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs, exists, split_class
from arena.entrants.syntax import Entry
from arena.errors import InputError, UnknownNameError
from arena.inputs.convert import convert, plain
from arena.inputs.rules import resolve_rules
from arena.plans.conditions import Conditions, conditions
from arena.text import printable
from arena_tournaments.results import load
from arena_tournaments.settings.class_list import class_list_for
from arena_tournaments.settings.format_names import format_class, option_owners
from arena_tournaments.settings.options import Options, Request
from arena_tournaments.settings.settings import Point, Settings
from arena_tournaments.settings.sweep_axes import caption, combinations, is_rule, variants


def resolve_conditions(arena: Arena[Any], options: Options, brief: bool = False) -> Conditions:
    terms = conditions(
        arena,
        resolve_rules(arena, options.rules, options.preset, brief),
        options.host,
        move=options.move_time,
        match=options.match_time,
        start=options.start_time,
        practice=options.practice_time,
        resources=options.resources(),
    )
    return structs.replace(terms, built_ins=options.built_ins)


def resolve_settings(request: Request, blobs: Blobs) -> Settings:
    """Submissions are read now, into `blobs`, so that later edits to them change nothing."""
    arena = registry().arenas[request.options.arena]
    name = request.options.format or arena.format
    format = format_class(name)
    checked_format_options(request.options, name)
    request = format.complete(arena, request)
    options, entries = request.options, [*request.entrants, *request.house]
    size = options.resources().submission
    given = resolve_entrants(arena, request.entrants, request.house, blobs=blobs, size=size)
    paths = {each.label: stated_path(entry) for each, entry in zip(given, entries, strict=True)}
    if options.seeding:
        given = _in_order_of(options.seeding, given)
    entrants, points = [] if options.sweep else given, []
    for number, values in enumerate(combinations(options.sweep, given) if options.sweep else ()):
        entrants += (own := variants(given, values, number, len(entrants)))
        labels = {each.number: typed.label for each, typed in zip(own, given, strict=True)}
        points.append(Point(values, _swept_conditions(arena, options, values), labels))
    stated = {label: path for label, path in paths.items() if path}
    return Settings(
        conditions=points[0].conditions if points else resolve_conditions(arena, options),
        format=name,
        seats=options.seats,
        seeds=options.seeds or arena.seeds,
        seed=options.seed or secrets.token_hex(16),
        entrants=tuple(entrants),
        points=tuple(points),
        format_options=checked_format_options(options, name),
        paths=stated,
        class_list=class_list_for(stated),
        trusted=request.trust,
    )


def checked_format_options(options: Options, name: str) -> dict[str, Any]:
    """The options of the format with this name, with its defaults. Another's are refused."""
    kind = format_class(name).options_type
    for key in options.format_options:
        if key not in kind.__struct_fields__:
            owner = option_owners()[key]
            raise InputError(f"option {key} belongs to the format {owner}, not to {name}")
    checked: dict[str, Any] = plain(convert(options.format_options, kind, "option"))
    return checked


def stated_path(entry: Entry) -> str | None:
    """The path of an entry as it could be typed in the working folder, if it is a path."""
    if isinstance(entry.source, type):
        return None
    place, name = split_class(os.fspath(entry.source))
    path = entry.folder / os.path.expanduser(place)  # noqa: PTH111 (it never raises)
    if not exists(path):
        return None
    if path.is_absolute() and path.is_relative_to(Path.cwd()):
        path = path.relative_to(Path.cwd())
    text = path.as_posix() if path.is_absolute() or path.suffix else f"./{path.as_posix()}"
    return printable(f"{text}:{name}" if name else text)


def _in_order_of(results: str, entrants: list[Entrant]) -> list[Entrant]:
    """Number the entrants by the standings in a results file. Those not in them follow."""
    places = {line.entrant: place for place, line in enumerate(load(results).standings)}
    if not any(each.label in places for each in entrants):
        raise InputError(f"option seeding: {results} ranks none of these entrants")
    ordered = sorted(entrants, key=lambda each: (each.house, places.get(each.label, len(places))))
    return [structs.replace(each, number=number) for number, each in enumerate(ordered)]


def _swept_conditions(arena: Arena[Any], options: Options, values: dict[str, Any]) -> Conditions:
    rules = {name: value for name, value in values.items() if is_rule(name)}
    try:
        return resolve_conditions(arena, structs.replace(options, rules=options.rules | rules))
    except InputError as error:
        hint = ""
        if isinstance(error, UnknownNameError) and error.kind == "rule":
            hint = " An agent's parameter is swept as LABEL.parameter."
        raise InputError(f"sweep, at {caption(values)}: {error}{hint}") from None
