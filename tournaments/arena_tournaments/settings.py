"""A tournament with every default filled in and every source fixed. This is what is stored."""

import secrets
from typing import Any

from msgspec import Struct, structs

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import Entry, parse_entries
from arena.errors import InputError, unknown
from arena.inputs.rules import resolve_rules
from arena.plans.conditions import Conditions, conditions
from arena_tournaments.options import Options, Request
from arena_tournaments.sweeps import caption, combinations, is_rule, variants

COMPARE_SEEDS = 200
"""The most that a comparison plays, unless told otherwise."""

_OWN_OPTIONS = {
    "evolution": ("generations", "selection", "mutation", "shares"),
    "compare": ("margin", "min_seeds"),
}


class Point(Struct, frozen=True):
    """One combination of a sweep's values. It has entrants of its own."""

    values: dict[str, Any]
    conditions: Conditions
    labels: dict[int, str]
    """Its entrants by number, with their labels as they were given."""


class Evolution(Struct, frozen=True):
    generations: int = 30
    selection: float = 1.0
    mutation: float = 0.0
    """The part of each generation that is spread evenly over all entrants."""
    shares: dict[int, float] = {}
    """The first generation's weights, by entrant number. The others weigh 1."""


class Settings(Struct, frozen=True):
    conditions: Conditions
    """In a sweep, those of the first point."""
    format: str
    seats: int | None
    """None leaves the number to the format."""
    seeds: int
    seed: str | None
    """The master seed. A server has none."""
    entrants: tuple[Entrant, ...] = ()
    points: tuple[Point, ...] = ()
    evolution: Evolution | None = None
    margin: float | None = None
    """Within which `compare` calls two entrants level. None leaves it to the format."""
    min_seeds: int = 0
    """Before `compare` first looks."""

    def at(self, point: Point) -> "Settings":
        """One point of a sweep as a tournament of its own."""
        entrants = tuple(each for each in self.entrants if each.number in point.labels)
        return structs.replace(self, conditions=point.conditions, entrants=entrants, points=())

    @property
    def ranked(self) -> list[Entrant]:
        """By label, so that the order in which they were typed changes nothing."""
        return sorted((each for each in self.entrants if not each.house), key=_label)

    @property
    def house(self) -> list[Entrant]:
        return sorted((each for each in self.entrants if each.house), key=_label)


def _label(entrant: Entrant) -> str:
    return entrant.label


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
        hint = " An agent's parameter is swept as LABEL.parameter." * ("unknown rule" in str(error))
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
