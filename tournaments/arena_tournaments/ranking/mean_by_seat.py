"""The estimator: an entrant's score is the mean over its seats, and a seed is a sample."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.arrays import Floats
from arena.intervals import half_width
from arena_tournaments.ranking.repeats import only_repeats
from arena_tournaments.ranking.scores import Scores


def seed_margin(samples: NDArray[np.float64]) -> float | None:
    """Half the 95% interval for the mean. NaNs are left out, and one sample gives no interval."""
    samples = samples[~np.isnan(samples)]
    return float(half_width(samples)) if len(samples) > 1 else None


def separated(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    """Whether paired differences, over the seeds that both have, show that `first` is higher."""
    width = seed_margin(first - second)
    if width is None:
        return False
    rounding = 1e-12 * float(np.nanmax(np.abs(first)))
    return float(np.nanmean(first - second)) > width + rounding


class EqualSeats:
    """An entrant's score is its mean over its seats, and each seed's mean is one sample."""

    def __init__(self, scores: Scores, weights: Floats | None = None) -> None:
        size = int(scores["entrant"].max(initial=0)) + 1
        self._means = weighted_means(scores, scores["entrant"], size, weights)
        self._by_seed = seed_means(scores, weights)
        self._repeating = only_repeats(scores)

    def mean(self, entrant: int) -> float:
        return float(self._means[entrant])

    def half_width(self, entrant: int) -> float | None:
        return None if entrant in self._repeating else seed_margin(self._by_seed[entrant])

    def separated(self, first: int, second: int) -> bool:
        if {first, second} <= self._repeating:
            return False
        return separated(self._by_seed[first], self._by_seed[second])


def seed_means(scores: Scores, weights: Floats | None = None) -> NDArray[np.float64]:
    """A row for each entrant's number, with its mean in each trial, or NaN where it has none."""
    size = int(scores["entrant"].max(initial=0)) + 1
    trials, column = np.unique(scores["trial"], return_inverse=True)
    cells = scores["entrant"].astype(np.int64) * len(trials) + column
    return weighted_means(scores, cells, size * len(trials), weights).reshape(size, len(trials))


def weighted_means(
    scores: Scores, cells: NDArray[Any], size: int, weights: Floats | None
) -> NDArray[np.float64]:
    """The mean score of the rows in each cell. `weights` are by match number, or else equal."""
    own = None if weights is None else weights[scores["match"]]
    totals = np.bincount(cells, scores["score"] if own is None else scores["score"] * own, size)
    return ratio(totals, np.bincount(cells, own, size))


def ratio(sums: NDArray[Any], counts: NDArray[Any]) -> NDArray[np.float64]:
    return np.where(counts > 0, sums / np.where(counts > 0, counts, 1), np.nan)
