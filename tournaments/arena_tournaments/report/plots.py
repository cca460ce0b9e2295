"""A `Series` as SVG.

Places are percentages of the plot's area, so the plot fits any screen and its text keeps its size.
"""

import numpy as np
from numpy.typing import NDArray

from arena.scene import Series
from arena.text import one_line
from arena_tournaments.report.markup import escape, ink, labelled
from arena_tournaments.views.entrant_colours import Badge, Badges
from arena_tournaments.views.geometry import Axis, line_points, ticks

MOST_POINTS = 300
"""A longer curve keeps only its highest and lowest point in each short stretch."""
MARKED_POINTS = 12
"""A curve with up to this many points has its entrant's shape on each, and else on the last."""


def series_html(series: Series, badges: Badges) -> str:
    """The curves with their axes, and a key under them."""
    owners = badges.of_lines([(line.label, line.seat) for line in series.lines])
    curves = [_thinned(line_points(line)) for line in series.lines]
    if not any(points.size for points in curves):
        return '<div class="plot empty">Nothing to plot yet</div>'
    every = np.concatenate(curves, axis=1)
    x = Axis(float(every[0].min()), float(every[0].max()), 0, 100)
    y = Axis(float(every[1:].min()), float(every[1:].max()), 97, 3)
    drawn = [
        _curve(points, badge, x, y)
        for points, badge in zip(curves, owners, strict=True)
        if points.size
    ]
    key = "".join(
        f"<li>{labelled(one_line(line.label, 40), badge)}</li>"
        for line, badge in zip(series.lines, owners, strict=True)
    )
    axes = _axes(series, x, y, whole=bool((every[0] % 1 == 0).all()))
    return (
        f'<div class="plot"><svg role="img" aria-label="{escape(series.title)}">'
        f'{axes}{"".join(reversed(drawn))}</svg></div><ul class="key">{key}</ul>'
    )


def stretched_path(x: NDArray[np.float64], y: NDArray[np.float64], kind: str) -> str:
    """Straight lines through places that are given in percent. `kind` is the path's class."""
    places = np.rint(10 * np.stack([x, y], axis=1).clip(-1e4, 1e4)).astype(int)
    steps = np.diff(places, axis=0, prepend=0).ravel().tolist()
    return (
        '<svg viewBox="0 0 1000 1000" preserveAspectRatio="none">'
        f'<path class="{kind}" d="m{" ".join(map(str, steps))}"/></svg>'
    )


def _thinned(points: NDArray[np.float64]) -> NDArray[np.float64]:
    count = points.shape[1]
    if count <= MOST_POINTS:
        return points
    length = -(-2 * count // MOST_POINTS)
    stretches = np.pad(points[1], (0, -count % length), "edge").reshape(-1, length)
    starts = np.arange(0, count, length)
    kept = [0, count - 1], starts + stretches.argmin(axis=1), starts + stretches.argmax(axis=1)
    return points[:, np.unique(np.concatenate(kept))]


def _axes(series: Series, x: Axis, y: Axis, whole: bool) -> str:
    drawn = []
    for level, text in ticks(y.low, y.high, 5).items():
        place = f"{y(level):.1f}%"
        drawn.append(f'<line class="rule" x2="100%" y1="{place}" y2="{place}"/>')
        drawn.append(f'<text class="level" x="-8" y="{place}">{text}</text>')
    for level, text in ticks(x.low, x.high, 6, whole).items():
        drawn.append(f'<text class="tick" x="{x(level):.1f}%" y="100%" dy="12">{text}</text>')
    if series.x_label:
        drawn.append(f'<text class="tick" x="50%" y="100%" dy="28">{escape(series.x_label)}</text>')
    return "".join(drawn)


def _curve(points: NDArray[np.float64], badge: Badge, x: Axis, y: Axis) -> str:
    across, (up, low, high) = x(points[0]), y(points[1:])
    drawn = []
    if (low != high).any():
        drawn.append(stretched_path(np.r_[across, across[::-1]], np.r_[low, high[::-1]], "band"))
    drawn.append(stretched_path(across, up, "curve"))
    first = 0 if len(across) <= MARKED_POINTS else -1
    drawn += [
        f'<text class="shape" x="{left:.1f}%" y="{top:.1f}%">{badge.shape}</text>'
        for left, top in zip(across[first:], up[first:], strict=True)
    ]
    return f"<g{ink(badge)}>{''.join(drawn)}</g>"
