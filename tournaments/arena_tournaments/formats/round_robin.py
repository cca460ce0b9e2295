"""The formats of one round: `round-robin` and `solo`."""

import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import combinations, count

from arena.entrants.entrant import Entrant
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.seeds import stream
from arena_tournaments.formats.seating import Round, group_size, rotations, seat_order, seat_range
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Settings

MOST_GROUPS = 200
"""Per seed, beyond which groups of three or more are drawn. Pairs always all meet."""

Groups = Callable[[Trial], Iterable[Sequence[Entrant]]]


def round_robin(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    """Every group of entrants, or balanced random groups where there would be too many."""
    if finished:
        return None
    size = group_size(settings)
    groups, members = groups_of(settings.ranked, size)
    return _round(settings, groups, size, members, size == 1)


def groups_of(entrants: Sequence[Entrant], size: int) -> tuple[int, Groups]:
    """How many groups a seed has, and who is in them."""
    every = math.comb(len(entrants), size)
    if size <= 2 or every <= max(MOST_GROUPS, len(entrants)):
        return every, lambda trial: combinations(entrants, size)

    def drawn(trial: Trial) -> Iterator[Sequence[Entrant]]:
        """Each run of neighbours on a shuffled ring, which puts everyone in `size` groups."""
        order = stream(trial.master, "groups", trial.number).permutation(len(entrants))
        ring = [entrants[index] for index in order] * 2
        return (ring[first : first + size] for first in range(len(entrants)))

    return len(entrants), drawn


def solo(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    """Each entrant alone, or with copies of itself."""
    if finished:
        return None
    fewest, _ = seat_range(settings)
    copies = (settings.seats or fewest) - len(settings.house)
    groups = [[entrant] * copies for entrant in settings.ranked]
    return _round(settings, len(groups), copies, lambda trial: groups, True)


def _round(settings: Settings, groups: int, size: int, members: Groups, alone: bool) -> Round:
    """Entrants who play `alone` get the same draws, since they never meet."""
    house = settings.house
    seats = size + len(house)

    def plans() -> Iterator[MatchPlan]:
        assert settings.seed
        positions = count()
        for number in range(settings.seeds):
            trial = Trial(settings.conditions, settings.seed, number)
            order = seat_order(trial, seats)
            for group in members(trial):
                for turn, seating in enumerate(rotations([*group, *house], order)):
                    position = next(positions)
                    yield trial.plan(seating, turn if alone else position, 0, position)

    turns = 1 if alone and not house else seats
    return Round(settings.seeds * groups * turns, plans)
