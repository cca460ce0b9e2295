"""Numbers as people read them, alike in the terminal, the app and the report."""

import math
import re
from collections.abc import Iterable, Sequence

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from arena.scene import Series
from arena.text import printable
from arena_tournaments.ranking.standings import Standing

MOST_LINES = 12
HUGE = 1e300
"""A picture leaves out numbers of this size, since their differences overflow."""


def digits_for(values: Iterable[float]) -> int:
    """The decimals that give a column's typical value four significant figures."""
    sizes = sorted(abs(value) for value in values if value and math.isfinite(value))
    if not sizes:
        return 0
    return min(6, max(0, 3 - math.floor(math.log10(max(sizes[(len(sizes) - 1) // 2], 1e-9)))))


def figure(value: float, digits: int | None = None) -> str:
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    return f"{value:z,.{digits_for([value]) if digits is None else digits}f}"


def shared_metrics(standings: Sequence[Standing]) -> list[str]:
    """The metrics that every entrant has, which are the ones worth a column."""
    first = standings[0].metrics if standings else {}
    return [name for name in first if all(name in line.metrics for line in standings)]


def cells(column: Sequence[str | float]) -> list[str]:
    """A table's column as text. Its numbers share their decimals, and have no needless ones."""
    numbers = [value for value in column if not isinstance(value, str) and math.isfinite(value)]
    most = digits_for(numbers)
    digits = next((n for n in range(most) if all(x == round(x, n) for x in numbers)), most)
    return [
        printable(value)
        if isinstance(value, str)
        else ("" if math.isnan(value) else figure(value, digits))
        for value in column
    ]


def is_numeric(column: Sequence[str]) -> bool:
    """Whether a column of text holds figures, and so is aligned to the right."""
    return all(re.fullmatch(r"[-+−±$]? ?(?!e)[\d.,e+-]*%?|·", cell) for cell in column)


def depths(rows: Sequence[Sequence[float]]) -> NDArray[np.float64]:
    """Each number's place from the least, 0, to the greatest, 1. NaN stays NaN."""
    values: NDArray[np.float64] = np.array(rows, np.float64).clip(-HUGE, HUGE)
    known = values[~np.isnan(values)]
    low, high = (float(known.min()), float(known.max())) if known.size else (0.0, 0.0)
    return (values - low) / (high - low or 1.0)


def interval(line: Standing) -> tuple[float, float]:
    """A single seed gives only the score."""
    return (
        (line.score, line.score) if line.low is None or line.high is None else (line.low, line.high)
    )


def extent(standings: Sequence[Standing]) -> tuple[float, float]:
    """The ends of an axis that holds every interval."""
    ends = [end for line in standings for end in interval(line)]
    return min(ends, default=0.0), max(ends, default=0.0)


def marked_rank(line: Standing) -> str:
    """The rank, with ~ if it is not separated from the next, and otherwise a space."""
    return f"{line.rank}{' ' if line.separated else '~'}"


def margin(line: Standing, digits: int) -> str:
    """Half the width of the interval."""
    return "-" if line.low is None else f"± {figure(line.score - line.low, digits)}"


def leading(series: Series, most: int) -> Series:
    """Keep only the first lines, and say so in the title, if they are too many to tell apart."""
    if len(series.lines) <= most:
        return series
    title = f"{series.title}, for the first {most}"
    return structs.replace(series, title=title, lines=series.lines[:most])


def cut_title(title: str, entrants: int) -> str:
    """The title of a plot that shows no more than `MOST_LINES` of so many entrants."""
    return f"{title} ({MOST_LINES} of {entrants} entrants)" if entrants > MOST_LINES else title
