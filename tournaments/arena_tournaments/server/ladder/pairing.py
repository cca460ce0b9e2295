"""A server's format. Those who have met least meet next, and every round has a seed of its own.

Entrants are numbered here by their place in a list. `met[a, b]` counts the seeds on which two have
met, and `met[a, a]` those on which one has played without a ranked rival.
"""

from collections.abc import Iterator, Sequence
from itertools import count, pairwise

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena_tournaments.formats import seating
from arena_tournaments.formats.seating import (
    group_size,
    seat_range,
    solo_group,
)
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.settings.settings import Settings

LADDERS = {"round-robin": "ladder", "solo": "solo-ladder"}
"""The name of the ladder that stands in for each format."""

MOST_GROUPS = 200
"""In one round, so that a newcomer does not wait long for the next."""
OVERTIME = 4
"""Neighbours whom `seeds` do not separate play this many times as long."""

Counts = NDArray[np.int64]
Pairs = NDArray[np.bool_]


def ranked_seats(settings: Settings, available: Sequence[Entrant]) -> int:
    """How many of the available entrants meet in one match. 0 if they are too few to play."""
    if not available or settings.format == LADDERS["solo"]:
        return min(1, len(available))
    if len(available) + len(settings.house) < seat_range(settings)[0]:
        return 0
    return group_size(structs.replace(settings, entrants=(*available, *settings.house)))


def owed(met: Counts, goals: Counts, size: int) -> Pairs:
    """The pairs that have not yet met on as many seeds as one of the two is to play."""
    alone = np.eye(len(met), dtype=bool)
    wanted: Pairs = (met < np.maximum.outer(goals, goals)) & (alone if size == 1 else ~alone)
    return wanted


def unsettled(standings: Sequence[Standing]) -> set[str]:
    """The neighbours that more seeds might separate. Two whose scores never vary stay level."""

    def varies(line: Standing) -> bool:
        return line.low is None or line.score - line.low > 1e-9 * abs(line.score)

    return {
        line.entrant
        for above, below in pairwise(standings)
        if not above.separated and (varies(above) or varies(below))
        for line in (above, below)
    }


def draw_groups(
    met: Counts, wanted: Pairs, free: Pairs, size: int, rng: np.random.Generator
) -> Iterator[list[int]]:
    """Groups of `free` entrants, until each of the wanted pairs that have met least is in one."""
    wanted = wanted & np.outer(free, free)
    if not wanted.any() or free.sum() < size:
        return
    wanted &= met == met[wanted].min()
    pairs = np.argwhere(np.triu(wanted))
    for first, second in pairs[rng.permutation(len(pairs))].tolist():
        if not wanted[first, second]:
            continue
        group = list({first, second})
        while len(group) < size:
            gain = np.where(free, wanted[group].sum(axis=0) + rng.random(len(met)), -1.0)
            gain[group] = -1.0
            group.append(int(gain.argmax()))
        wanted[np.ix_(group, group)] = False
        yield sorted(group)


def group_plans(
    settings: Settings,
    groups: Sequence[Sequence[Entrant]],
    master: str,
    round: int,
    practice_seed: int,
) -> Iterator[list[MatchPlan]]:
    """The matches of each group. `practice_seed` serves where learners practise only once.

    A remote agent could remember a seed, so its group has one match, in a random seating.
    """
    trial, house, positions = Trial(settings.conditions, master, round), settings.house, count()
    if trial.practice_seed is not None and settings.conditions.playable_arena().practice != "seed":
        trial.practice_seed = practice_seed
    for group in groups:
        members = [*group, *house]
        if settings.format == LADDERS["solo"]:
            members = solo_group(settings, group[0])
        plans = seating.group_plans(trial, members)
        if any(entrant.source.kind == "remote" for entrant in group):
            plans = plans[:1]
        yield [structs.replace(plan, round=round, position=next(positions)) for plan in plans]
