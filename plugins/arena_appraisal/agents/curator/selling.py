"""Getting the most out of a cheap opinion."""

import numpy as np

from arena.arrays import Floats
from arena.kernels import kernel
from arena_appraisal.agents.bayesian.agent import FREE_EFFORT, USUAL_EFFORT_FACTOR
from arena_appraisal.rules import VALUES

_VALUES = np.array(VALUES, np.float64)
_MEAN_SQUARE = float(np.mean(_VALUES**2))

RUINOUS = 1e8
"""One opinion of this value, at any real weight, costs its buyer nearly all its next clients."""

NOISES = (0.0, 0.2, 0.3, 0.4, 0.5, 0.6, 0.8, 1.0, 1.5, 4.0)
ERRORS = (0.0, 0.14, 0.21, 0.26, 0.31, 0.34, 0.38, 0.41, 0.43, 0.45)
"""The mean error of `estimate_values` at each of those noises."""


@kernel("f8[::1](f8[::1], f8[::1])")
def estimate_values(opinions: Floats, noises: Floats) -> Floats:
    """The values with the least expected relative error: posterior medians, weighted by 1 / v.

    Noise grows with the value, so the mere size of a wild opinion says much. However little effort
    went into it, the estimate is off by only 45% on average.
    """
    estimates, mass = opinions.copy(), np.empty(len(_VALUES))
    for order, opinion in enumerate(opinions):
        total = 0.0
        for index, value in enumerate(_VALUES):
            z = (opinion / value - 1) / noises[order]
            total += np.exp(-0.5 * z * z) / value**2 if abs(z) < 8 else 0.0
            mass[index] = total
        if total > 0:
            index = 0
            while mass[index] < total / 2:
                index += 1
            estimates[order] = _VALUES[index]
    return estimates


def effort_to_match(noises: Floats, expertise: Floats, alpha: float) -> Floats:
    """The efforts that make our estimates as good as plain opinions with these noises."""
    room = np.interp(np.sqrt(2 / np.pi) * noises, ERRORS, NOISES, right=np.inf) - expertise
    efforts: Floats = np.maximum(alpha / np.maximum(room, 1e-12), FREE_EFFORT)
    return efforts


class EffortFactor:
    """An estimate of the hidden alpha, from how widely the seat's own opinions scatter.

    An opinion's mean square is that of the values times 1 + (s + alpha / effort)². A weighted sum
    of those equations is a quadratic in alpha. It keeps ART's value until that is clearly wrong.
    """

    def __init__(self) -> None:
        self.value = USUAL_EFFORT_FACTOR
        self.terms = np.array([0.0, 5.0, -5.0 * self.value])

    def learn(self, opinions: Floats, expertise: Floats, efforts: Floats) -> None:
        """Take in some opinions, with the expertise and effort behind each."""
        noise = expertise + self.value / efforts
        weights = noise / efforts / (1 + noise**2) ** 2
        excess = 1 + expertise**2 - opinions**2 / _MEAN_SQUARE
        self.terms += np.array([efforts**-2, 2 * expertise / efforts, excess]) @ weights
        a, b, c = self.terms
        slope = np.sqrt(b * b - 4 * a * min(c, 0))
        estimate = max(-2 * c / (b + slope), 0.01)
        # With these weights, the estimate's standard error is about 1 / sqrt(slope).
        clear = abs(estimate - USUAL_EFFORT_FACTOR) * np.sqrt(slope) > 3
        self.value = estimate if clear else USUAL_EFFORT_FACTOR
