"""Curves, estimates and matrices on matplotlib's axes."""

import math
import textwrap

import numpy as np
from matplotlib.axes import Axes
from matplotlib.colors import LinearSegmentedColormap
from matplotlib.ticker import MaxNLocator

from arena.scene import Matrix, Series
from arena.text import one_line, printable
from arena_tournaments.figures.plots import Estimates
from arena_tournaments.report.plots import MARKED_POINTS
from arena_tournaments.views.entrant_colours import SHAPES, Badge, Badges
from arena_tournaments.views.geometry import line_points
from arena_tournaments.views.numbers import cells, depths
from arena_tournaments.views.sweep_scene import NamedPlaces

CHARACTER = 0.068
"""The usual width of a character, in inches."""
ROW = 0.2
"""The height of a row of text, in inches."""
LONGEST_LABEL = 48
MARKERS = dict(zip(SHAPES, "os^Dv*P", strict=True))
SHADES = LinearSegmentedColormap.from_list("shades", ["#f5f9fd", "#85b2e1"])


def draw_series(axes: Axes, series: Series, badges: Badges, width: float) -> float:
    """Each curve has its entrant's shape too, so that it can be told apart in grey print."""
    owners = badges.of_lines([(line.label, line.seat) for line in series.lines])
    curves, handles = [line_points(line) for line in series.lines], []
    for place, ((x, y, low, high), badge) in enumerate(zip(curves, owners, strict=True)):
        # The shapes of different curves are staggered, so that none hides another.
        gap = 1 if len(x) <= MARKED_POINTS else len(x) // 6
        marked = slice(gap * place // len(curves), None, gap)
        colour, marker = badge.colour(), MARKERS[badge.shape]
        handles += axes.plot(x, y, color=colour, marker=marker, markevery=marked)
        if len(x) == 1:
            axes.vlines(x, low, high, color=colour)
        elif (low != high).any():
            axes.fill_between(x, low, high, color=colour, alpha=0.15, linewidth=0)
    if all((x % 1 == 0).all() for x, *_ in curves):
        axes.xaxis.set_major_locator(MaxNLocator("auto", integer=True, steps=[1, 2, 5, 10]))
    x_label, height = series.x_label, max(2, 0.55 * width)
    if isinstance(series, NamedPlaces):
        x_label, names = series.axis, list(map(_label, series.names))
        axes.set_xticks(range(1, len(names) + 1), names)
        height += _slant_if_crowded(axes, names, width - 0.7)
    axes.set(xlabel=wrapped(x_label, width - 0.7), ylabel=wrapped(series.y_label, height - 0.5))
    axes.grid()
    labels = [_label(line.label) for line in series.lines]
    if not any(labels):
        return height
    most_columns = max(1, int(width / (0.55 + CHARACTER * max(map(len, labels)))))
    rows = math.ceil(len(labels) / most_columns)
    columns = math.ceil(len(labels) / rows)
    axes.figure.legend(handles, labels, loc="outside lower center", ncols=columns)
    return height + ROW * rows


def draw_estimates(axes: Axes, estimates: Estimates, badges: Badges) -> float:
    for place, (label, value, low, high) in enumerate(estimates.rows):
        badge = badges.named(label) or Badge(place)
        axes.plot(value, place, color=badge.colour(), marker=MARKERS[badge.shape], markersize=5)
        if low is not None and high is not None:
            axes.plot([low, high], [place, place], color=badge.colour(), marker="|")
    count = len(estimates.rows)
    axes.set_yticks(range(count), [_label(label) for label, *_ in estimates.rows])
    axes.set(xlabel=printable(estimates.measure), ylim=(count - 0.4, -0.6))
    axes.tick_params(axis="y", length=0)
    axes.spines["left"].set_visible(False)
    axes.grid()
    return 0.7 + ROW * max(count, 3)


def draw_matrix(axes: Axes, matrix: Matrix, width: float) -> float:
    """The numbers stand in the cells if there is room. Otherwise a colour bar gives the scale."""
    rows, columns = list(map(_label, matrix.rows)), list(map(_label, matrix.columns))
    values = np.array(matrix.values, np.float64)
    texts = cells(values.ravel().tolist())
    room = width - 0.2 - CHARACTER * max(map(len, rows), default=0)
    row_height = min(0.3, max(room / max(len(columns), len(rows) / 2), 0.08))
    scale = min(1, room / len(columns) / (CHARACTER * (max(map(len, texts)) + 1)))
    if scale >= 0.6:
        axes.pcolormesh(depths(matrix.values), cmap=SHADES, vmin=0, vmax=1, edgecolors="white")
        for (row, column), text in zip(np.ndindex(values.shape), texts, strict=True):
            where = column + 0.5, row + 0.5
            axes.text(*where, text, size=9 * scale, ha="center", va="center", in_layout=False)
    else:
        axes.figure.colorbar(axes.pcolormesh(values, cmap="Blues"), ax=axes, aspect=30)
        row_height *= 0.85
    axes.set_xticks(np.arange(len(columns)) + 0.5, columns)
    axes.set_yticks(np.arange(len(rows)) + 0.5, rows)
    axes.tick_params(length=0, labelsize=min(8, 60 * row_height))
    axes.invert_yaxis()
    axes.spines[:].set_visible(False)
    return 0.3 + row_height * len(rows) + _slant_if_crowded(axes, columns, room)


def wrapped(text: str, inches: float) -> str:
    return textwrap.fill(printable(text), max(12, int(inches / CHARACTER)))


def _label(text: str) -> str:
    return one_line(str(text), LONGEST_LABEL)


def _slant_if_crowded(axes: Axes, labels: list[str], room: float) -> float:
    """Turn the labels of the x axis if they would touch. Gives the height that this takes."""
    longest = CHARACTER * max(map(len, labels), default=0)
    if (longest + CHARACTER) * len(labels) <= room:
        return 0
    angle = 45 if room / len(labels) > ROW else 90
    for label in axes.get_xticklabels():
        label.set(rotation=angle, ha="right", va="center_baseline", rotation_mode="anchor")
    return 0.7 * longest
