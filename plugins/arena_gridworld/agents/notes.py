"""What the learners tell viewers about their beliefs. Nothing here affects a decision."""

from math import ceil

import numpy as np
from numpy.typing import NDArray

from arena_gridworld.rules import GridRules


def note_interval(rules: GridRules) -> int:
    """The steps between two notes."""
    return ceil(rules.steps / 100)


def reward_map(estimates: NDArray[np.float64]) -> NDArray[np.float64]:
    """By state, the walkers' mean estimate of what it pays above their median state.

    A constant can move freely between a walker's rewards and its noise, so only differences mean
    anything. A state that a walker has not met (NaN) counts as an ordinary one.
    """
    # Sorting puts NaN last, and is many times quicker than nanmedian.
    middle = np.isfinite(estimates).sum(axis=1, keepdims=True) // 2
    medians = np.take_along_axis(np.sort(estimates), middle, axis=1)
    return np.asarray(np.nansum(estimates - medians, axis=0) / len(estimates))
