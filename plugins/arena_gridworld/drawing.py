"""The grid world's scene: where the walkers are, and what a learner believes each cell pays."""

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena import View
from arena.scene import Grid, Line, Mark, Matrix, Scene, Series
from arena_gridworld.curves import seat_curve
from arena_gridworld.rules import PRIZES, SIDE, STATES

SHOWN = 4
"""The most seats that get a board of their own. A larger match shares one."""


def draw(view: View) -> Scene:
    """The boards side by side, each learner's estimates, and the learning curves."""
    seats = range(len(view.labels))
    beliefs = [belief for seat in seats if (belief := _belief(view, seat))]
    scene: Scene = [_boards(view), *beliefs[:SHOWN]]
    if len(view.frames) > 1:
        curves = [seat_curve(view.frames, seat, 60) for seat in seats]
        lines = [
            Line(view.labels[seat], steps.tolist(), rewards.tolist(), seat)
            for seat, (steps, rewards) in enumerate(curves)
        ]
        scene.append(Series("Recent reward per walker (4 is best)", lines, "step", "reward"))
    return scene


def _rows(by_cell: ArrayLike) -> NDArray[np.float64]:
    return np.asarray(by_cell, np.float64).reshape(SIDE, SIDE).T


def _boards(view: View) -> Grid:
    crowds = np.array([seat["crowds"] for seat in view.frames[-1].snapshot])
    apart = len(crowds) <= SHOWN
    boards = crowds if apart else crowds.sum(axis=0, keepdims=True)
    walkers = int(boards[0].sum())
    counted = walkers < 100  # a mark has two characters
    shades = np.zeros((SIDE, len(boards) * (SIDE + 1) - 1))
    marks = []
    for board, crowd in enumerate(boards):
        left = board * (SIDE + 1)
        shades[:, left : left + SIDE] = _rows(crowd) / walkers
        for cell, count in enumerate(crowd.tolist()):
            column, row = divmod(cell, SIDE)
            if count:
                shown = count if counted else min(99, round(100 * count / walkers))
                glyph = str(shown or "<1")
                marks.append(Mark(left + column, row, glyph, board if apart else None))
            elif cell in PRIZES:
                marks.append(Mark(left + column, row, "$" * (PRIZES[cell] // 10), tone="alert"))
            else:
                marks.append(Mark(left + column, row, "·", tone="faint"))
    whose = " | ".join(view.labels) if apart else "all seats"
    legend = f"{'walkers' if counted else '% of walkers'} per cell; $$ pays 20, $ pays 10"
    return Grid(f"Walkers: {whose}", shades.shape[1], SIDE, marks, shades.tolist(), legend)


def _belief(view: View, seat: int) -> Matrix | None:
    """The seat's latest `rewards` note, if that has a number for each state."""
    notes = view.notes[seat].get("rewards")
    if not notes or np.size(notes[-1].value) != STATES:
        return None
    by_cell = np.ravel(notes[-1].value)[view.backdrop["states"]]
    places = [str(place) for place in range(SIDE)]
    values = _rows(by_cell).round(1) + 0.0  # no negative zero
    return Matrix(f"Estimated rewards: {view.labels[seat]}", places, places, values.tolist())
