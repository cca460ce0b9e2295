"""Whether one agent is better than another."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from arena.entrants.syntax import Given
from arena_tournaments.results import Results
from arena_tournaments.runner import run


def compare(
    arena: str | Path,
    a: Given,
    b: Given,
    *,
    against: Sequence[Given] = (),
    margin: float | None = None,
    max_seeds: int | None = None,
    **options: Any,
) -> Results:
    """A and B each meet the arena's field, or those `against`, on the same seeds.

    It stops once one is better, they are level within `margin`, or `max_seeds` are played. The
    answer is in the results' `better` and `comparison`. The other options are those of `run`.
    """
    given: dict[str, Any] = {"house": against, "margin": margin, "seeds": max_seeds} | options
    return run(arena, [a, b], format="compare", **given)
