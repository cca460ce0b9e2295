"""Grids, graphs and shapes on matplotlib's axes."""

from collections import Counter, defaultdict
from typing import Any

import numpy as np
from matplotlib.axes import Axes

from arena.scene import Graph, Grid, Mark, Node, Path, Point, Shapes
from arena.text import printable
from arena_tournaments.figures.drawing.charts import CHARACTER, SHADES
from arena_tournaments.report.diagrams import MARKS_IN_ROW, MOST_CELLS, owner_of
from arena_tournaments.views.bracket import is_bracket
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.geometry import around_marks
from arena_tournaments.views.numbers import depths

TONES = {"normal": "#1c2330", "faint": "#8b93a1", "alert": "#c81e3a"}
CENTRED: dict[str, Any] = {"ha": "center", "va": "center"}


def draw_grid(axes: Axes, grid: Grid, badges: Badges, width: float) -> float:
    grid = around_marks(grid, MOST_CELLS, MOST_CELLS)
    side = min(0.5, (width - 0.2) / max(grid.width, grid.height))
    shades = np.zeros((grid.height, grid.width)) if grid.shades is None else depths(grid.shades)
    edges = [np.arange(count + 1) - 0.5 for count in (grid.width, grid.height)]
    axes.pcolormesh(*edges, shades, cmap=SHADES, vmin=0, vmax=1, ec="#c9ced6", lw=min(0.3, side))
    for (x, y), mark in {(round(each.x), round(each.y)): each for each in grid.marks}.items():
        if 0 <= x < grid.width and 0 <= y < grid.height:
            axes.text(x, y, printable(mark.glyph), size=40 * side, **_glyph_style(mark, badges))
    axes.set(aspect="equal", ylim=(grid.height - 0.5, -0.5))
    return side * grid.height + 0.2


def draw_graph(axes: Axes, graph: Graph, badges: Badges, width: float) -> float:
    strongest, bracket = (
        max((abs(e.weight) for e in graph.edges), default=0) or 1,
        is_bracket(graph),
    )
    for edge in graph.edges:
        a, b = graph.nodes[edge.source], graph.nodes[edge.target]
        middle = (a.x + b.x) / 2
        x, y = (
            ([a.x, middle, middle, b.x], [a.y, a.y, b.y, b.y])
            if bracket
            else ([a.x, b.x], [a.y, b.y])
        )
        tone, dashes = ("alert", "--") if edge.weight < 0 else ("faint", "-")
        axes.plot(x, y, dashes, color=TONES[tone], lw=0.3 + abs(edge.weight) / strongest)
    columns = Counter(node.x for node in graph.nodes)
    longest = max((len(node.label) for node in graph.nodes), default=0)
    size = 8.0
    if bracket:
        size = min(size, size * width / len(columns) / (CHARACTER * (longest + 2)))
    for node in graph.nodes:
        colour = _colour(node, badges)
        box = {"boxstyle": "round", "fc": "white", "ec": colour, "lw": 0.8}
        axes.plot(node.x, node.y)  # text alone does not widen the axes
        axes.text(node.x, node.y, printable(node.label), c=colour, size=size, bbox=box, **CENTRED)
    crowds: dict[Point, list[Mark]] = defaultdict(list)
    for mark in graph.marks:
        crowds[mark.x, mark.y].append(mark)
    for place, crowd in crowds.items():
        for order, mark in enumerate(crowd):
            row, column = divmod(order, MARKS_IN_ROW)
            in_row = min(MARKS_IN_ROW, len(crowd) - row * MARKS_IN_ROW)
            offset = 16 * (column - (in_row - 1) / 2), -15 - 11 * row
            style: dict[str, Any] = _glyph_style(mark, badges) | {"size": 8}
            axes.annotate(printable(mark.glyph), place, offset, textcoords="offset points", **style)
    axes.margins(0.1, 0.08)
    axes.autoscale_view()  # the layout measures the labels, and needs the limits first
    return max(0.5 * width, 0.25 * max(columns.values(), default=0))


def draw_shapes(axes: Axes, shapes: Shapes, badges: Badges, width: float) -> float:
    for path in shapes.paths:
        points, colour = np.reshape(path.points, (-1, 2)), _colour(path, badges)
        axes.plot(*points.T, color=colour)
        if len(points) > 2 and (points[0] == points[-1]).all():
            axes.fill(*points.T, color=colour, alpha=0.35)
    for mark in shapes.marks:
        axes.annotate(printable(mark.glyph), (mark.x, mark.y), **_glyph_style(mark, badges))
    axes.set(xlim=shapes.x_range, ylim=shapes.y_range)
    return width / 2


def _glyph_style(mark: Mark, badges: Badges) -> dict[str, Any]:
    return {"color": _colour(mark, badges), "weight": "bold", **CENTRED}


def _colour(thing: Mark | Node | Path, badges: Badges) -> str:
    badge = owner_of(thing, badges)
    return badge.colour() if badge else TONES[thing.tone]
