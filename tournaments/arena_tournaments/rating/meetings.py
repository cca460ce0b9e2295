"""Who finished ahead of whom on each seed. Ratings and cycles both rest on this."""

import math
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from arena.arrays import Floats, Ints
from arena_tournaments.ranking.pairwise import ahead
from arena_tournaments.ranking.scores import Scores

BLOCK_CELLS = 2**20
"""Seeds are tabled in blocks of about this many cells, so that memory stays bounded."""


class Tables(NamedTuple):
    """For each of some seeds, a table of row against column."""

    met: Floats
    won: Floats
    """A draw counts half."""


def one_row_each(scores: Scores, key: str) -> Scores:
    """Merge an entrant's seats in each match or trial into one row, which has their mean score."""
    size = int(scores["entrant"].max(initial=0)) + 1
    _, first, owner = np.unique(
        scores[key] * size + scores["entrant"], return_index=True, return_inverse=True
    )
    merged = scores.take(first)
    merged["score"] = np.bincount(owner, scores["score"]) / np.bincount(owner)
    merged["fault"] = np.bincount(owner, scores["fault"]) > 0
    merged["match"] = merged[key]
    return merged


def opposed(rows: Scores) -> Scores:
    """Leave out the matches that have only one row."""
    _, match, size = np.unique(rows["match"], return_inverse=True, return_counts=True)
    return rows.compress(size[match] > 1)


def tables_by_seed(rows: Scores, numbers: Sequence[int]) -> Iterator[Tables]:
    """Tables of the entrants with these `numbers`, from `opposed` rows, a block of seeds at a time.

    A match of n entrants is split into its pairs, each of which weighs 1 / (n - 1). So a match
    weighs the same for an entrant, whatever the size of its table.
    """
    size = len(numbers)
    places = np.zeros(max(numbers) + 1, np.int64)
    places[list(numbers)] = np.arange(size)
    rows = rows.take(np.lexsort((rows["match"], rows["trial"])))
    trials = np.unique(rows["trial"])
    starts = np.searchsorted(rows["trial"], trials[:: max(1, BLOCK_CELLS // size**2)])
    for block in np.split(rows, starts[1:]):
        own_trials, seed = np.unique(block["trial"], return_inverse=True)
        who, cell_count = places[block["entrant"]], len(own_trials) * size * size
        table_rows, tables = (seed * size + who) * size, np.zeros((2, cell_count))
        for matches in _matches_by_size(block):
            own, rivals, weight = (
                matches[:, :, None],
                matches[:, None, :],
                1 / (matches.shape[1] - 1),
            )
            cells = (table_rows[own] + who[rivals]).ravel()
            tables[0] += weight * np.bincount(cells, minlength=cell_count)
            tables[1] += weight * np.bincount(cells, ahead(block, own, rivals).ravel(), cell_count)
        tables[:, table_rows + who] = 0  # nobody meets itself
        yield Tables(*tables.reshape(2, -1, size, size))


def _matches_by_size(rows: Scores) -> Iterator[Ints]:
    """Batches of matches of one size. Each line of a batch holds the places of a match's rows."""
    _, match, sizes = np.unique(rows["match"], return_inverse=True, return_counts=True)
    for size in np.unique(sizes).tolist():
        matches = np.flatnonzero(sizes[match] == size).reshape(-1, size)
        yield from np.array_split(matches, math.ceil(matches.size * size / BLOCK_CELLS))
