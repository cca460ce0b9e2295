"""Whether an agent loads, and plays legally, in time and repeatably."""

from collections.abc import Sequence
from itertools import cycle, islice
from typing import Any

from msgspec import Struct, structs

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.syntax import parse_entries
from arena.hosting.hosts import Hosts, host_of
from arena.match.play import practise_and_play
from arena.plans.conditions import Conditions
from arena.plans.trial import Trial


class Verdict(Struct):
    """The checks that passed, then the first that failed, with the agent's log."""

    passed: list[str]
    failure: str | None = None
    log: str = ""


def opponents_for(arena: Arena[Any], terms: Conditions, entrant: Entrant) -> Sequence[Entrant]:
    """Who fills the other seats: the arena's field or, where it plays solo, copies."""
    fewest, most = terms.seat_range()
    if arena.format == "solo":
        return [entrant] * (fewest - 1)
    seats = max(fewest, min(most, arena.group or len(arena.field)))
    field = resolve_entrants(arena, parse_entries(arena.field), blobs={})
    field = [structs.replace(rival, number=-1 - rival.number) for rival in field]
    return list(islice(cycle(reversed(field)), seats - 1))


def check_entrant(terms: Conditions, entrant: Entrant, hosts: Hosts, blobs: Blobs) -> Verdict:
    """Play the entrant in the first seat and in the last, then repeat the first match."""
    partners = opponents_for(registry().arenas[terms.arena], terms, entrant)
    first, second = Trial(terms, "check", 0), Trial(terms, "check", 1)
    second.practice_seed = first.practice_seed
    opening = first.plan([entrant, *partners])
    blobs = dict(blobs)
    digests: list[bytes] = []
    for plan in (opening, second.plan([*partners, entrant]), opening):
        if len(digests) == 2 and (own := opening.practices().get(0)):
            del blobs[own.id]
        record, _ = practise_and_play(plan, hosts, blobs)
        digests.append(record.digest)
        for seat in record.seats:
            if seat.entrant == entrant.number and seat.fault:
                passed = [] if seat.fault.stage == "loading" else ["loads"]
                return Verdict(passed, f"{seat.fault.kind}, {seat.fault.reason}", seat.log)

    passed = ["loads", "plays legally"]
    if host_of(entrant.source, terms.host) != "inline":
        passed.append("plays in time")
    if digests[0] != digests[-1]:
        advice = "Draw from self.seat.rng, and do not let the clock decide."
        return Verdict(passed, f"it played differently on the same seed. {advice}")
    return Verdict([*passed, "repeats itself"])
