"""How many seats a match has, and who takes which."""

import math
from collections.abc import Iterator, Sequence
from functools import lru_cache
from itertools import combinations
from typing import Any

from arena.definition import Arena
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.seeds import derive, stream
from arena_tournaments.settings.settings import Settings

MOST_GROUPS = 200
"""Beyond this many a seed, groups of three or more are drawn. Pairs always all meet."""


def arena_seats(settings: Settings) -> tuple[int, int]:
    """Give the fewest and the most seats that the rules allow, or the sides if the user asked."""
    fewest, most = settings.conditions.seat_range()
    if settings.seats is not None:
        settings.conditions.check_seats(settings.seats)
        if settings.seats < fewest:
            return settings.seats, settings.seats
    return fewest, most


def by_sides(settings: Settings, present: int) -> int | None:
    """Give the size of a line-up in which each entrant holds a side, if those `present` need it."""
    if settings.seats or present >= settings.conditions.seat_range()[0]:
        return None
    return settings.conditions.side_count()


def seat_range(settings: Settings) -> tuple[int, int]:
    """The fewest and the most seats of a match, with room for the house and one more."""
    (fewest, most), house = arena_seats(settings), len(settings.house)
    if house >= (settings.seats or most):
        raise InputError(f"{house} in the house leave no seat free of {settings.seats or most}")
    return max(fewest, house + 1), most


def usual_seats(settings: Settings, fewest: int, most: int, present: int) -> int:
    """The seats that were asked for, or else the arena's usual ones for those `present`."""
    group = settings.conditions.playable_arena().group or most
    return settings.seats or max(fewest, min(most, group, present))


def group_size(settings: Settings) -> int:
    """How many ranked entrants meet in one match: as many as there are, up to the seats."""
    fewest, most = seat_range(settings)
    arena, house = settings.conditions.playable_arena(), len(settings.house)
    seats = usual_seats(settings, fewest, most, len(settings.playing))
    if sides := by_sides(settings, len(settings.playing)):
        seats = fewest = max(sides, house + 1)
    if len(settings.playing) < fewest:
        raise InputError(f"{arena.name} needs at least {fewest} entrants, or --format solo")
    return min(seats - house, len(settings.ranked))


def solo_group(settings: Settings, entrant: Entrant) -> list[Entrant]:
    """The house, with copies of the entrant in all the seats that it leaves."""
    (fewest, _), house = seat_range(settings), settings.house
    return [entrant] * ((settings.seats or fewest) - len(house)) + house


def plays_alone(arena: Arena[Any], seats: int | None) -> bool:
    """Whether entrants are measured without opponents, unless the user names some."""
    return seats == 1 or (arena.format == "solo" and not seats)


def rotation_count(group: Sequence[Entrant]) -> int:
    """How many matches a group plays on one seed. Copies of one entrant need no turning."""
    return 1 if all(entrant is group[0] for entrant in group) else len(group)


def group_plans(trial: Trial, group: Sequence[Entrant]) -> list[MatchPlan]:
    """A group's matches on one seed. It is shuffled, then turned until each has had every seat."""
    seating = shuffled(trial, group)
    return [trial.plan(seating[turn:] + seating[:turn]) for turn in range(rotation_count(group))]


def shuffled(trial: Trial, group: Sequence[Entrant]) -> list[Entrant]:
    return [group[index] for index in _shuffle(trial.master, trial.number, len(group))]


@lru_cache(maxsize=8)
def _shuffle(master: str, trial: int, seats: int) -> list[int]:
    """It is the same for all of a trial's groups."""
    order: list[int] = stream(master, "seating", trial).permutation(seats).tolist()
    return order


def groups_of(entrants: Sequence[Entrant], size: int, trial: Trial) -> Iterator[Sequence[Entrant]]:
    """Every group of this size or, if those are too many, each run of neighbours on a ring.

    The ring puts everyone in `size` groups. An entrant's place on it comes from its own label, so
    a newcomer changes only the groups around itself.
    """
    if size <= 2 or math.comb(len(entrants), size) <= max(MOST_GROUPS, len(entrants)):
        return combinations(entrants, size)
    ring = sorted(entrants, key=lambda each: derive(trial.master, "ring", trial.number, each.label))
    twice = ring + ring
    return (twice[first : first + size] for first in range(len(ring)))
