"""A `Grid`, a `Graph` and `Shapes` as SVG."""

import math
from collections import Counter, defaultdict
from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray
from rich.cells import cell_len

from arena.scene import Graph, Grid, Mark, Node, Path, Point, Shapes
from arena_tournaments.report.markup import escape, ink, scrolling
from arena_tournaments.report.plots import stretched_path
from arena_tournaments.views.bracket import badge_of, is_bracket
from arena_tournaments.views.entrant_colours import Badge, Badges
from arena_tournaments.views.geometry import Axis, around_marks
from arena_tournaments.views.numbers import depths

CELL = 20
"""The side of a grid's cell, in the picture's own units."""
MOST_CELLS = 32
"""A larger grid is cut to this many cells a side, if that leaves its marks in view."""
SHADES = 12
MARKS_IN_ROW = 4
ROW_PIXELS = 28
"""The height of a graph's node or row of marks, with the gap to the next."""
WIDEST_GRAPH = 2_000


def grid_html(grid: Grid, badges: Badges) -> str:
    """Square cells. A mark on a grid without shades is a counter in its entrant's colour."""
    grid = around_marks(grid, MOST_CELLS, MOST_CELLS)
    width, height = CELL * grid.width, CELL * grid.height
    drawn = [f'<rect class="board" width="{width}" height="{height}"/>', *_shades(grid)]
    if max(grid.width, grid.height) <= 4 * MOST_CELLS:
        lines = [f"M{x} 0v{height}" for x in range(CELL, width, CELL)]
        lines += [f"M0 {y}h{width}" for y in range(CELL, height, CELL)]
        drawn.append(f'<path class="lines" d="{"".join(lines)}"/>')
    uppermost = {(round(mark.x), round(mark.y)): mark for mark in grid.marks}
    for (column, row), mark in uppermost.items():
        if 0 <= column < grid.width and 0 <= row < grid.height:
            x, y = CELL * column + CELL // 2, CELL * row + CELL // 2
            glyph = f'<text x="{x}" y="{y}">{escape(mark.glyph)}</text>'
            if grid.shades is None and mark.tone != "faint":
                glyph = f'<circle cx="{x}" cy="{y}" r="9"/>{glyph}'
            drawn.append(f"<g {_toned('mark', mark, badges)}>{glyph}</g>")
    return (
        f'<svg class="grid" viewBox="0 0 {width} {height}" {_described(grid)}>'
        f"{''.join(drawn)}</svg>"
    )


def _shades(grid: Grid) -> Iterator[str]:
    """One path for each shade, which is far shorter than an element for each cell."""
    if grid.shades is None:
        return
    levels = np.ceil(np.nan_to_num(depths(grid.shades)) * SHADES)
    for level in np.unique(levels[levels > 0]):
        corners = (CELL * np.argwhere(levels == level)).tolist()
        squares = "".join(f"M{x} {y}h{CELL}v{CELL}h-{CELL}z" for y, x in corners)
        yield f'<path class="shade" opacity="{0.5 * level / SHADES:.2f}" d="{squares}"/>'


def shapes_html(shapes: Shapes, badges: Badges) -> str:
    """Paths and marks within the picture's fixed bounds."""
    x, y = Axis(*shapes.x_range, 0, 100), Axis(*shapes.y_range, 100, 0)
    drawn = []
    for path in shapes.paths:
        points = np.reshape(path.points, (-1, 2))
        points = points[np.isfinite(points).all(axis=1)]
        if len(points):
            kind = "solid" if len(points) > 2 and (points[0] == points[-1]).all() else "stroke"
            line = stretched_path(x(points[:, 0]), y(points[:, 1]), kind)
            drawn.append(f"<g {_toned('path', path, badges)}>{line}</g>")
    drawn += [
        f'<text {_toned("mark", mark, badges)} x="{x(mark.x):.1f}%" y="{y(mark.y):.1f}%">'
        f"{escape(mark.glyph)}</text>"
        for mark in shapes.marks
        if math.isfinite(mark.x + mark.y)
    ]
    return f'<svg class="shapes" {_described(shapes)}>{"".join(drawn)}</svg>'


def graph_html(graph: Graph, badges: Badges) -> str:
    """It stretches to its box, and scrolls where it would otherwise have nodes that overlap."""
    if not graph.nodes:
        return ""
    xs, ys = [node.x for node in graph.nodes], [node.y for node in graph.nodes]
    x, y = Axis(min(xs), max(xs), 0, 100), Axis(min(ys), max(ys), 100, 0)
    places = np.stack([x(xs), y(ys)], axis=1)
    widths = np.array([_pixels(node.label) for node in graph.nodes])
    drawn = list(_edges(graph, places.tolist()))
    for node, (left, top), width in zip(graph.nodes, places, widths, strict=True):
        drawn.append(_at(left, top, _box(node.label, _toned("node", node, badges), width, 0, 0)))
    crowds: dict[Point, list[Mark]] = defaultdict(list)
    for mark in graph.marks:
        crowds[mark.x, mark.y].append(mark)
    for (across, up), crowd in crowds.items():
        drawn.append(_at(float(x(across)), float(y(up)), _counters(crowd, badges)))

    # Sizes change in large steps, so that the picture keeps still while its labels change.
    rows = max(Counter(xs).values()) * (2 if graph.marks else 1)
    height = max(220, (ROW_PIXELS + 6) * rows)
    side = 32 * math.ceil(max(widths.max(), 96 if graph.marks else 0) / 64)
    foot = ROW_PIXELS * (2 if graph.marks else 1)
    least = 2 * side + _least_width(places * (1, height) / 100, widths)
    return scrolling(
        f'<div class="graph" style="min-width:{least}px;padding:18px {side}px {foot}px">'
        f'<svg height="{height}" {_described(graph)}>{"".join(drawn)}</svg></div>'
    )


def _least_width(places: NDArray[np.float64], widths: NDArray[np.int64]) -> int:
    """The pixels at which no two nodes touch. A place is a share of the width, and a height."""
    places, widths = places[:500], widths[:500]
    across, down = np.abs(places[:, None] - places).transpose(2, 0, 1)
    level = (down < ROW_PIXELS - 4) & (across > 0)
    needed = ((widths[:, None] + widths) / 2 + 12)[level] / across[level]
    return min(WIDEST_GRAPH, 40 * math.ceil(needed.max(initial=0) / 40))


def _edges(graph: Graph, places: list[list[float]]) -> Iterator[str]:
    if is_bracket(graph):
        for edge in graph.edges:
            (x1, y1), (x2, y2) = places[edge.source], places[edge.target]
            middle = (x1 + x2) / 2
            yield stretched_path(np.array([x1, middle, middle, x2]), np.repeat([y1, y2], 2), "edge")
        return
    strongest = max((abs(edge.weight) for edge in graph.edges), default=0) or 1
    for edge in graph.edges:
        (x1, y1), (x2, y2) = places[edge.source], places[edge.target]
        yield (
            f'<line class="{"edge negative" if edge.weight < 0 else "edge"}" '
            f'stroke-width="{0.5 + 1.5 * abs(edge.weight) / strongest:.1f}" '
            f'x1="{x1:.1f}%" y1="{y1:.1f}%" x2="{x2:.1f}%" y2="{y2:.1f}%"/>'
        )


def _counters(crowd: list[Mark], badges: Badges) -> str:
    """The marks of one place, in rows under it."""
    width, boxes = max(_pixels(mark.glyph) for mark in crowd) - 6, []
    for order, mark in enumerate(crowd):
        row, column = divmod(order, MARKS_IN_ROW)
        in_row = min(MARKS_IN_ROW, len(crowd) - row * MARKS_IN_ROW)
        x, y = (width + 2) * (column - (in_row - 1) / 2), (ROW_PIXELS - 2) * (row + 1)
        boxes.append(_box(mark.glyph, _toned("mark", mark, badges), width, x, y))
    return "".join(boxes)


def _pixels(label: str) -> int:
    """The width of a box around a label. Its font has characters of one width."""
    return max(24, round(7.3 * cell_len(label)) + 16)


def _box(text: str, attributes: str, width: float, x: float, y: float) -> str:
    return (
        f'<g {attributes}><rect x="{x - width / 2:g}" y="{y - 12:g}" width="{width}" height="24" '
        f'rx="8"/><text x="{x:g}" y="{y:g}">{escape(text)}</text></g>'
    )


def _at(left: float, top: float, markup: str) -> str:
    return f'<svg x="{left:.1f}%" y="{top:.1f}%">{markup}</svg>'


def owner_of(thing: Mark | Node | Path, badges: Badges) -> Badge | None:
    """Whose colour a mark, a node or a path has. An alert has nobody's."""
    if thing.tone == "alert":
        return None
    return badge_of(thing, badges) if isinstance(thing, Node) else badges.seated(thing.seat)


def _toned(kind: str, thing: Mark | Node | Path, badges: Badges) -> str:
    """The class and the colour of a mark, a node or a path."""
    return f'class="{kind} {escape(thing.tone)}"{ink(owner_of(thing, badges))}'


def _described(part: Grid | Graph | Shapes) -> str:
    return f'role="img" aria-label="{escape(part.title)}"'
