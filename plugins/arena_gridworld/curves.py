"""Learning curves from a match's frames, for the scene and the studies."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena import Frame

Curve = tuple[NDArray[np.float64], NDArray[np.float64]]
"""The step at which each stretch ends, and the mean reward per step within it."""


def _spread(frames: Sequence[Frame], stretches: int) -> list[Frame]:
    places = np.linspace(0, len(frames) - 1, min(stretches + 1, len(frames))).round()
    return [frames[int(place)] for place in places]


def _rates(frames: Sequence[Frame], earned: ArrayLike) -> Curve:
    steps = np.array([frame.time for frame in frames], np.float64)
    return steps[1:], np.diff(np.asarray(earned).T) / np.diff(steps)


def seat_curve(frames: Sequence[Frame], seat: int, stretches: int) -> Curve:
    """The mean over a seat's walkers."""
    ends = _spread(frames, stretches)
    return _rates(ends, [frame.scores[seat] * frame.time for frame in ends])


def walker_curves(frames: Sequence[Frame], seat: int, stretches: int) -> Curve:
    """A row for each of the seat's walkers that snapshots follow."""
    ends = _spread(frames, stretches)
    return _rates(ends, [frame.snapshot[seat]["earned"] for frame in ends])
