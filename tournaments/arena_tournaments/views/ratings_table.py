"""The ratings as a table and sentences, the same in the terminal and in a notebook."""

from arena.scene import Table
from arena_tournaments.rating.rate import MEAN_RATING, Ratings

MOST_CYCLES = 10
TITLE = f"Ratings, with a mean of {MEAN_RATING}. A lead of 400 means odds of ten to one."


def ratings_table(rated: Ratings) -> Table:
    """The interval has no columns where no entrant has one."""
    rows: list[list[str | float]] = [
        [line.entrant, *map(_points, (line.rating, line.low, line.high))] for line in rated.ratings
    ]
    if all(line.low is None for line in rated.ratings):
        return Table(TITLE, ["entrant", "rating"], [row[:2] for row in rows])
    return Table(TITLE, ["entrant", "rating", "95% low", "high"], rows)


def ratings_remarks(rated: Ratings) -> list[str]:
    remarks = list(rated.remarks)
    if any(line.low is None for line in rated.ratings):
        remarks.append("A rating has no interval if it has one seed, or the same games on all.")
    if rated.cycles:
        remarks.append("No ratings can describe these cycles, in which each beats the next:")
        remarks += [" > ".join([*cycle, cycle[0]]) for cycle in rated.cycles[:MOST_CYCLES]]
        if len(rated.cycles) > MOST_CYCLES:
            remarks.append(f"and {len(rated.cycles) - MOST_CYCLES:,} more")
    elif len(rated.ratings) > 2:
        remarks.append("These seeds show no significant cycle.")
    return remarks


def _points(value: float | None) -> str:
    return "·" if value is None else f"{value:z.0f}"
