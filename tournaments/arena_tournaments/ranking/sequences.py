"""Intervals that stay valid however often they are looked at while the seeds add up."""

import math

import numpy as np

from arena.arrays import Floats

STAKES = np.array([0.98, 0.9, 0.6, 0.3, 0.1, 0.03])
"""The shares of its wealth that each bettor risks on every seed."""
WEIGHTS = np.array([0.7, 0.1, 0.08, 0.06, 0.04, 0.02])
"""Their first wealth. Most goes to the boldest, since seeds seldom use their whole range."""
WEALTH = 20
"""A fair game ever reaches this one time in twenty at most, by Ville's inequality."""


def anytime_half_width(samples: Floats) -> float | None:
    """Half of a 95% interval for the mean at all sample sizes at once, or None if endless.

    The likelihood ratio of "the mean is m + δσ" to "the mean is m", averaged over δ ~ N(0, 1) and
    over dσ/σ, is a martingale while the mean is m. With d the samples' mean less m, and s² their
    mean squared deviation, it is

        (n + 1)^(-1/2) · ((n + 1)(s² + d²) / ((n + 1)s² + d²))^(n/2)

    By Ville's inequality it ever reaches 20 with probability 5% at most. This solves that for d.
    Like Student's interval, it is exact for normal samples and approximate for others.
    """
    n = len(samples)
    bound = ((n + 1) * 20**2) ** (1 / n)
    if bound >= n + 1:
        return None
    return float(samples.std() * math.sqrt((n + 1) * (bound - 1) / (n + 1 - bound)))


def lowest_mean(samples: Floats, least: float) -> float:
    """Rule out, with 95% confidence at all sample sizes, any mean below the value returned.

    This assumes no shape, only that no sample can be below `least`. It is the betting confidence
    sequence of Ian Waudby-Smith and Aaditya Ramdas, "Estimating means of bounded random variables
    by betting", with a mixture of constant stakes. To test a mean m, a bettor's wealth is
    multiplied by 1 + stake · (x − m) / (m − least) for each sample x. If m is the truth the game
    is fair, and so great wealth refutes m and all that is below it.
    """
    above = samples - least
    low, high = 0.0, float(above.mean())
    if high <= 0:
        return least
    for _ in range(32):
        middle = (low + high) / 2
        growth = np.log1p(STAKES[:, None] * (above / middle - 1)).sum(axis=1)
        if np.logaddexp.reduce(growth + np.log(WEIGHTS)) >= math.log(WEALTH):
            low = middle
        else:
            high = middle
    return least + low


def seeds_to_rule_out(gap: float, span: float) -> float:
    """About the fewest seeds that refute a mean `gap` below the samples, if one can lose `span`."""
    if gap <= 0:
        return math.inf
    return math.log(WEALTH) / math.log1p(gap / span) if span > 0 else 0.0
