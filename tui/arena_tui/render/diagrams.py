"""A `Grid`, a `Graph` and `Shapes` in cells."""

import math
from collections import defaultdict

import numpy as np

from arena.scene import Graph, Grid, Mark, Point, Shapes
from arena_tournaments.views.geometry import Axis, around_marks
from arena_tournaments.views.numbers import depths
from arena_tui.render.canvas import Canvas, width_of
from arena_tui.render.theme import CellStyle, Theme

TALLEST_CELL = 7


def cell_size(grid: Grid, width: int, height: int) -> tuple[int, int]:
    """Give the columns and rows of a square cell. Zero rows means that cells must share."""
    across, down = width // max(grid.width, 1), height // max(grid.height, 1)
    down = min(down, TALLEST_CELL, max(1, (across + 1) // 2))
    return min(across, 2 * down + 1 if down else 2), down


def draw_grid(canvas: Canvas, grid: Grid, theme: Theme) -> None:
    grid = around_marks(grid, canvas.width // 2, canvas.height)
    across, down = cell_size(grid, canvas.width, canvas.height)
    # A grid that is larger than the room is shrunk, and then several cells share a place.
    width = across or canvas.width / grid.width
    height = down or canvas.height / grid.height
    across, down = max(across, 1), max(down, 1)
    left = int(canvas.width - width * grid.width) // 2
    top = int(canvas.height - height * grid.height) // 2

    def corner(x: float, y: float) -> tuple[int, int]:
        return left + int(round(x) * width), top + int(round(y) * height)

    def put(x: float, y: float, glyph: str, style: CellStyle) -> None:
        column, row = corner(x, y)
        canvas.write(
            column + (across - width_of(glyph) + 1) // 2, row + (down - 1) // 2, glyph, style
        )

    if grid.shades is not None:
        for (y, x), depth in np.ndenumerate(depths(grid.shades)):
            if depth > 0:
                canvas.fill(*corner(x, y), across, down, theme.shade(float(depth)))
    else:
        canvas.fill(left, top, int(width * grid.width), int(height * grid.height), theme.shade(0.1))
        if min(width, height) >= 1:
            for y, x in np.ndindex(grid.height, grid.width):
                if (x + y) % 2:
                    canvas.fill(*corner(x, y), across, down, theme.shade(0.24))
    for mark in grid.marks:
        if 0 <= round(mark.x) < grid.width and 0 <= round(mark.y) < grid.height:
            style = theme.toned(mark.seat, mark.tone)
            if grid.shades is None and mark.tone != "faint":
                style = _counter(mark, theme)
                canvas.fill(
                    *corner(mark.x, mark.y), across, down, style.ground or theme.palette.text
                )
            put(mark.x, mark.y, mark.glyph, style)


def draw_shapes(canvas: Canvas, shapes: Shapes, theme: Theme) -> None:
    x = Axis(*shapes.x_range, 0, canvas.width - 1)
    spare = max(0, canvas.height - canvas.width // 3) // 2  # a tall panel would distort it
    y = Axis(*shapes.y_range, canvas.height - 1 - spare, spare)
    for path in shapes.paths:
        points = np.reshape(path.points, (-1, 2))
        style = theme.alert if path.tone == "alert" else theme.toned(path.seat, path.tone)
        canvas.trace(x(points[:, 0]), y(points[:, 1]), style)
    for mark in shapes.marks:
        if math.isfinite(mark.x + mark.y):
            canvas.write(
                x.cell(mark.x), y.cell(mark.y), mark.glyph, theme.toned(mark.seat, mark.tone)
            )


def draw_graph(canvas: Canvas, graph: Graph, theme: Theme) -> None:
    if not graph.nodes:
        return
    xs, ys = [node.x for node in graph.nodes], [node.y for node in graph.nodes]
    # The margins do not follow the labels, which change from frame to frame.
    side, foot = min(6, canvas.width // 10), min(1 + canvas.height // 12, canvas.height // 6)
    x = Axis(min(xs), max(xs), side, canvas.width - 1 - side)
    y = Axis(min(ys), max(ys), canvas.height - 1 - foot, max(0, foot - 1))
    places = [(x.cell(node.x), y.cell(node.y)) for node in graph.nodes]

    strongest = max((abs(edge.weight) for edge in graph.edges), default=0)
    weighted = any(edge.weight != strongest for edge in graph.edges)
    for edge in sorted(graph.edges, key=lambda edge: abs(edge.weight)):
        style = theme.faint
        if weighted:
            colour = theme.palette.alert if edge.weight < 0 else theme.palette.accent
            style = CellStyle(theme.shade(1.4 + 0.68 * abs(edge.weight) / strongest, colour))
        columns, rows = zip(places[edge.source], places[edge.target], strict=True)
        canvas.trace(columns, rows, style, dashed=edge.weight < 0)
    padded = (
        sum(width_of(node.label) + 2 for node in graph.nodes) < canvas.width * canvas.height / 6
    )
    for node, place in zip(graph.nodes, places, strict=True):
        style = theme.toned(node.seat, node.tone)
        ground = style.ground or theme.shade(0.4, style.colour or theme.palette.text)
        if canvas.height >= 24 and len(graph.nodes) <= 12:
            for step in (-1, 0, 1):
                box = " " * (width_of(node.label) + 4)
                canvas.centre(place[0], place[1] + step, box, CellStyle(ground=ground))
        canvas.centre(
            *place, f" {node.label} " if padded else node.label, style._replace(ground=ground)
        )

    crowds: dict[Point, list[Mark]] = defaultdict(list)
    for mark in graph.marks:
        crowds[mark.x, mark.y].append(mark)
    for (across, up), crowd in crowds.items():
        for start in range(0, len(crowd), 4):
            _beside(canvas, x.cell(across), y.cell(up), crowd[start : start + 4], theme)


def _beside(canvas: Canvas, x: int, y: int, marks: list[Mark], theme: Theme) -> None:
    """Draw a row of marks as counters, in the nearest free row under or over a place."""
    width = sum(width_of(mark.glyph) + 1 for mark in marks) - 1
    x = max(0, min(x - (width - 1) // 2, canvas.width - width))
    y = next((y + step for step in (1, -1, 2, -2, 3, -3) if canvas.is_free(x, y + step, width)), y)
    for mark in marks:
        x = canvas.write(x, y, mark.glyph, _counter(mark, theme)) + 1


def _counter(mark: Mark, theme: Theme) -> CellStyle:
    """A counter is solid, so that it can be seen from the back of a room."""
    if mark.tone == "alert":
        return CellStyle(theme.palette.text, True, theme.shade(0.8, theme.palette.alert))
    return CellStyle(
        theme.palette.paper, True, theme.toned(mark.seat, mark.tone).colour or theme.palette.text
    )
