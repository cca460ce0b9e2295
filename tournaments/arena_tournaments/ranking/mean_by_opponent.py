"""Scores on a server, where entrants come and go and some pairs have met more than others."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena.intervals import student
from arena_tournaments.ranking.pairwise import meetings
from arena_tournaments.ranking.scores import Scores, in_schedule_order


def counted_matches(scores: Scores, current: Sequence[Entrant]) -> Scores:
    """The matches that still count, in the order of the schedule.

    One with a replaced entrant does not. Nor does one with fewer seats than a later one: where all
    sit at one table, scores from before a newcomer came are not comparable with the newcomer's.
    """
    replaced = ~np.isin(scores["entrant"], [each.number for each in current])
    scores = in_schedule_order(scores[~np.isin(scores["match"], scores["match"][replaced])])
    seats = np.bincount(scores["match"])[scores["match"]]
    kept: Scores = scores[seats >= np.maximum.accumulate(seats[::-1])[::-1]]
    return kept


class Encounters:
    """Each seat of a ranked entrant, once for each ranked rival in its match.

    A cell holds one entrant's encounters with one opponent. An entrant that has had no rival is
    its own opponent.
    """

    def __init__(self, scores: Scores, ranked: Sequence[Entrant]) -> None:
        self.places = {each.number: place for place, each in enumerate(ranked)}
        size = len(ranked)
        scores = scores[np.isin(scores["entrant"], list(self.places))]
        lookup = np.zeros(max(self.places, default=0) + 1, np.int64)
        lookup[list(self.places)] = np.arange(size)
        who, found = lookup[scores["entrant"]], list(meetings(scores))
        opposed = np.zeros(size, bool)
        for rows, _ in found:
            opposed[who[rows]] = True
        alone = np.flatnonzero(~opposed[who])
        rows, rivals = map(np.concatenate, zip(*found, (alone, alone), strict=True))

        self.who, self.cell = who[rows], who[rows] * size + who[rivals]
        self.score, self.trial = scores["score"][rows], scores["trial"][rows]
        self.trials = int(self.trial.max(initial=0)) + 1
        samples, self.sample = np.unique(self.cell * self.trials + self.trial, return_inverse=True)
        self.sample_cell = samples // self.trials
        self.seeds = np.bincount(self.sample_cell, minlength=size * size).reshape(size, size)
        """On how many seeds the row has met the column."""


class EqualOpponents:
    """An entrant's score is the mean, over its opponents, of its mean score against each.

    The variance is that of a stratified mean with each seed's errors added up first, since the
    matches of one seed share their luck. Where all meet all on every seed, it gives exactly the
    Student interval over per-seed means, and the paired test, of any other tournament.
    """

    def __init__(self, scores: Scores, ranked: Sequence[Entrant]) -> None:
        met = Encounters(scores, ranked)
        self._places, size, seeds = met.places, len(ranked), met.seeds.ravel()
        counts = np.maximum(np.bincount(met.cell, minlength=size * size), 1)
        cell_means = np.bincount(met.cell, met.score, size * size) / counts
        opponents = np.maximum((met.seeds > 0).sum(axis=1), 1)
        self._means = cell_means.reshape(size, size).sum(axis=1) / opponents

        # One seed shows no spread, so its distance from the whole mean stands in, on the safe side.
        centre = np.where(seeds[met.cell] > 1, cell_means[met.cell], self._means[met.who])
        freedom = np.maximum(seeds - 1, 1)
        weight = np.sqrt(seeds / freedom) / counts
        errors = (met.score - centre) * weight[met.cell] / opponents[met.who]

        keys, inverse = np.unique(met.who * met.trials + met.trial, return_inverse=True)
        ends = np.searchsorted(keys, np.arange(1, size) * met.trials)
        self._trials = np.split(keys % met.trials, ends)
        self._errors = np.split(np.bincount(inverse, errors), ends)

        # Satterthwaite's degrees of freedom, so that a barely met opponent widens the interval.
        spread = np.bincount(met.sample_cell, np.bincount(met.sample, errors) ** 2, size * size)
        total = spread.reshape(size, size).sum(axis=1, keepdims=True)
        shares = spread.reshape(size, size) / np.where(total > 0, total, 1)
        pooled = 1 / np.maximum((shares**2 / freedom.reshape(size, size)).sum(axis=1), 1e-12)
        self._freedom = np.minimum(pooled, met.seeds.max(axis=1, initial=0) - 1)

    def mean(self, entrant: int) -> float:
        return float(self._means[self._places[entrant]])

    def half_width(self, entrant: int) -> float | None:
        place = self._places[entrant]
        return _width(self._errors[place], self._freedom[place])

    def separated(self, first: int, second: int) -> bool:
        above, below = self._places[first], self._places[second]
        trials = np.concatenate([self._trials[above], self._trials[below]])
        errors = np.concatenate([self._errors[above], -self._errors[below]])
        paired = np.bincount(np.unique(trials, return_inverse=True)[1], errors)
        width = _width(paired, self._freedom[[above, below]].min())
        rounding = 1e-12 * abs(self.mean(first))
        return width is not None and self.mean(first) - self.mean(second) > width + rounding


def _width(errors: NDArray[Any], freedom: float) -> float | None:
    return student(freedom) * math.sqrt(errors @ errors) if freedom > 0 else None
