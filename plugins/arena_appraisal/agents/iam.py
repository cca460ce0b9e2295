"""An agent in the manner of IAM, by Teacy and others, a winner of the ART competition.

It follows the outline of that design, and has not been checked against the original.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.special import chdtrc

from arena.arrays import Flags
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.observations import Certainties, Results
from arena_appraisal.trust_model import Buying, Fraction, TrustModel

EFFORT_NOISE = 0.125
"""The noise that an honest seller adds to its expertise: 0.5 / 4."""

TRUSTED_CLAIM, DOUBTED_CLAIM = 8.0, 2.0
"""How many opinions the prior is worth, for a seller that seems truthful and for a liar."""


@dataclass(kw_only=True)
class Iam(Inquirer, TrustModel):
    """A Bayesian estimate of each seller's variance by era, from its certainty and its errors.

    The prior is inverse-gamma, around the variance that the certainty implies. A seller whose
    errors fail a chi-squared test against that is a liar, whose prior is its mean over all eras.
    """

    buying: Buying = "precision"
    forgetting: Annotated[Fraction, Meta(description="The share of evidence kept a step")] = 0.97
    significance: Annotated[Fraction, Meta(description="Of the test for liars")] = 0.001

    def start(self) -> None:
        self.counts, self.squares = np.zeros((2, *self.trust.shape))
        self.surprise = np.zeros(self.seat.count)
        self.liars = np.zeros(self.seat.count, np.bool_)
        self._rate()

    def review(self, results: Results) -> None:
        opinions = results.opinions
        cells, squares = (opinions.sellers, opinions.eras), opinions.errors**2
        for evidence in (self.counts, self.squares, self.surprise):
            evidence *= self.forgetting
        np.add.at(self.counts, cells, 1.0)
        np.add.at(self.squares, cells, squares)
        claimed = (1 - self.claims[cells] + EFFORT_NOISE) ** 2
        np.add.at(self.surprise, opinions.sellers, squares / claimed)
        self.liars = chdtrc(self.counts.sum(axis=1) + 1, self.surprise) < self.significance
        self._rate()

    def shunned(self) -> Flags:
        return self.liars

    def hear_certainties(self, certainties: Certainties) -> None:
        super().hear_certainties(certainties)
        self._rate()

    def _rate(self) -> None:
        overall = self.squares.sum(axis=1) / np.maximum(self.counts.sum(axis=1), 1e-9)
        liars = self.liars[:, None]
        prior = np.where(liars, overall[:, None], (1 - self.claims + EFFORT_NOISE) ** 2)
        strength = np.where(liars, DOUBTED_CLAIM, TRUSTED_CLAIM)
        variance = (strength * prior + self.squares) / (strength + self.counts)
        self.trust = 1 / (1 + 4 * variance)
