"""Neutral pictures. An arena builds them, and the app and the report draw them.

Whatever has a `seat` takes that entrant's colour. Colour never stands alone, so give it a glyph
or a label too. All text is shown as it is, never as markup.
"""

from collections.abc import Sequence
from typing import Literal

from msgspec import Struct

from arena.text import counted as counted  # for titles such as "1 step" and "2 steps"

Point = tuple[float, float]


class Mark(Struct):
    """One or two characters at a place."""

    x: float
    y: float
    glyph: str
    seat: int | None = None
    tone: Literal["normal", "faint", "alert"] = "normal"


class Grid(Struct, tag=True):
    """Cells, with (0, 0) at the top left. A later mark covers an earlier one."""

    title: str
    width: int
    height: int
    marks: Sequence[Mark] = ()
    shades: Sequence[Sequence[float]] | None = None
    """A number per cell, row by row, drawn as its background."""
    legend: str = ""


class Node(Struct):
    """A point of a graph."""

    x: float
    y: float
    label: str
    seat: int | None = None
    tone: Literal["normal", "faint", "alert"] = "normal"


class Edge(Struct):
    """A link between two nodes, by their places in the list. Its weight may be negative."""

    source: int
    target: int
    weight: float = 1.0


class Graph(Struct, tag=True):
    """Nodes and edges, scaled to fit, with y upwards. Marks are drawn beside their places."""

    title: str
    nodes: Sequence[Node]
    edges: Sequence[Edge]
    marks: Sequence[Mark] = ()
    legend: str = ""


class Path(Struct):
    """Straight lines through points."""

    points: Sequence[Point]
    seat: int | None = None
    tone: Literal["normal", "faint", "alert"] = "normal"


class Shapes(Struct, tag=True):
    """A drawing within fixed bounds, with y upwards."""

    title: str
    x_range: Point
    y_range: Point
    paths: Sequence[Path]
    marks: Sequence[Mark] = ()
    legend: str = ""


class Line(Struct):
    """One curve, with an optional band from `low` to `high`."""

    label: str
    x: Sequence[float]
    y: Sequence[float]
    seat: int | None = None
    low: Sequence[float] | None = None
    high: Sequence[float] | None = None


class Series(Struct, tag=True):
    """Curves on common axes."""

    title: str
    lines: Sequence[Line]
    x_label: str = ""
    y_label: str = ""


class Matrix(Struct, tag=True):
    """Shaded numbers. NaN is an empty cell."""

    title: str
    rows: Sequence[str]
    columns: Sequence[str]
    values: Sequence[Sequence[float]]


class Table(Struct, tag=True):
    """Text and numbers in columns."""

    title: str
    columns: Sequence[str]
    rows: Sequence[Sequence[str | float]]
    seats: Sequence[int | None] = ()
    """Whose each row is."""


Part = Grid | Graph | Shapes | Series | Matrix | Table
Scene = list[Part]
"""The most important part comes first: a small screen may have room for no other."""
