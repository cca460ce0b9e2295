"""A `Series` in cells: axes with round ticks, braille curves, and a legend."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from arena.scene import Series
from arena_tournaments.views.geometry import Axis, line_points, ticks
from arena_tui.render.canvas import Canvas, Span, clip, width_of
from arena_tui.render.theme import CellStyle, Theme


def draw_series(canvas: Canvas, series: Series, theme: Theme) -> None:
    owners = theme.badges.of_lines([(line.label, line.seat) for line in series.lines])
    curves = [(line_points(line), badge) for line, badge in zip(series.lines, owners, strict=True)]
    if not any(points.size for points, _ in curves):
        canvas.centre(canvas.width // 2, canvas.height // 2, "Nothing to plot yet", theme.faint)
        return
    keys = [
        (f"{badge.shape} {line.label}", theme.of(badge))
        for line, badge in zip(series.lines, owners, strict=True)
    ]
    # A match's seats are named above its scene, so a small plot of them needs no legend.
    known = canvas.height < 14 and all(line.label in theme.badges.seats for line in series.lines)
    bottom = canvas.height - 2 - (0 if known else _legend(canvas, keys, theme))
    every = np.concatenate([points for points, _ in curves], axis=1)
    x, y = _axes(canvas, every, bottom, series.x_label, theme)

    for points, badge in curves:
        if len(points[0]) and (points[2] < points[3]).any():
            ground = theme.shade(0.4, theme.of(badge).colour)
            columns = np.arange(x.cell(points[0].min()), x.cell(points[0].max()) + 1)
            tops, ends = (np.interp(columns, x(points[0]), y(points[n])).round() for n in (3, 2))
            for column, top, end in zip(columns.tolist(), tops, ends, strict=True):
                canvas.fill(column, int(top), 1, int(end - top) + 1, ground)
    for points, badge in reversed(curves):
        canvas.trace(x(points[0]), y(points[1]), theme.of(badge))
    for points, badge in curves:
        # The shape goes on the last point that no other shape has taken, and on all of a few.
        for across, up in points[:2].T[::-1][:40]:
            if canvas.is_free(x.cell(across), y.cell(up), 1):
                canvas.write(x.cell(across), y.cell(up), badge.shape, theme.of(badge))
                if len(points[0]) > min(8, canvas.width // 10):
                    break


def _axes(
    canvas: Canvas, points: NDArray[np.float64], bottom: int, x_label: str, theme: Theme
) -> tuple[Axis, Axis]:
    """Draw the axes under and beside the rows above `bottom`, and give their scales."""
    y = Axis(float(points[1:].min()), float(points[1:].max()), bottom - 1, 0)
    levels = ticks(y.low, y.high, max(3, bottom // 2))
    left = max([3, *map(len, levels.values())]) + 1
    x = Axis(float(points[0].min()), float(points[0].max()), left, canvas.width - 1)
    for row in range(bottom):
        canvas.write(left - 1, row, "│", theme.rule)
    for level, text in levels.items():
        canvas.right(left - 1, y.cell(level), text.rjust(left - 1), theme.faint)
        canvas.write(left - 1, y.cell(level), "┤", theme.rule)
    canvas.write(left - 1, bottom, "└" + "─" * canvas.width, theme.rule)
    whole = bool((points[0] % 1 == 0).all())
    for place, text in ticks(x.low, x.high, max(3, canvas.width // 10), whole).items():
        canvas.write(x.cell(place), bottom, "┬", theme.rule)
        canvas.centre(x.cell(place), bottom + 1, text, theme.faint)
    if x_label:
        canvas.right(canvas.width - 1, bottom, f" {clip(x_label, canvas.width // 2)} ", theme.faint)
    return x, y


def _legend(canvas: Canvas, keys: Sequence[Span], theme: Theme) -> int:
    """Draw the legend at the foot, and give the rows that it took."""
    rows = flow(keys, canvas.width, max(1, canvas.height // 4), theme.faint)
    for place, row in enumerate(rows):
        canvas.spans(0, canvas.height - len(rows) + place, row)
    return len(rows)


def wrap(items: Sequence[Span], width: int) -> list[list[Span]]:
    """Put items into rows of this width."""
    rows: list[list[Span]] = [[]]
    used = 0
    for text, style in items:
        if used and used + width_of(text) > width:
            rows.append([])
            used = 0
        rows[-1].append((text + "  ", style))
        used += width_of(text) + 2
    return rows


def flow(items: Sequence[Span], width: int, most: int, faint: CellStyle) -> list[list[Span]]:
    """Put items into at most `most` rows. If they do not fit, shorten and then count them."""
    for room in (width, 24, 16, 11, 8, 6):
        rows = wrap([(clip(text, min(room, width)), style) for text, style in items], width)
        if len(rows) <= most:
            return rows
    rows = rows[:most]
    rows[-1][-1] = (f"+{len(items) - sum(map(len, rows)) + 1} more", faint)
    return rows
