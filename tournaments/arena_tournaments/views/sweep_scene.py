"""The plots and the table of a sweep."""

from collections.abc import Sequence
from typing import Any, NamedTuple

from arena.scene import Line, Matrix, Scene, Series, Table
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.settings.sweep_axes import caption, spell
from arena_tournaments.views.numbers import MOST_LINES, cut_title
from arena_tournaments.views.standings_table import standings_columns

MOST_PANELS = 6


class NamedPlaces(Series, tag="Series"):
    """Curves over values that are not numbers. They stand at 1, 2, 3, as the `x_label` lists.

    A figure has room to write the names on the axis itself.
    """

    axis: str = ""
    names: Sequence[str] = ()


class _Point(NamedTuple):
    values: dict[str, Any]
    ranking: Ranking
    scores_are: str

    @property
    def measure_name(self) -> str:
        return self.ranking.measure[0] if self.ranking.measure else self.scores_are

    def measure(self, line: Standing) -> tuple[float, float | None, float | None]:
        """What is plotted for an entrant, with its interval if it has one."""
        if self.ranking.measure:
            return self.ranking.measure[1][line.entrant], None, None
        return line.score, line.low, line.high


def draw_sweep(ranked: Sequence[tuple[dict[str, Any], Ranking]], metric: str = "score") -> Scene:
    """Plots along the key that has the most values, then a table of every point.

    `metric` names what the rankings hold as their scores.
    """
    points = [_Point(*each, metric) for each in ranked]
    labels = _distinct([line.entrant for point in points for line in point.ranking.standings])
    if not labels:
        return []
    axes = {name: _distinct([point.values[name] for point in points]) for name in points[0].values}
    across = max(axes, key=lambda name: len(axes[name]))
    panels: dict[tuple[str, ...], list[_Point]] = {}
    for point in points:
        others = (spell(value) for name, value in point.values.items() if name != across)
        panels.setdefault(tuple(others), []).append(point)
    if len(panels) <= MOST_PANELS:
        plots: Scene = [_plot(across, axes[across], own) for own in panels.values()]
    else:
        plots = [
            _map(label, across, axes[across], [*panels.values()]) for label in labels[:MOST_PANELS]
        ]
    return [*plots, _table(points)]


def _plot(across: str, values: list[Any], points: Sequence[_Point]) -> Series:
    rest = caption({name: value for name, value in points[0].values.items() if name != across})
    numeric = all(type(value) in (int, float) for value in values)
    curves: dict[str, list[Any]] = {}
    for point in points:
        x = point.values[across] if numeric else values.index(point.values[across]) + 1
        for line in point.ranking.standings:
            curves.setdefault(line.entrant, []).append((x, *point.measure(line)))
    lines = []
    for label in sorted(curves, key=lambda label: -max(each[1] for each in curves[label])):
        x, y, low, high = map(list, zip(*sorted(curves[label]), strict=True))
        curve = Line(label, x, y)
        if any(end is not None for end in low):  # the band closes at a point with no interval
            curve.low, curve.high = (
                [level if end is None else end for level, end in zip(y, ends, strict=True)]
                for ends in (low, high)
            )
        lines.append(curve)
    key = ", ".join(f"{place} {spell(value)}" for place, value in enumerate(values, 1))
    title = cut_title(f"By {across}, at {rest}" if rest else f"By {across}", len(lines))
    shown = sorted(lines[:MOST_LINES], key=lambda line: line.label)
    if numeric:
        return Series(title, shown, across, points[0].measure_name)
    names = list(map(spell, values))
    return NamedPlaces(title, shown, f"{across}: {key}", points[0].measure_name, across, names)


def _map(label: str, across: str, values: list[Any], panels: Sequence[Sequence[_Point]]) -> Matrix:
    def cell(point: _Point) -> float:
        own = (point.measure(line)[0] for line in point.ranking.standings if line.entrant == label)
        return next(own, float("nan"))

    firsts = [points[0] for points in panels]
    down = [name for name in firsts[0].values if name != across]
    title = f"{label}: {firsts[0].measure_name} by {', '.join(down)} (down) and {across} (across)"
    rows = [", ".join(spell(point.values[name]) for name in down) for point in firsts]
    cells = [list(map(cell, points)) for points in panels]
    return Matrix(title, rows, list(map(spell, values)), cells)


def _table(points: Sequence[_Point]) -> Table:
    lines = [(point, line) for point in points for line in point.ranking.standings]
    columns = standings_columns([line for _, line in lines])
    del columns["matches"], columns["wins"]
    columns["#"] = [cell.rstrip() for cell in columns["#"]]
    if points[0].ranking.measure:
        columns[points[0].measure_name] = [f"{point.measure(line)[0]:.1f}" for point, line in lines]
    if any(point.ranking.outcomes for point in points):
        columns["verdict"] = [point.ranking.outcomes.get(line.entrant, "") for point, line in lines]
    rows = [
        [*map(spell, point.values.values()), *cells]
        for (point, _), *cells in zip(lines, *columns.values(), strict=True)
    ]
    title = "Standings at each point (~: not separated from the next)"
    return Table(title, [*points[0].values, *columns], rows)


def _distinct(values: Sequence[Any]) -> list[Any]:
    return list({spell(value): value for value in values}.values())
