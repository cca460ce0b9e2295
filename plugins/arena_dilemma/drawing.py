"""The picture of a match: the latest moves of both seats."""

from arena import View
from arena.scene import Grid, Mark, Scene
from arena_dilemma.rules import DEFECT


def draw(view: View) -> Scene:
    recent = view.frames[1:][-30:]
    marks = [
        Mark(column, seat, "CD"[move], seat, "alert" if move == DEFECT else "normal")
        for column, frame in enumerate(recent)
        for seat, move in enumerate(frame.snapshot)
    ]
    top, bottom = view.labels
    legend = f"C cooperates, D defects; {top} above, {bottom} below"
    return [Grid("Latest moves", 30, 2, marks, legend=legend)]
