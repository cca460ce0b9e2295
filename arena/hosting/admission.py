"""Refusing, before anything is played, the entrants that were given wrongly."""

from collections.abc import Sequence

from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import Given, parse_entries
from arena.hosting.hosts import Hosts
from arena.plans.conditions import Conditions


def admit(terms: Conditions, given: Sequence[Given], hosts: Hosts) -> tuple[list[Entrant], Blobs]:
    """Entrants and their submissions, or the error for what is wrong with how they were given."""
    blobs: Blobs = {}
    arena, size = terms.playable_arena(), terms.resources.submission
    entrants = resolve_entrants(arena, parse_entries(given), blobs=blobs, size=size)
    hosts.admit(terms, entrants, blobs.__getitem__)
    return entrants, blobs
