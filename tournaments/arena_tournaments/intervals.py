"""Student intervals. A sample is always a seed, since its matches share their luck."""

import math

import numpy as np
from numpy.typing import NDArray


def half_width(samples: NDArray[np.float64]) -> float | None:
    """Of the 95% interval for the mean. NaNs are left out, and one sample gives no interval."""
    from scipy.special import stdtrit

    samples = samples[~np.isnan(samples)]
    if len(samples) < 2:
        return None
    return float(stdtrit(len(samples) - 1, 0.975) * samples.std(ddof=1) / math.sqrt(len(samples)))


def separated(first: NDArray[np.float64], second: NDArray[np.float64]) -> bool:
    """Whether paired differences, over the seeds that both have, show that `first` is higher."""
    width = half_width(first - second)
    if width is None:
        return False
    rounding = 1e-12 * float(np.nanmax(np.abs(first)))
    return float(np.nanmean(first - second)) > width + rounding
