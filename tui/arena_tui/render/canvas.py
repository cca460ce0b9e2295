"""Cells to draw on. All text enters through `write`, which keeps it text."""

from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import groupby

import numpy as np
from numpy.typing import ArrayLike
from rich.cells import cell_len, set_cell_size
from rich.segment import Segment
from rich.style import Style

from arena.text import printable
from arena_tui.render.theme import CellStyle

PLAIN = CellStyle()
BOLD = CellStyle(bold=True)
Span = tuple[str, CellStyle]

_BRAILLE = 0x2800
_DOTS = np.array([[1, 8], [2, 16], [4, 32], [64, 128]], np.uint8)


def width_of(text: str) -> int:
    """Count the cells that `Canvas.write` takes for it."""
    return cell_len(printable(text))


def clip(text: str, width: int) -> str:
    text = printable(text)
    if cell_len(text) <= width:
        return text
    return set_cell_size(text, width - 1) + "…" if width > 0 else ""


class Canvas:
    """Whatever falls outside is left out. It is a Rich renderable too."""

    def __init__(self, width: int, height: int, style: CellStyle = PLAIN) -> None:
        self.width, self.height = max(width, 0), max(height, 0)
        self._chars = [[" "] * self.width for _ in range(self.height)]
        self._pens = [[style] * self.width for _ in range(self.height)]

    def write(self, x: int, y: int, text: str, style: CellStyle = PLAIN) -> int:
        """Write the text, and give the column after it."""
        cells = _cells(text)
        start, end = max(x, 0), min(x + len(cells), self.width)
        if 0 <= y < self.height and start < end:
            self._chars[y][start:end] = cells[start - x : end - x]
            pens = self._pens[y]
            pens[start:end] = [_over(style, under) for under in pens[start:end]]
        return x + len(cells)

    def right(self, end: int, y: int, text: str, style: CellStyle = PLAIN) -> None:
        self.write(end - width_of(text), y, text, style)

    def centre(self, x: int, y: int, text: str, style: CellStyle = PLAIN) -> None:
        """Write around column `x`, but move in from an edge that would cut the text."""
        width = width_of(text)
        self.write(max(0, min(x - (width - 1) // 2, self.width - width)), y, text, style)

    def spans(self, x: int, y: int, spans: Iterable[Span]) -> int:
        for text, style in spans:
            x = self.write(x, y, text, style)
        return x

    def fill(self, x: int, y: int, width: int, height: int, ground: str) -> None:
        for row in range(y, y + height):
            self.write(x, row, " " * width, CellStyle(ground=ground))

    def is_free(self, x: int, y: int, width: int) -> bool:
        """Say whether these cells exist, and hold at most lines."""
        inside = 0 <= y < self.height and 0 <= x <= self.width - width
        return inside and all(char == " " or _dots(char) for char in self._chars[y][x : x + width])

    def trace(self, xs: ArrayLike, ys: ArrayLike, style: CellStyle, dashed: bool = False) -> None:
        """Join points by lines of braille dots, 2 by 4 to a cell. Places are in cells."""
        reach = 4 * (self.width + self.height)  # keeps a wild point from costing time
        points = np.array([np.multiply(xs, 2) + 0.5, np.multiply(ys, 4) + 1.5]).clip(-reach, reach)
        points = points[:, np.isfinite(points).all(axis=0)]
        if not points.size:
            return
        lengths = np.ceil(np.abs(np.diff(points)).max(axis=0, initial=0) + 1e-6)
        along = np.concatenate([[0], np.cumsum(lengths)])
        steps = np.arange(along[-1] + 1)
        steps = steps[steps % 6 < 4] if dashed else steps
        x, y = (np.floor(np.interp(steps, along, axis) + 0.500001).astype(int) for axis in points)
        inside = (x >= 0) & (x < 2 * self.width) & (y >= 0) & (y < 4 * self.height)
        x, y = x[inside], y[inside]
        masks = np.zeros((self.height, self.width), np.uint8)
        np.bitwise_or.at(masks, (y // 4, x // 2), _DOTS[y % 4, x % 2])
        rows, columns = np.nonzero(masks)
        cells = zip(rows.tolist(), columns.tolist(), masks[rows, columns].tolist(), strict=True)
        for row, column, mask in cells:
            self._chars[row][column] = chr(_BRAILLE + (mask | _dots(self._chars[row][column])))
            self._pens[row][column] = _over(style, self._pens[row][column])

    def paste(self, x: int, y: int, other: "Canvas") -> None:
        width = max(0, min(other.width, self.width - x))
        for row in range(min(other.height, self.height - y)):
            self._chars[y + row][x : x + width] = other._chars[row][:width]
            self._pens[y + row][x : x + width] = other._pens[row][:width]

    def line(self, y: int, base: CellStyle = PLAIN) -> list[Segment]:
        """Give one row, with the colours of `base` wherever it has none."""
        chars, segments, start = self._chars[y], [], 0
        for style, run in groupby(self._pens[y]):
            end = start + len(list(run))
            segments.append(Segment("".join(chars[start:end]), _style(style, base)))
            start = end
        # Half of a wide character may have been overwritten.
        return Segment.adjust_line_length(segments, self.width, _style(PLAIN, base))

    def __rich_console__(self, console: object, options: object) -> Iterator[Segment]:
        for y in range(self.height):
            yield from self.line(y)
            yield Segment.line()


@lru_cache(maxsize=4096)
def _cells(text: str) -> list[str]:
    """A wide character is followed by an empty cell, and an accent joins its letter."""
    cells: list[str] = []
    for char in printable(text):
        if width := cell_len(char):
            cells += [char, ""][:width]
        elif cells:
            cells[-1] += char
    return cells


def _dots(char: str) -> int:
    return ord(char) - _BRAILLE if len(char) == 1 and "⠀" <= char <= "⣿" else 0


@lru_cache(maxsize=4096)
def _over(style: CellStyle, under: CellStyle) -> CellStyle:
    return style._replace(ground=style.ground or under.ground)


@lru_cache(maxsize=4096)
def _style(style: CellStyle, base: CellStyle) -> Style:
    return Style(
        color=style.colour or base.colour, bgcolor=style.ground or base.ground, bold=style.bold
    )
