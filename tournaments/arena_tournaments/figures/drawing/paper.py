"""A plot as a matplotlib figure in the style of a paper."""

import io
from contextlib import AbstractContextManager
from typing import Any

import matplotlib.style
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import get_font_names

from arena.errors import InputError
from arena.scene import Graph, Grid, Matrix, Series, Shapes
from arena_tournaments.figures.drawing import charts, diagrams
from arena_tournaments.figures.plots import Estimates, Plot
from arena_tournaments.views.entrant_colours import Badges

STYLE: dict[Any, Any] = {
    "axes.axisbelow": True,
    "axes.formatter.limits": (-5, 9),
    "axes.formatter.useoffset": False,
    "axes.linewidth": 0.6,
    "axes.spines.right": False,
    "axes.spines.top": False,
    "font.size": 9,
    "grid.color": "#e6e9ee",
    "grid.linewidth": 0.6,
    "legend.columnspacing": 1.2,
    "legend.fontsize": 8,
    "legend.frameon": False,
    "lines.linewidth": 1.3,
    "lines.markersize": 4,
    "pdf.fonttype": 42,  # publishers refuse the default, Type 3
    "savefig.dpi": 300,
    "svg.fonttype": "none",
    "svg.hashsalt": "arena",
    "text.parse_math": False,
    "xtick.labelsize": 8,
    "ytick.labelsize": 8,
}
WIDER_FONTS = {"Arial Unicode MS", "Microsoft YaHei", "Noto Sans CJK JP", "Noto Sans CJK SC"}
"""Those of these that are installed draw the characters that matplotlib's own font lacks."""
NOTEBOOK_DPI = 200


class PaperFigure(Figure):
    """It keeps its style whenever it is saved, and a notebook shows it without pyplot."""

    def savefig(self, *given: Any, **options: Any) -> None:
        with _style():
            super().savefig(*given, **options)

    def _repr_png_(self) -> tuple[bytes, dict[str, int]]:
        image = io.BytesIO()
        self.savefig(image, format="png", dpi=NOTEBOOK_DPI)
        return image.getvalue(), {"width": round(110 * self.get_figwidth())}


def draw(plot: Plot, badges: Badges, title: str, width: float, height: float | None) -> PaperFigure:
    """Sizes are in inches. With no `height`, the plot takes what it needs."""
    with _style():
        figure = PaperFigure(layout="constrained")
        try:
            needed = _draw_on(figure.add_subplot(), plot, badges, width)
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            raise InputError(f"the plot {plot.title!r} is malformed: {error}") from None
        if title:
            text = figure.suptitle(charts.wrapped(title, 0.95 * width), size=9).get_text()
            needed += charts.ROW * len(text.splitlines())
        if isinstance(plot, Grid | Graph | Shapes) and plot.legend:
            text = figure.supxlabel(charts.wrapped(plot.legend, width), size=8).get_text()
            needed += charts.ROW * len(text.splitlines())
    figure.set_size_inches(width, height or needed)
    return figure


def _draw_on(axes: Axes, plot: Plot, badges: Badges, width: float) -> float:
    """Gives the height that the plot needs."""
    if isinstance(plot, Grid | Graph | Shapes):
        axes.set_axis_off()
    match plot:
        case Series():
            return charts.draw_series(axes, plot, badges, width)
        case Estimates():
            return charts.draw_estimates(axes, plot, badges)
        case Matrix():
            return charts.draw_matrix(axes, plot, width)
        case Grid():
            return diagrams.draw_grid(axes, plot, badges, width)
        case Graph():
            return diagrams.draw_graph(axes, plot, badges, width)
        case Shapes():
            return diagrams.draw_shapes(axes, plot, badges, width)


def _style() -> AbstractContextManager[None]:
    fonts = ["DejaVu Sans", *sorted(WIDER_FONTS.intersection(get_font_names())), "sans-serif"]
    return matplotlib.style.context(["default", STYLE | {"font.family": fonts}])
