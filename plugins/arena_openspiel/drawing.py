"""An OpenSpiel game as a scene: its own picture of the state, and the latest moves."""

from arena import View
from arena.scene import Grid, Mark, Part, Scene, Table

MOVES_SHOWN = 12
WIDEST_BOARD = 48
EMPTY = " ."
PIECES = {"x": 0, "o": 1}
"""The seats of the pieces, in a board that has no other letters."""


def draw(view: View) -> Scene:
    moves = [
        (frame.time, seat, action)
        for frame in reversed(view.frames[-MOVES_SHOWN:])
        for seat, action in frame.snapshot[1]
    ][:MOVES_SHOWN]
    table = Table(
        "Latest moves, newest first",
        ["turn", "entrant", "action"],
        [[str(time), view.labels[seat], action] for time, seat, action in moves],
        [seat for _, seat, _ in moves],
    )
    return [_state(view.backdrop["game"], view.frames[-1].snapshot[0], view.labels), table]


def _state(game: str, text: str, labels: list[str]) -> Part:
    """Draw a block of short lines as a grid, which keeps its columns, and other text as rows."""
    lines = text.rstrip().splitlines()
    width = max(map(len, lines), default=0)
    if len(lines) < 3 or width > WIDEST_BOARD:
        return Table(game, ["state"], [[line] for line in lines])
    plain = len(labels) == 2 and not any(cell.isalpha() and cell not in PIECES for cell in text)
    seats = PIECES if plain else {}
    marks = [
        Mark(x, y, cell, seats.get(cell), "normal" if cell.isalpha() else "faint")
        for y, line in enumerate(lines)
        for x, cell in enumerate(line)
        if cell not in EMPTY
    ]
    legend = f"x {labels[0]}, o {labels[1]}" if plain else ""
    return Grid(game, width, len(lines), marks, legend=legend)
