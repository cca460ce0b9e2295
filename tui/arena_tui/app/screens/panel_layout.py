"""Where the panels of the tournament screen go."""

from collections.abc import Sequence
from typing import NamedTuple

from arena_tui.render.layout import Box, Size

LARGE = 130, 33
"""From this much room on, the panels stand in two columns."""
PANELS = ("Standings", "Live", "Pairwise", "Plots", "Matches", "Faults")


class Heights(NamedTuple):
    """These are the rows that the lists would like, with their frames."""

    standings: int
    pairwise: int
    faults: int


def place_panels(size: Size, heights: Heights, other: str) -> dict[str, Box]:
    """Give a box to each panel that shows. If few fit, `other` goes under the standings."""
    (width, height), left = size, size[0] * 3 // 5
    if width < LARGE[0] or height < LARGE[1]:
        top = min(heights.standings, max(7, height // 2))
        return _stack(0, width, height, [("Standings", top), (other, None)])
    if heights.standings > height * 2 // 5:
        # A class's standings need a column's height, and so does its match.
        top = min(heights.standings, height - 8)
        column = [("Standings", top), ("Matches" if other == "Live" else other, None)]
        return {"Live": Box(0, 0, left, height)} | _stack(left, width - left, height, column)
    lists = [("Pairwise", heights.pairwise), ("Plots", None), ("Matches", None)]
    return _stack(0, left, height, [("Standings", heights.standings), ("Live", None)]) | _stack(
        left, width - left, height, [*lists, ("Faults", heights.faults)]
    )


def _stack(
    x: int, width: int, height: int, panels: Sequence[tuple[str, int | None]]
) -> dict[str, Box]:
    """Put panels under one another. Those with no height share what the others leave."""
    spare = max(0, height - sum(rows or 0 for _, rows in panels))
    sharing = sum(rows is None for _, rows in panels)
    boxes, y = {}, 0
    for name, rows in panels:
        if rows is None:
            rows = spare // sharing
            spare, sharing = spare - rows, sharing - 1
        boxes[name] = Box(x, y, width, rows)
        y += rows
    return boxes
