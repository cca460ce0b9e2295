"""The grid world's scene: where the walkers are, and what a learner believes each cell pays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena import View
from arena.scene import Grid, Line, Mark, Matrix, Scene, Series
from arena_gridworld.curves import seat_curve
from arena_gridworld.rules import PRIZES, SIDE, STATES

SHOWN = 4
"""Up to so many seats, each has its own board and estimates. A larger match shares one board."""
MOST_LINES = 8
COUNTED = 20
"""Up to so many walkers on a board, cells show counts and not shares."""


def draw(view: View) -> Scene:
    """Draw the boards side by side, each learner's estimates, and the learning curves."""
    seats, scores = range(len(view.labels)), view.frames[-1].scores
    scene: Scene = [_boards(view)]
    if len(seats) <= SHOWN:
        scene += [belief for seat in seats if (belief := _belief(view, seat))]
    if len(view.frames) > 1:
        lines = []
        for seat in sorted(sorted(seats, key=lambda seat: -scores[seat])[:MOST_LINES]):
            steps, rewards = seat_curve(view.frames, seat, 60)
            lines.append(Line(view.labels[seat], steps.tolist(), rewards.tolist(), seat))
        whose = f" of the leading {len(lines)}" if len(lines) < len(seats) else ""
        scene.append(Series(f"Recent reward{whose} (4 is best)", lines, "step"))
    return scene


def _rows(by_cell: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(by_cell, np.float64).reshape(SIDE, SIDE).T


def _boards(view: View) -> Grid:
    crowds = np.array([seat["crowds"] for seat in view.frames[-1].snapshot])
    apart = len(crowds) <= SHOWN
    boards = crowds if apart else crowds.sum(axis=0, keepdims=True)
    walkers = int(boards[0].sum())
    shades = np.zeros((SIDE, len(boards) * (SIDE + 1) - 1))
    marks = []
    for board, crowd in enumerate(boards):
        left = board * (SIDE + 1)
        shades[:, left : left + SIDE] = _rows(crowd) / walkers
        for cell, count in enumerate(crowd.tolist()):
            column, row = divmod(cell, SIDE)
            if count:
                glyph = _glyph(count, walkers)
                marks.append(Mark(left + column, row, glyph, board if apart else None))
            elif cell in PRIZES:
                marks.append(Mark(left + column, row, "$", tone="alert"))
            else:
                marks.append(Mark(left + column, row, "·", tone="faint"))
    title = " | ".join(view.labels) if apart else "All seats"
    key = "walkers per cell" if walkers <= COUNTED else "● 10% of walkers, o 3%, ∘ fewer"
    return Grid(title, shades.shape[1], SIDE, marks, shades.tolist(), f"{key}; $ pays")


def _glyph(count: int, walkers: int) -> str:
    """Give one character, since two would run into the next cell's on a small screen."""
    if walkers <= COUNTED:
        return str(count) if count < 10 else "+"
    return "●" if count >= 0.1 * walkers else "o" if count >= 0.03 * walkers else "∘"


def _belief(view: View, seat: int) -> Matrix | None:
    """Draw the seat's latest `rewards` note, if that has a number for each state."""
    notes = view.notes[seat].get("rewards")
    if not notes or np.size(notes[-1].value) != STATES:
        return None
    by_cell = np.ravel(notes[-1].value)[view.backdrop["states"]]
    places = [str(place) for place in range(SIDE)]
    values = _rows(by_cell).round(1) + 0.0  # no negative zero
    return Matrix(f"{view.labels[seat]}: reward estimates", places, places, values.tolist())
