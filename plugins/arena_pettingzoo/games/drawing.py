"""A PettingZoo game as a scene: its board if it has one, and the latest moves."""

from arena import View
from arena.scene import Grid, Mark, Scene, Table

MOVES_SHOWN = 12


def draw(view: View) -> Scene:
    moves = [
        (frame.time, *frame.snapshot["move"])
        for frame in reversed(view.frames[-MOVES_SHOWN:])
        if frame.snapshot["move"]
    ]
    table = Table(
        f"Latest moves in {view.backdrop['game']}",
        ["move", "entrant", "seat", "action"],
        [
            [str(time), view.labels[seat], view.backdrop["names"][seat], action]
            for time, seat, action in moves
        ],
        [seat for _, seat, _ in moves],
    )
    if not (board := view.frames[-1].snapshot["board"]):
        return [table]
    marks = [
        Mark(x, y, "XO"[piece - 1], piece - 1)
        for y, row in enumerate(board)
        for x, piece in enumerate(row)
        if piece in (1, 2)
    ]
    legend = f"X {view.labels[0]}, O {view.labels[1]}"
    return [Grid(view.backdrop["game"], len(board[0]), len(board), marks, legend=legend), table]
