"""The picture of a flight."""

from collections import Counter
from string import ascii_lowercase, ascii_uppercase

from arena import View
from arena.scene import Grid, Mark, Scene, Table

TRAIL = 6
"""A trail shows this many earlier frames."""

_GLYPHS = "123456789" + ascii_lowercase + ascii_uppercase


def draw(view: View) -> Scene:
    """Draw the leader, the members, their trails and collisions, and then each one's costs."""
    frame, size = view.frames[-1], view.backdrop["size"]
    leader, *members = map(tuple, frame.snapshot["bodies"])
    seats = range(len(members))
    glyphs = [_GLYPHS[seat % len(_GLYPHS)] for seat in seats]

    past = [earlier.snapshot["bodies"] for earlier in view.frames[-TRAIL - 1 : -1]]
    marks = [
        Mark(x, y, "·", seat, "faint") for bodies in past for seat, (x, y) in enumerate(bodies[1:])
    ]
    marks += [Mark(x, y, "∘", tone="faint") for (x, y), *_ in past]
    marks += [Mark(x, y, glyphs[seat], seat) for seat, (x, y) in enumerate(members)]
    marks.append(Mark(leader[0], leader[1], "★"))
    crowds = Counter([leader, *members])
    marks += [Mark(x, y, "✖", tone="alert") for (x, y), count in crowds.items() if count > 1]

    rows: list[list[str | float]] = [
        [
            f"{glyphs[seat]} {view.labels[seat]}",
            abs(frame.scores[seat]),
            abs(x - leader[0]) + abs(y - leader[1]),
            frame.snapshot["collisions"][seat],
        ]
        for seat, (x, y) in enumerate(members)
    ]
    title = f"Step {frame.time} of {view.backdrop['steps']}, noise {view.backdrop['noise']:g}"
    return [
        Grid(title, size, size, marks, legend="★ leader  ∘ · trails  ✖ a hit (collision)"),
        Table("Members", ["member", "cost", "distance", "hits"], rows, list(seats)),
    ]
