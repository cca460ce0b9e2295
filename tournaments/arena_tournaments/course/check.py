"""Checking a whole class before its tournament, under that tournament's rules and seats."""

import sys
from collections.abc import Sequence
from contextlib import closing, redirect_stdout
from dataclasses import dataclass, replace

from arena.catalogue.registry import registry
from arena.checks.agent import Verdict, check_groups, opponents_for
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs, exists
from arena.entrants.syntax import Entry
from arena.errors import InputError
from arena.hosting.hosts import Hosts
from arena.plans.conditions import Conditions
from arena.plans.plan import Plan
from arena.records.results import Record
from arena_tournaments.course.remarks import Remark, remarks_on_files
from arena_tournaments.formats.schedule import next_round
from arena_tournaments.running.pool import Pool
from arena_tournaments.running.resolve import resolve_conditions, resolve_settings
from arena_tournaments.running.runner import make_pool
from arena_tournaments.running.trust import check_unambiguous
from arena_tournaments.settings.options import Request


@dataclass(frozen=True)
class Checked:
    """One entrant's verdict."""

    label: str
    file: str
    """The file that plays, if it is a submission."""
    verdict: Verdict


@dataclass(frozen=True)
class ClassCheck:
    """The verdicts on a class, with what was played and what its files show of copies."""

    conditions: Conditions
    seats: int
    entrants: list[Checked]
    copies: list[Remark]


def check_class(request: Request, brief: bool = False) -> ClassCheck:
    """Check the entrants of a request, and the submissions in its house.

    The arena's field stands in for classmates, so that no verdict depends on one. `brief`
    shortens a long game.
    """
    request, refused = _without_refused(request)
    blobs: Blobs = {}
    settings = resolve_settings(request, blobs).tournaments()[0]
    check_unambiguous(request, settings)
    terms = settings.conditions
    if brief:
        terms = resolve_conditions(terms.playable_arena(), request.options, brief=True)
    upcoming = next_round(settings, [])
    assert upcoming
    seated = next(upcoming.plans()).entrants()
    # A lone entrant's tournament holds the arena's field too.
    candidates = sorted(settings.ranked, key=lambda each: each.number)[: len(request.entrants)]
    candidates += [each for each in settings.house if not each.source.is_installed]
    groups = [_group(terms, entrant, seated) for entrant in candidates]
    workers = 1 if len(groups) == 1 else request.options.workers
    # What an inline agent prints must not spoil a document on standard output.
    with (
        redirect_stdout(sys.stderr),
        closing(make_pool(settings, workers, trust=request.trust)) as pool,
    ):
        with Hosts(request.trust) as hosts:
            hosts.admit(terms, settings.entrants, blobs.__getitem__)
        verdicts = check_groups(terms, groups, lambda plans: _perform(pool, plans, blobs), blobs)
    checked = [
        Checked(each.label, each.source.module if each.source.kind == "submission" else "", verdict)
        for each, verdict in zip(candidates, verdicts, strict=True)
    ]
    copies = remarks_on_files(settings, blobs.__getitem__) if len(checked) > 1 else []
    return ClassCheck(terms, len(seated), checked + refused, copies)


def _without_refused(request: Request) -> tuple[Request, list[Checked]]:
    """Set aside the files that would stop the tournament, so that the others are still checked."""
    if len(request.entrants) == 1:
        return request, []
    arena, entries, refused = registry().arenas[request.options.arena], list[Entry](), []
    for entry in request.entrants:
        try:
            blobs: Blobs = {}
            size = request.options.resources().submission
            entrants = resolve_entrants(arena, [entry], blobs=blobs, size=size)
            with Hosts() as hosts:
                hosts.check_tools(entrants, blobs.__getitem__)
        except InputError as error:
            if isinstance(entry.source, type) or not exists(path := entry.folder / entry.source):
                raise
            verdict = Verdict([], str(error), remarks=["The tournament will not start with it."])
            refused.append(Checked(entry.label or path.name, "", verdict))
        else:
            entries.append(entry)
    return (replace(request, entrants=entries), refused) if entries else (request, [])


def _group(terms: Conditions, entrant: Entrant, seated: list[Entrant]) -> list[Entrant]:
    """Seat an entrant as the tournament's first match seats others, with the same house."""
    house = [each for each in seated if each.house and each.number != entrant.number]
    free = len(seated) - len(house)
    if len({each.number for each in seated if not each.house}) == 1 and not entrant.house:
        return [entrant] * free + house
    rivals = opponents_for(terms.playable_arena(), terms, entrant, free)
    return [entrant, *rivals, *house]


def _perform(pool: Pool, plans: Sequence[Plan], blobs: Blobs) -> list[Record]:
    records: list[Record] = []
    pool.perform(plans, blobs.__getitem__, records.extend)
    return records
