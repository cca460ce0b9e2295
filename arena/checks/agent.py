"""Whether an agent loads, and plays legally and in time. One that does not repeat is remarked."""

from collections.abc import Callable, Iterable, Sequence
from itertools import cycle, islice
from typing import Any

from msgspec import Struct, structs

from arena.checks.advice import advice
from arena.definition import Arena
from arena.entrants.entrant import AGAIN, Entrant, resolve_entrants
from arena.entrants.source import Blobs
from arena.entrants.submission import unpack
from arena.entrants.syntax import parse_entries
from arena.hosting.hosts import Hosts, host_of
from arena.match.perform import perform
from arena.match.practice import due_practices, practice_blob
from arena.plans.conditions import Conditions
from arena.plans.plan import MatchPlan, Plan
from arena.plans.trial import Trial
from arena.records.action_log import read_actions
from arena.records.results import MatchRecord, PracticeRecord, Record, SeatResult, Usage
from arena.records.usage import combined_usage
from arena_protocols.codec import encode

PerformAll = Callable[[Sequence[Plan]], Iterable[Record]]
"""Gives a record for every plan, in any order."""

DOES_NOT_REPEAT = (
    "It played differently on the same seed. That is allowed, but its matches cannot be repeated "
    "exactly. If you did not mean that, draw from self.seat.rng, and do not let the clock decide."
)


class Verdict(Struct):
    """The checks that passed, then the first that failed, with the agent's log."""

    passed: list[str]
    failure: str | None = None
    log: str = ""
    remarks: list[str] = []
    """What the author should know, such as a failure's remedy. A remark fails nobody."""
    usage: Usage | None = None
    """The time and memory that it took, if it passed outside the referee's process."""


def opponents_for(
    arena: Arena[Any],
    terms: Conditions,
    entrant: Entrant,
    seats: int | None = None,
) -> Sequence[Entrant]:
    """Fill the other seats with the arena's field or, where it plays solo, with copies."""
    fewest, most = terms.seat_range()
    if arena.format == "solo":
        return [entrant] * ((seats or fewest) - 1)
    seats = seats or max(fewest, min(most, arena.group or len(arena.field)))
    field = resolve_entrants(arena, parse_entries(arena.field), blobs={})
    field = [structs.replace(rival, number=-1 - rival.number) for rival in field]
    return list(islice(cycle(reversed(field)), seats - 1))


def check_entrant(
    terms: Conditions, entrant: Entrant, hosts: Hosts, blobs: Blobs, seats: int | None = None
) -> Verdict:
    """Check one entrant in this process, in matches of `seats` seats or the arena's usual ones."""
    blobs = dict(blobs)

    def perform_all(plans: Sequence[Plan]) -> list[Record]:
        return [perform(plan, hosts, blobs.__getitem__) for plan in plans]

    group = [entrant, *opponents_for(terms.playable_arena(), terms, entrant, seats)]
    return check_groups(terms, [group], perform_all, blobs)[0]


def check_groups(
    terms: Conditions, groups: Sequence[Sequence[Entrant]], perform_all: PerformAll, blobs: Blobs
) -> list[Verdict]:
    """Check the first entrant of each group. Practice results are added to `blobs`.

    It plays in the first seat. Unless it faults there, it plays in the last seat on another seed,
    and then the first match again, after a second practice.
    """
    strict = structs.replace(terms, strict=True)
    first, second = Trial(strict, "check", 0), Trial(strict, "check", 1)
    second.practice_seed = first.practice_seed
    openings = _play([first.plan(group) for group in groups], perform_all, blobs)
    records = [[record] for record in openings]
    later = [
        (index, plan)
        for index, group in enumerate(groups)
        if not any(seat.fault for seat in _own_seats(group[0], records[index]))
        for plan in (second.plan([*group[1:], group[0]]), first.plan(_renamed(group)))
    ]
    played = _play([plan for _, plan in later], perform_all, blobs)
    for (index, _), record in zip(later, played, strict=True):
        records[index].append(record)
    return [_judge(terms, group[0], own, blobs) for group, own in zip(groups, records, strict=True)]


def _renamed(group: Sequence[Entrant]) -> list[Entrant]:
    """Under another label, the entrant's match and practice are not taken for those just done."""
    again = structs.replace(group[0], label=group[0].label + AGAIN)
    return [again if each is group[0] else each for each in group]


def _play(plans: list[MatchPlan], perform_all: PerformAll, blobs: Blobs) -> list[MatchRecord]:
    """Play after any practice that is due. What a practice printed comes first in its logs."""
    printed = {}
    for record in perform_all(due_practices(plans, blobs.__contains__)):
        if isinstance(record, PracticeRecord) and record.finished:
            blobs[record.id], printed[record.id] = practice_blob(record), record.log
    by_id = {each.id: each for each in perform_all(plans) if isinstance(each, MatchRecord)}
    for plan in plans:
        for index, practice in plan.practices().items():
            seat = by_id[plan.id].seats[index]
            seat.log = printed.get(practice.id, "") + seat.log
    return [by_id[plan.id] for plan in plans]


def _own_seats(entrant: Entrant, records: list[MatchRecord]) -> list[SeatResult]:
    return [seat for record in records for seat in record.seats if seat.entrant == entrant.number]


def _judge(
    terms: Conditions, entrant: Entrant, records: list[MatchRecord], blobs: Blobs
) -> Verdict:
    source, remarks = entrant.source, []
    if source.kind == "submission":
        remarks = advice(source.module, unpack(blobs[source.content]))
    seats = _own_seats(entrant, records)
    for seat in seats:
        if seat.fault:
            passed = [] if seat.fault.stage == "loading" else ["loads"]
            return Verdict(passed, f"{seat.fault.kind}, {seat.fault.reason}", seat.log, remarks)
    passed = ["loads", "plays legally"]
    if host_of(source, terms.host) != "inline":
        passed.append("plays in time")
    if records[0].actions_hash == records[-1].actions_hash:
        passed.append("repeats itself")
    elif _differs_first(entrant, records[0], records[-1]):
        remarks.append(DOES_NOT_REPEAT)
    return Verdict(passed, remarks=remarks, usage=combined_usage(seat.usage for seat in seats))


def _differs_first(entrant: Entrant, one: MatchRecord, other: MatchRecord) -> bool:
    """Tell whether two matches parted at a move of this entrant's, rather than a rival's."""
    if one.actions is None or other.actions is None:
        return True
    seats = [index for index, seat in enumerate(one.seats) if seat.entrant == entrant.number]
    for step, again in zip(read_actions(one.actions), read_actions(other.actions), strict=False):
        if encode(step) != encode(again):
            return any(encode(step.get(seat)) != encode(again.get(seat)) for seat in seats)
    return True
