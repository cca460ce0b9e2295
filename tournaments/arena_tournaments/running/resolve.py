"""From a request to settings: every default is filled in, and every submission is read."""

import secrets
from typing import Any

from msgspec import structs

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import Entry, parse_entries
from arena.errors import InputError, UnknownNameError, unknown
from arena.inputs.rules import resolve_rules
from arena.plans.conditions import Conditions, conditions
from arena_tournaments.settings.options import Options, Request
from arena_tournaments.settings.settings import Evolution, Point, Settings
from arena_tournaments.settings.sweep_axes import caption, combinations, is_rule, variants

COMPARE_SEEDS = 200
"""The most that a comparison plays, unless told otherwise."""
_OWN_OPTIONS = {
    "evolution": ("generations", "selection", "mutation", "shares"),
    "compare": ("margin", "min_seeds"),
}


def resolve_conditions(arena: Arena[Any], options: Options, brief: bool = False) -> Conditions:
    return conditions(
        arena,
        resolve_rules(arena, options.rules, options.preset, brief),
        options.host,
        move=options.move_time,
        match=options.match_time,
        start=options.start_time,
        practice=options.practice_time,
    )


def resolve_settings(request: Request, blobs: Blobs) -> Settings:
    """Submissions are read now, into `blobs`, so that later edits to them change nothing."""
    options = request.options
    arena = registry().arenas[options.arena]
    format = options.format or arena.format
    for owner, names in _OWN_OPTIONS.items():
        for name in names:
            if format != owner and getattr(options, name) is not None:
                raise InputError(f"option {name} belongs to the format {owner}, not to {format}")
    least = options.min_seeds or 0
    seeds = options.seeds or (max(COMPARE_SEEDS, least) if format == "compare" else arena.seeds)
    if least > seeds:
        raise InputError(f"option min_seeds: {least:,} is more than the most seeds, {seeds:,}")
    given = resolve_entrants(arena, *_entries(arena, request), blobs=blobs)
    entrants, points = [] if options.sweep else given, []
    for number, values in enumerate(combinations(options.sweep, given) if options.sweep else ()):
        entrants += (own := variants(given, values, number))
        labels = {each.number: plain.label for each, plain in zip(own, given, strict=True)}
        points.append(Point(values, _swept_conditions(arena, options, values), labels))
    return Settings(
        points[0].conditions if points else resolve_conditions(arena, options),
        format,
        options.seats,
        seeds,
        options.seed or secrets.token_hex(16),
        tuple(entrants),
        tuple(points),
        _evolution(options, given, len(points) or 1) if format == "evolution" else None,
        options.margin,
        least,
    )


def _entries(arena: Arena[Any], request: Request) -> tuple[list[Entry], list[Entry]]:
    """The ranked and the house, with the arena's field where it belongs."""
    options, ranked, house = request.options, request.entrants, request.house
    if options.format == "compare":
        alone = options.seats == 1 or (arena.format == "solo" and not options.seats)
        return ranked, house if house or alone else parse_entries(arena.field)
    if not ranked or (len(ranked) == 1 and options.format != "solo"):
        ranked = ranked + parse_entries(arena.field)
    return ranked, house


def _swept_conditions(arena: Arena[Any], options: Options, values: dict[str, Any]) -> Conditions:
    rules = {name: value for name, value in values.items() if is_rule(name)}
    try:
        return resolve_conditions(arena, structs.replace(options, rules=options.rules | rules))
    except InputError as error:
        hint = ""
        if isinstance(error, UnknownNameError) and error.kind == "rule":
            hint = " An agent's parameter is swept as LABEL.parameter."
        raise InputError(f"sweep, at {caption(values)}: {error}{hint}") from None


def _evolution(options: Options, given: list[Entrant], points: int) -> Evolution:
    numbers = {entrant.label: entrant.number for entrant in given if not entrant.house}
    shares = options.shares or {}
    for label in shares.keys() - numbers.keys():
        raise InputError(f"option shares: {unknown('entrant', label, numbers)}")
    if not any(shares.get(label, 1.0) for label in numbers):
        raise InputError("option shares: they are all 0")
    weights = {
        point * len(given) + numbers[label]: weight
        for point in range(points)
        for label, weight in shares.items()
    }
    values = {name: getattr(options, name) for name in _OWN_OPTIONS["evolution"]}
    chosen = {name: value for name, value in values.items() if value is not None}
    return structs.replace(Evolution(**chosen), shares=weights)
