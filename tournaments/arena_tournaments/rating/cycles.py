"""Cycles, such as rock, scissors and paper, in which each entrant beats the next."""

from collections import deque

import numpy as np

from arena.arrays import Flags, Ints


def significant_wins(seeds_ahead: Ints) -> Flags:
    """Whether the row beats the column, by a sign test on the seeds on which either was ahead.

    A large field has many more cycles that luck could close, so its level is stricter. Among n
    equal entrants at a level of 0.4 / n, under 0.4**k / k cycles of k are expected, 0.031 in all.
    """
    from scipy.special import bdtr

    level = min(0.05, 0.4 / len(seeds_ahead))
    behind = seeds_ahead.T
    return np.asarray((seeds_ahead > behind) & (bdtr(behind, seeds_ahead + behind, 0.5) <= level))


def find_cycles(beats: Flags) -> list[list[int]]:
    """Enough short cycles to show every entrant that is in one. Each starts at its least number."""
    # Whoever is unbeaten or beats nobody is in no cycle, and then others may be so among the rest.
    left = np.ones(len(beats), bool)
    while (outside := left & ~(beats[left].any(axis=0) & beats[:, left].any(axis=1))).any():
        left &= ~outside
    beats = beats & left
    cycles: list[list[int]] = []
    for start in np.flatnonzero(left).tolist():
        if left[start] and (cycle := _shortest_cycle(beats, start)):
            left[cycle] = False
            first = cycle.index(min(cycle))
            cycles.append(cycle[first:] + cycle[:first])
    return cycles


def _shortest_cycle(beats: Flags, start: int) -> list[int]:
    """A breadth-first search. The list is empty if no path leads back to `start`."""
    seen = np.arange(len(beats)) == start
    paths = deque([[start]])
    while paths:
        path = paths.popleft()
        if beats[path[-1], start]:
            return path
        reached = np.flatnonzero(beats[path[-1]] & ~seen)
        seen[reached] = True
        paths.extend([*path, each] for each in reached.tolist())
    return []
