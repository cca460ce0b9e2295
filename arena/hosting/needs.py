"""Refusing a registered agent that needs something which the arena lacks."""

from collections.abc import Sequence

from arena.catalogue.registry import registry
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.inputs.rules import has_task, typed_public_rules
from arena.plans.conditions import Conditions


def check_learners(terms: Conditions, entrants: Sequence[Entrant]) -> None:
    """Refuse a registered learner where the rules leave it nothing to practise on."""
    arena = terms.playable_arena()
    learners = {entry.reference for entry in registry().learners()}
    for entrant in entrants:
        if entrant.source.target in learners and not has_task(arena, terms.rules):
            raise InputError(
                f"{entrant.label} is a learner, and {arena.name} has no practice task under "
                f"these rules. {arena.no_task}"
            )


def check_searchers(terms: Conditions, entrants: Sequence[Entrant]) -> None:
    """Refuse a registered agent that needs a forward model where there is none."""
    arena = terms.playable_arena()
    entries = registry().agents(arena).items.values()
    searchers = {entry.reference for entry in entries if entry.needs == "forward model"}
    for entrant in entrants:
        searches = entrant.source.target in searchers
        if searches and not arena.has_forward_model(typed_public_rules(arena, terms.rules)):
            raise InputError(
                f"{entrant.label} needs a forward model, which these rules of {arena.name} lack"
            )
