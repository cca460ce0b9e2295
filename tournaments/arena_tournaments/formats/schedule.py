"""From settings to their format, and from its rounds to numbered places in the schedule."""

from collections.abc import Iterator, Sequence
from typing import Any

from msgspec import structs

from arena import limits
from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.format import Format, Round
from arena_tournaments.formats.ladder import Ladder
from arena_tournaments.formats.sweep import Sweep
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.format_names import format_class
from arena_tournaments.settings.settings import Settings


def format_of(settings: Settings) -> Format[Any]:
    if settings.kind == "excerpt":
        raise InputError(
            "this file holds only a few matches of one entrant, for `arena debug` and `arena logs`"
        )
    if settings.kind == "server":
        return Ladder(settings)
    format = format_class(settings.format)
    return Sweep(settings, format) if settings.points else format(settings)


def next_round(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    """The round after those that are finished, with each plan's place filled in."""
    if not settings.ranked:
        raise InputError("there are no entrants to rank")
    upcoming = format_of(settings).next_round(finished)
    return upcoming and placed(upcoming, len(finished))


def placed(upcoming: Round, number: int) -> Round:
    """A format's round, as the round with this number."""
    if upcoming.size > limits.MATCHES:
        raise InputError(
            f"{upcoming.size:,} matches are over the limit of {limits.MATCHES:,}. "
            "Use fewer seeds or entrants."
        )

    def plans() -> Iterator[MatchPlan]:
        for position, plan in enumerate(upcoming.plans()):
            yield structs.replace(plan, round=number, position=position)

    return Round(upcoming.size, plans)
