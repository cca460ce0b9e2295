"""A Kalman filter per seller, which follows its drifting error."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_appraisal.agents.compiled import Compiled
from arena_appraisal.observations import Results
from arena_appraisal.trust_model import TrustModel

LOG_MEAN, LOG_VARIANCE = -0.6352, np.pi**2 / 8
"""Of log |Z|, for a standard normal Z."""

Variance = Annotated[float, Meta(ge=0, le=100)]


@kernel("void(f8[:, ::1], f8[:, :, ::1], i8[::1], i8[::1], f8[::1])")
def correct(mean: Floats, covariance: Floats, sellers: Ints, eras: Ints, measured: Floats) -> None:
    """The measurement update for each opinion in turn."""
    count = mean.shape[1]
    for opinion, seller in enumerate(sellers):
        era = eras[opinion]
        column = covariance[seller, era].copy()
        spread = column[era] + LOG_VARIANCE
        innovation = measured[opinion] - mean[seller, era]
        for row in range(count):
            mean[seller, row] += column[row] / spread * innovation
            for other in range(count):
                covariance[seller, row, other] -= column[row] * column[other] / spread


@dataclass(kw_only=True)
class Kalman(Compiled, TrustModel):
    """The state is the log of a seller's noise in each era, and log |error| measures it.

    On that scale the measurement's variance is known, and a wild opinion is large but not
    overwhelming. Part of the drift is common to all eras, so news of a cheat spreads among them.
    """

    seller_drift: Annotated[Variance, Meta(description="Variance a step, in all eras")] = 0.02
    era_drift: Annotated[Variance, Meta(description="Variance a step, in one era")] = 0.002

    def start(self) -> None:
        seats, eras = self.trust.shape
        self.mean = np.full((seats, eras), np.log(0.5 * self.rules.worst_expertise))
        self.covariance = np.tile(1.0 + 0.3 * np.eye(eras), (seats, 1, 1))
        self.drift = self.seller_drift + self.era_drift * np.eye(eras)
        self._rate()

    def review(self, results: Results) -> None:
        opinions = results.opinions
        self.covariance += self.drift
        # The floor keeps a lucky hit from counting as proof of genius.
        measured = np.log(np.maximum(opinions.errors, 0.01)) - LOG_MEAN
        correct(self.mean, self.covariance, opinions.sellers, opinions.eras, measured)
        self._rate()

    def _rate(self) -> None:
        self.trust = 1 / (1 + 4 * np.exp(np.minimum(2 * self.mean, 100)))
