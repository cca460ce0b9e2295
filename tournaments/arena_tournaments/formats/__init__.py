"""A format is a pure function from the settings and the finished rounds to the next round."""

from collections.abc import Callable, Sequence

from arena import limits
from arena.errors import InputError, unknown
from arena_tournaments.formats import compare, evolution
from arena_tournaments.formats.round_robin import round_robin, solo
from arena_tournaments.formats.seating import Round
from arena_tournaments.formats.sweep import across_points
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Settings

Format = Callable[[Settings, Sequence[Scores]], Round | None]

FORMATS: dict[str, Format] = {
    "round-robin": round_robin,
    "solo": solo,
    "evolution": evolution.evolution,
    "compare": compare.compare,
}


def next_round(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    """The round after those that are finished, or None at the tournament's end."""
    if settings.format not in FORMATS:
        raise unknown("format", settings.format, FORMATS)
    format = FORMATS[settings.format]
    if settings.points:
        upcoming = across_points(format, settings, finished)
    else:
        upcoming = format(settings, finished)
    if upcoming and upcoming.size > limits.MATCHES:
        raise InputError(
            f"{upcoming.size:,} matches are over the limit of {limits.MATCHES:,}. "
            "Use fewer seeds or entrants."
        )
    return upcoming
