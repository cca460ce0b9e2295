"""The Bradley-Terry model: i finishes ahead of j with chance 1 / (1 + exp(s[j] - s[i]))."""

import math
from collections.abc import Iterable

import numpy as np

from arena.arrays import Floats
from arena_tournaments.rating.meetings import Tables

MOST_STEPS = 500


class Fit:
    """The most likely strengths `s`, with a mean of 0, for entrants whom their meetings connect.

    Each entrant is given about one more meeting, a draw, which is shared among its opponents. That
    keeps an unbeaten entrant finite, and soon counts for nothing beside real results.
    """

    def __init__(self, met: Floats, won: Floats) -> None:
        shares = met / met.sum(axis=1, keepdims=True)
        self._draws = (shares + shares.T) / 2
        self._met = met + self._draws
        wins = (won + self._draws / 2).sum(axis=1)
        self.strengths = np.zeros(len(met))
        for _ in range(MOST_STEPS):
            surplus = wins - (self._met * self._chances()).sum(axis=1)
            step = np.linalg.solve(self._information(), surplus)
            reach = float(np.ptp(step))
            if reach < 1e-10:
                break
            # Newton's step may overshoot. Shortened like this, it always raises the likelihood.
            self.strengths += step * math.log1p(reach) / reach

    def variances(self, seeds: Iterable[Tables], centre: Floats) -> Floats:
        """The variance of each strength less the mean that has the weights `centre`.

        This is the sandwich estimate with a seed as the cluster. It assumes neither that the
        matches of one seed are independent, nor that the model is true.
        """
        chances = self._chances()
        surplus = np.concatenate([(won - met * chances).sum(axis=2) for met, won in seeds])
        # Each added draw varies as half a win and half a loss would. Without that, an entrant that
        # has always won would seem to be known exactly.
        added = _laplacian(self._draws * (chances**2 + chances.T**2) / 2)
        influence = np.linalg.inv(self._information())
        influence -= centre @ influence
        spread = surplus.T @ surplus + added
        return np.asarray(((influence @ spread) * influence).sum(axis=1))

    def _chances(self) -> Floats:
        return np.asarray((1 + np.tanh((self.strengths[:, None] - self.strengths) / 2)) / 2)

    def _information(self) -> Floats:
        """The constant that is added fixes the mean, which the likelihood leaves free."""
        chances = self._chances()
        return _laplacian(self._met * chances * chances.T) + 1 / len(chances)


def _laplacian(weights: Floats) -> Floats:
    return np.asarray(np.diag(weights.sum(axis=1)) - weights)
