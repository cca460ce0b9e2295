"""The pictures of a scene as SVG, drawn by matplotlib."""

import io
import warnings
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any

from arena.scene import Graph, Grid, Mark, Series, Shapes
from arena.text import one_line, printable
from arena_tournaments.views.entrant_colours import SHAPES, Badges

if TYPE_CHECKING:
    from matplotlib.axes import Axes

_MARKERS = dict(zip(SHAPES, "os^Dv*P", strict=True))
_TONES = {"normal": "#1c2330", "faint": "#8b93a1", "alert": "#c4314b"}
_STYLE: dict[Any, Any] = {
    "axes.edgecolor": "#8b93a1",
    "axes.formatter.limits": (-5, 9),
    "axes.formatter.useoffset": False,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e9ee",
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "text.parse_math": False,
}


def svg(part: Grid | Graph | Shapes | Series, badges: Badges) -> str:
    """An element that can stand inside an HTML page."""
    import matplotlib.style
    from matplotlib.figure import Figure

    text = io.StringIO()
    with matplotlib.style.context(["default", _STYLE]), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")  # the browser's fonts draw the text
        axes = Figure(figsize=(6.4, 3.8), layout="constrained").add_subplot()
        if isinstance(part, Series):
            _series(axes, part, badges)
        else:
            axes.set_axis_off()
            if isinstance(part, Grid):
                _grid(axes, part)
            elif isinstance(part, Graph):
                _graph(axes, part, badges)
            else:
                _shapes(axes, part, badges)
            _marks(axes, part.marks, badges, beside=isinstance(part, Graph))
        blank = dict.fromkeys(["Creator", "Date", "Format", "Type"])
        axes.figure.figure.savefig(text, format="svg", metadata=blank)
    return "<svg" + text.getvalue().partition("<svg")[2]


def _colour(badges: Badges, seat: int | None, tone: str) -> str:
    badge = badges.seated(seat)
    return badge.colour() if badge and tone != "alert" else _TONES[tone]


def _series(axes: "Axes", series: Series, badges: Badges) -> None:
    from matplotlib.ticker import MaxNLocator

    handles = []
    owners = badges.of_lines([(line.label, line.seat) for line in series.lines])
    for line, badge in zip(series.lines, owners, strict=True):
        handles += axes.plot(
            line.x,
            line.y,
            color=badge.colour(),
            marker=_MARKERS[badge.shape],
            markersize=4.5,
            markevery=1 if len(line.x) <= 16 else len(line.x) // 8,
        )
        if line.low is not None and line.high is not None:
            axes.fill_between(line.x, line.low, line.high, color=badge.colour(), alpha=0.15, lw=0)
    if all(x % 1 == 0 for line in series.lines for x in line.x):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    axes.set(xlabel=printable(series.x_label), ylabel=printable(series.y_label))
    axes.grid()
    if handles:
        labels = [one_line(line.label, 32) for line in series.lines]
        columns = max(1, min(5, 80 // (8 + max(map(len, labels)))))
        figure = axes.figure.figure
        figure.legend(handles, labels, loc="outside lower center", ncols=columns, frameon=False)
        figure.set_figheight(3.4 + 0.2 * -(-len(labels) // columns))


def _grid(axes: "Axes", grid: Grid) -> None:
    shades = [[0.0] * grid.width] * grid.height if grid.shades is None else grid.shades
    axes.pcolormesh(
        range(grid.width), range(grid.height), shades, cmap="Blues", alpha=0.5, ec="#c9ced6", lw=0.4
    )
    axes.set(xlim=(-0.5, grid.width - 0.5), ylim=(grid.height - 0.5, -0.5), aspect="equal")


def _graph(axes: "Axes", graph: Graph, badges: Badges) -> None:
    strongest = max((abs(edge.weight) for edge in graph.edges), default=0) or 1
    for edge in graph.edges:
        a, b = graph.nodes[edge.source], graph.nodes[edge.target]
        tone, dashes = ("alert", "--") if edge.weight < 0 else ("faint", "-")
        width = 0.4 + 1.4 * abs(edge.weight) / strongest
        axes.plot([a.x, b.x], [a.y, b.y], dashes, color=_TONES[tone], lw=width)
    for node in graph.nodes:
        colour = _colour(badges, node.seat, node.tone)
        box = {"boxstyle": "round", "fc": "white", "ec": colour}
        axes.plot(node.x, node.y)
        axes.text(
            node.x, node.y, printable(node.label), c=colour, bbox=box, ha="center", va="center"
        )
    axes.margins(0.1)


def _shapes(axes: "Axes", shapes: Shapes, badges: Badges) -> None:
    for path in shapes.paths:
        axes.plot(*zip(*path.points, strict=True), color=_colour(badges, path.seat, path.tone))
    axes.set(xlim=shapes.x_range, ylim=shapes.y_range)


def _marks(axes: "Axes", marks: Sequence[Mark], badges: Badges, beside: bool) -> None:
    places: dict[tuple[float, float], list[Mark]] = {}
    for mark in marks:
        places.setdefault((mark.x, mark.y), []).append(mark)
    for place, crowd in places.items():
        for order, mark in enumerate(crowd if beside else crowd[-1:]):
            axes.annotate(
                printable(mark.glyph),
                place,
                (18 * (order - (len(crowd) - 1) / 2), -16) if beside else (0, 0),
                textcoords="offset points",
                color=_colour(badges, mark.seat, mark.tone),
                weight="bold",
                ha="center",
                va="center",
            )
