"""Numbers as people read them, alike in the terminal, the app and the report."""

import math
from collections.abc import Iterable, Sequence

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
