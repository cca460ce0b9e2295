"""A tournament with every default filled in and every source fixed. This is what is stored."""

import secrets
from typing import Any

from msgspec import Struct

from arena.definition import Arena
from arena.entrants import Entrant, parse_entries, resolve_entrants
from arena.plans import Conditions
from arena.registry import registry
from arena.rules import resolve_rules
from arena.seating import conditions
from arena.sources import Blobs
from arena_tournaments.options import Options, Request


class Settings(Struct, frozen=True):
    conditions: Conditions
    format: str
    seats: int | None
    """None leaves the number to the format."""
    seeds: int
    seed: str | None
    """The master seed. A server has none."""
    entrants: tuple[Entrant, ...] = ()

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
    terms = resolve_conditions(arena, options)
    entries = request.entrants
    if not entries or (len(entries) == 1 and options.format != "solo"):
        entries = entries + parse_entries(arena.field)
    entrants = resolve_entrants(arena, entries, request.house, blobs=blobs)
    return Settings(
        terms,
        options.format or arena.format,
        options.seats,
        options.seeds or arena.seeds,
        options.seed or secrets.token_hex(16),
        tuple(entrants),
    )
