"""Student intervals, for standings and studies alike. A sample is a seed, never a match."""

import numpy as np
from numpy.typing import ArrayLike, NDArray


def student(freedom: float, level: float = 0.95) -> float:
    """How many standard errors make half of an interval."""
    from scipy.special import stdtrit

    return float(stdtrit(freedom, (1 + level) / 2))


def half_width(samples: ArrayLike, level: float = 0.95) -> NDArray[np.float64]:
    """Half the interval for the mean along the first axis. It needs two samples or more."""
    values = np.asarray(samples, np.float64)
    error = values.std(axis=0, ddof=1) / np.sqrt(len(values))
    return np.asarray(student(len(values) - 1, level) * error)
