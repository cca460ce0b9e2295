"""What all formats share: a round, the number of seats, and fair seating."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.seeds import stream
from arena_tournaments.settings.settings import Settings


@dataclass(frozen=True)
class Round:
    """Matches that depend on no result but those of earlier rounds."""

    size: int
    plans: Callable[[], Iterator[MatchPlan]]
    """Makes them one by one, at positions 0, 1, ..., so that a huge round takes no memory."""


def arena_seats(settings: Settings) -> tuple[int, int]:
    """The fewest and the most seats that the rules allow."""
    if settings.seats is not None:
        settings.conditions.check_seats(settings.seats)
    return settings.conditions.seat_range()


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
    seats = usual_seats(settings, fewest, most, len(settings.entrants))
    if len(settings.entrants) < fewest:
        raise InputError(f"{arena.name} needs at least {fewest} entrants, or --format solo")
    return min(seats - house, len(settings.ranked))


def seat_order(trial: Trial, seats: int) -> list[int]:
    """The trial's shuffle, the same for all its groups."""
    order: list[int] = stream(trial.master, "seating", trial.number).permutation(seats).tolist()
    return order


def rotations(group: Sequence[Entrant], order: Sequence[int]) -> list[list[Entrant]]:
    """The shuffled group, turned until everyone has had every seat. Copies need no turning."""
    seating = [group[index] for index in order]
    if all(entrant is seating[0] for entrant in seating):
        return [seating]
    return [seating[turn:] + seating[:turn] for turn in range(len(seating))]
