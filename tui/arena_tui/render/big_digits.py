"""Figures that can be read from the back of a room, made of block characters."""

from arena_tui.render.canvas import Canvas
from arena_tui.render.theme import CellStyle

_DOTS = {
    "0": "### #.# #.# #.# ###",
    "1": ".#. ##. .#. .#. ###",
    "2": "### ..# ### #.. ###",
    "3": "### ..# ### ..# ###",
    "4": "#.# #.# ### ..# ..#",
    "5": "### #.. ### ..# ###",
    "6": "### #.. ### #.# ###",
    "7": "### ..# ..# ..# ..#",
    "8": "### #.# ### #.# ###",
    "9": "### #.# ### ..# ###",
    "-": ".. .. ## .. ..",
    "+": "... .#. ### .#. ...",
    ".": ". . . . #",
    ",": ". . . . .",
    "e": "... ### ### #.. ###",
    "?": "### ..# .## ... .#.",
}
"""Each character is five rows of dots. Thousands are set apart by a gap."""
_BLOCKS = {"..": " ", "#.": "▀", ".#": "▄", "##": "█"}
HEIGHTS = {1: 3, 2: 5}
"""These are the rows that a figure takes at each scale."""


def big_lines(text: str, scale: int) -> list[str]:
    """A dot is `scale` cells wide and `scale` half cells high, and so it is about square."""
    glyphs = [_DOTS.get(char, _DOTS["?"]).split() for char in text]
    rows = [".".join(parts) for parts in zip(*glyphs, strict=True)]
    halves = ["".join(dot * scale for dot in row) for row in rows for _ in range(scale)]
    halves.append("." * len(halves[0]))
    return [
        "".join(_BLOCKS[above + below] for above, below in zip(upper, lower, strict=True))
        for upper, lower in zip(halves[::2], halves[1::2], strict=False)
    ]


def write_big(canvas: Canvas, x: int, y: int, text: str, scale: int, style: CellStyle) -> None:
    """Centre the figure on column `x`, with its top in row `y`."""
    for row, line in enumerate(big_lines(text, scale), y):
        canvas.centre(x, row, line, style)
