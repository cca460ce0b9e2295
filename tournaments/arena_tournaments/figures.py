"""Numbers as people read them, alike in the terminal, the app and the report."""

import math
import re
from collections.abc import Iterable, Sequence

from arena.text import printable
from arena_tournaments.standings import Standing


def digits_for(values: Iterable[float]) -> int:
    """The decimals that give a column's typical value four significant figures."""
    sizes = sorted(abs(value) for value in values if value and math.isfinite(value))
    if not sizes:
        return 0
    return min(6, max(0, 3 - math.floor(math.log10(max(sizes[(len(sizes) - 1) // 2], 1e-9)))))


def figure(value: float, digits: int | None = None) -> str:
    if abs(value) >= 1e12:
        return f"{value:.3g}"
    return f"{value + 0.0:,.{digits_for([value]) if digits is None else digits}f}"


def shared_metrics(standings: Sequence[Standing]) -> list[str]:
    """The metrics that every entrant has, which are the ones worth a column."""
    first = standings[0].metrics if standings else {}
    return [name for name in first if all(name in line.metrics for line in standings)]


def cells(column: Sequence[str | float]) -> list[str]:
    """A table's column as text. Its numbers share their decimals, and whole ones need none."""
    numbers = [value for value in column if not isinstance(value, str) and math.isfinite(value)]
    digits = 0 if all(value == round(value) for value in numbers) else digits_for(numbers)
    return [
        printable(value)
        if isinstance(value, str)
        else ("" if math.isnan(value) else figure(value, digits))
        for value in column
    ]


def is_numeric(column: Sequence[str]) -> bool:
    """Whether a column of text holds figures, and so is aligned to the right."""
    return all(re.fullmatch(r"[-+−±$]? ?[\d.,e+-]*%?|·", cell) for cell in column)
