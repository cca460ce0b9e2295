"""The axes, ticks and crops of pictures, alike in the terminal and on a page."""

import math
from dataclasses import dataclass

import numpy as np
from msgspec import structs
from numpy.typing import ArrayLike, NDArray

from arena.scene import Grid, Line
from arena_tournaments.views.numbers import HUGE


@dataclass(frozen=True)
class Axis:
    """Maps values from `low` to `high` on to places from `first` to `last`."""

    low: float
    high: float
    first: float
    last: float

    def __call__(self, values: ArrayLike) -> NDArray[np.float64]:
        if self.high == self.low:
            return np.full(np.shape(values), (self.first + self.last) / 2)
        share = (np.asarray(values, np.float64) - self.low) / (self.high - self.low)
        return self.first + share * (self.last - self.first)

    def cell(self, value: float) -> int:
        return math.floor(self(value) + 0.500001)


def ticks(low: float, high: float, most: int, whole: bool = False) -> dict[float, str]:
    """At most about `most` round values within the range, with their labels."""
    if high - low <= 1e-9 * max(abs(low), abs(high), 1e-90):
        return {low: f"{low:.4g}"}
    rough = max((high - low) / max(most, 1), float(whole))
    power = 10.0 ** math.floor(math.log10(rough))
    step = next(power * size for size in (1, 2, 5, 10) if power * size >= rough * 0.999)
    counts = range(math.ceil(low / step - 1e-6), math.floor(high / step + 1e-6) + 1)
    if len(counts) < 2 and not (whole and step == 1):
        return ticks(low, high, most + 1, whole)
    unit, suffix = (1e6, "M") if step >= 5e5 else (1e3, "k") if step >= 2e3 else (1, "")
    if step >= 1e9:
        unit, suffix = 1, ""
    return {n * step: f"{n * step / unit:.8g}{suffix}" if n else "0" for n in counts}


def line_points(line: Line) -> NDArray[np.float64]:
    """Rows of x, y, low and high, without the points that cannot be drawn."""
    low, high = (line.y if edge is None else edge for edge in (line.low, line.high))
    points = np.array([line.x, line.y, low, high], np.float64)
    points[2:] = np.where(np.abs(points[2:]) < HUGE, points[2:], points[1])
    return points[:, (np.abs(points) < HUGE).all(axis=0)]


def around_marks(grid: Grid, width: int, height: int) -> Grid:
    """Of a grid that is too large, the part that holds all but the faint marks, if one does."""
    places = np.array([(mark.x, mark.y) for mark in grid.marks if mark.tone != "faint"]).round()
    size = np.minimum((width, height), (grid.width, grid.height))
    if grid.shades is not None or not len(places) or (np.ptp(places, axis=0) >= size).any():
        return grid
    first, last = places.min(axis=0), places.max(axis=0)
    # It moves in jumps of four cells where it can, so that the marks are seen to move.
    corner = (4 * ((first + last + 1 - size) / 8).round()).clip(last + 1 - size, first)
    x, y = corner.clip(0, (grid.width, grid.height) - size).tolist()
    marks = [structs.replace(mark, x=mark.x - x, y=mark.y - y) for mark in grid.marks]
    return structs.replace(grid, width=int(size[0]), height=int(size[1]), marks=marks)
