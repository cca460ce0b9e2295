"""What per-seed means say about an entrant, and about the difference between two."""

import math

import numpy as np
from numpy.typing import NDArray

from arena.intervals import half_width


def seed_margin(samples: NDArray[np.float64]) -> float | None:
    """Half the 95% interval for the mean. NaNs are left out, and one sample gives no interval."""
    samples = samples[~np.isnan(samples)]
    return float(half_width(samples)) if len(samples) > 1 else None


def anytime_half_width(samples: NDArray[np.float64]) -> float | None:
    """Of a 95% interval for the mean that holds for all sample sizes at once, or None if endless.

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


def separated(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    """Whether paired differences, over the seeds that both have, show that `first` is higher."""
    width = seed_margin(first - second)
    if width is None:
        return False
    rounding = 1e-12 * float(np.nanmax(np.abs(first)))
    return float(np.nanmean(first - second)) > width + rounding
