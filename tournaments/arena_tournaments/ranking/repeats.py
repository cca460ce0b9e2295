"""Finding the matches that repeat one another move for move. They are one observation."""

import numpy as np

from arena.text import counted
from arena_tournaments.ranking.scores import Scores


def only_repeats(scores: Scores) -> set[int]:
    """The entrants that played several seeds, and the very same games on each of them."""
    if not len(scores):
        return set()
    trials = int(scores["trial"].max()) + 1
    cells, cell = np.unique(
        scores["entrant"] * np.int64(trials) + scores["trial"], return_inverse=True
    )
    games = np.zeros(len(cells), np.int64)
    np.add.at(games, cell, scores["moves"])  # the sum wraps round, and is a hash of the set
    entrants, starts, seeds = np.unique(cells // trials, return_index=True, return_counts=True)
    alike = np.minimum.reduceat(games, starts) == np.maximum.reduceat(games, starts)
    return set(entrants[alike & (seeds > 1)].tolist())


def remark_on_repeats(scores: Scores) -> list[str]:
    """A sentence that says how many matches repeat, if any do."""
    moves = scores["moves"][scores["seat"] == 0]
    distinct = len(np.unique(moves))
    if distinct == len(moves):
        return []
    remark = (
        f"These {len(moves):,} matches hold {counted(distinct, 'distinct game')}. "
        "The others repeat move for move, and are not new observations."
    )
    if only_repeats(scores):
        remark += " An entrant whose seeds all repeat has one observation, and so no interval."
    return [remark]
