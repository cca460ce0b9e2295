"""For authors' own test suites: play one match, and check an agent or an arena."""

import tempfile
import warnings
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from arena.catalogue.unpackaged import GivenArena, find_arena
from arena.checks.agent import check_entrant, opponents_for
from arena.checks.forward_model import check_forward_model
from arena.checks.game import check_game
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.entrants.syntax import Entry, Given
from arena.errors import MismatchError
from arena.hosting.admission import admit
from arena.hosting.hosts import Hosts
from arena.inputs.rules import resolve_rules
from arena.match.play import practise_and_play
from arena.match.replay import verify
from arena.plans.conditions import Conditions, Host, conditions
from arena.plans.trial import Trial
from arena.records.frames import unpack_view
from arena.study import Played

__all__ = ["CheckWarning", "Entry", "check_agent", "check_arena", "play"]


class CheckWarning(UserWarning):
    """A remark on an agent that passes its check, such as that it does not repeat itself."""


def play(
    arena: GivenArena,
    entrants: Sequence[Given],
    *,
    rules: Mapping[str, Any] | None = None,
    preset: str | None = None,
    seed: int | str = 0,
    host: Host = "inline",
    move_time: float | None = None,
) -> Played:
    """One match, with the entrants seated in this order. Learners practise first."""
    definition = find_arena(arena)
    terms = conditions(definition, resolve_rules(definition, rules, preset), host, move=move_time)
    with Hosts() as hosts:
        seating, blobs = admit(terms, entrants, hosts)
        terms.check_seats(len(seating))
        record, practised = practise_and_play(
            Trial(terms, str(seed), 0).plan(seating), hosts, blobs
        )
    return Played(0, record.seats, lambda: unpack_view(record.view).after_practice(practised))


def check_agent(
    arena: GivenArena,
    entrant: Given,
    *,
    rules: Mapping[str, Any] | None = None,
    preset: str | None = None,
    host: Host = "auto",
) -> None:
    """Assert that an agent loads, and plays legally and in time, as `arena check` does.

    Each remark, such as that it does not repeat itself, is given as a `CheckWarning`.
    """
    terms = _brief(arena, rules, preset, host)
    with Hosts() as hosts:
        (candidate, *_), blobs = admit(terms, [entrant], hosts)
        verdict = check_entrant(terms, candidate, hosts, blobs)
    if verdict.failure:
        lines = [f"{candidate.label}: {verdict.failure}", *verdict.remarks, verdict.log]
        raise AssertionError("\n".join(lines).strip())
    for remark in verdict.remarks:
        warnings.warn(f"{candidate.label}: {remark}", CheckWarning, stacklevel=2)


def check_arena(
    arena: GivenArena, *, rules: Mapping[str, Any] | None = None, preset: str | None = None
) -> None:
    """Assert that an arena keeps its contract, with any starter playing and with a seat faulted.

    Its games must repeat from a seed, replay from their actions, send what their types declare,
    share no array with agents, accept the idle action, give finite numbers, and draw. A forward
    model must agree with the game, and its copies must be sound.
    """
    definition = find_arena(arena)
    terms = _brief(definition.name, rules, preset, "inline")
    with Hosts() as hosts, tempfile.TemporaryDirectory() as folder:
        given: list[Given] = [*definition.field]
        if source := definition.starter():
            starter = Path(folder, "starter.py")
            starter.write_text(source, encoding="utf-8")
            given.insert(0, starter)
        (entrant, *_), blobs = admit(terms, given, hosts)
        absent = Entrant(-1000, "absent", Source("broken", "it stays away"))
        for number, first in enumerate((entrant, absent)):
            seating = [first, *opponents_for(definition, terms, entrant)]
            plan = Trial(terms, "check", number).plan(seating)
            record, _ = practise_and_play(plan, hosts, blobs)
            try:
                for seat in record.seats:
                    if seat.fault and seat.entrant != absent.number:
                        raise MismatchError(f"{seat.label}, {seat.fault.reason}\n{seat.log}")
                check_game(plan, record)
                check_forward_model(plan, record)
                verify(record, hosts, blobs.__getitem__)
            except MismatchError as error:
                raise AssertionError(f"{definition.name}: {error}") from None


def _brief(
    arena: GivenArena, rules: Mapping[str, Any] | None, preset: str | None, host: Host
) -> Conditions:
    definition = find_arena(arena)
    return conditions(definition, resolve_rules(definition, rules, preset, brief=True), host)
