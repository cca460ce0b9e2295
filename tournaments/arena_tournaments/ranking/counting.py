"""Which results count, and what a fault counts as."""

import numpy as np

from arena.arrays import Ints
from arena_tournaments.ranking.scores import SCREENING, Scores


def floor_faults(scores: Scores, groups: Ints | None = None) -> Scores:
    """Lower each faulted seat to the worst sound result of its group, which by default is its seed.

    So a fault never pays, even where an arena's forfeit is above what bad play can score.
    """
    faulted = scores["fault"] > 0
    if not faulted.any() or faulted.all():
        return scores
    _, group = np.unique(scores["trial"] if groups is None else groups, return_inverse=True)
    worst = np.full(group.max() + 1, np.inf)
    np.minimum.at(worst, group[~faulted], scores["score"][~faulted])
    if groups is None:  # nobody was sound on some seeds, so the other seeds must say what is bad
        worst[np.isinf(worst)] = worst.min()
    floored = scores.copy()
    floored["score"][faulted] = np.minimum(scores["score"], worst[group])[faulted]
    return floored


def whole_seeds(scores: Scores) -> Scores:
    """Leave out the seeds that are still being played, where every seed has as many matches.

    On such a seed some have met only the strong and others only the weak.
    """
    _, seed, seats = np.unique(scores["trial"], return_inverse=True, return_counts=True)
    most = seats.max(initial=0)
    return scores if (seats == most).all() else scores.compress(seats[seed] == most)


def split_screening(scores: Scores) -> tuple[Scores, Scores]:
    """The rows of the schedule, and those of the matches that found the nonfinishers."""
    screening = scores["round"] == SCREENING
    if not screening.any():
        return scores, scores[:0]
    return scores.compress(~screening), scores.compress(screening)


def nonfinishers_rows(screening: Scores, nonfinishers: list[int], counted: Scores) -> Scores:
    """Their own seats in the screening, each no better than anything that counts."""
    rows = screening[np.isin(screening["entrant"], nonfinishers)]
    rows["score"] = np.minimum(rows["score"], counted["score"].min(initial=np.inf))
    return rows
