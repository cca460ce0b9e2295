"""The tables and plots of sweeps, evolutions and comparisons, alike in every viewer."""

from collections.abc import Sequence
from typing import Any

from arena.scene import Line, Matrix, Scene, Series, Table
from arena.text import counted
from arena_tournaments.analysis import Comparison, PointResults, Population
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.settings.sweep_axes import caption, spell
from arena_tournaments.views.numbers import digits_for, figure, margin, marked_rank

MOST_LINES = 12
MOST_PANELS = 6


def draw(
    points: Sequence[PointResults], population: Population, comparison: Comparison | None
) -> Scene:
    """The scene of a tournament, finished or not. A plain one has none."""
    return [*_draw_sweep(points), *_draw_population(population), *_draw_comparison(comparison)]


def _draw_population(population: Population) -> Scene:
    if not population:
        return []
    first, last = population[0], population[-1]
    order = sorted(last, key=lambda label: -last[label])
    peak = {label: max(shares[label] for shares in population) for label in order}
    shown = sorted(order, key=lambda label: -peak[label])[:MOST_LINES]
    lines = [
        Line(label, list(range(len(population))), [100 * shares[label] for shares in population])
        for label in order
        if label in shown
    ]
    return [
        Series("The population" + _cut(len(order)), lines, "generation", "share, %"),
        Table(
            f"Shares after {counted(len(population) - 1, 'generation')}",
            ["entrant", "start", "peak", "end"],
            [[name, *(f"{each[name]:.1%}" for each in (first, peak, last))] for name in order],
        ),
    ]


def _draw_comparison(comparison: Comparison | None) -> Scene:
    if comparison is None:
        return []
    looks = [each for each in comparison.looks if each.low is not None]
    verdict = Table("Comparison", ["verdict"], [[sentence] for sentence in tell(comparison)])
    if len(looks) < 2:
        return [verdict]
    line = Line(
        f"{comparison.a} less {comparison.b}",
        [each.seeds for each in looks],
        [each.difference for each in looks],
        low=[each.low or 0.0 for each in looks],
        high=[each.high or 0.0 for each in looks],
    )
    return [verdict, Series("The difference at each look", [line], "seeds", "score")]


def tell(comparison: Comparison) -> list[str]:
    """The verdict, and the figures behind it."""
    a, b, low, high = comparison.a, comparison.b, comparison.low, comparison.high
    seeds = f"after {counted(comparison.seeds, 'seed')}"
    verdict = {
        "better": f"{comparison.better} is better than {b if comparison.better == a else a}",
        "level": f"{a} and {b} are level within ±{figure(comparison.margin)}",
        "undecided": f"Neither {a} nor {b} is clearly better",
    }[comparison.verdict]
    digits = digits_for([comparison.difference, low or 0, high or 0])
    interval = "too few seeds for an interval"
    if low is not None and high is not None:
        interval = f"95% interval {figure(low, digits)} to {figure(high, digits)}"
    difference = f"{a} less {b}: {figure(comparison.difference, digits)} ({interval})"
    return [f"{verdict}, {seeds}.", difference]


def _draw_sweep(points: Sequence[PointResults]) -> Scene:
    """A plot of the scores, or of an evolution's last shares, then a table of every point."""
    if not any(point.standings for point in points):
        return []
    axes = {name: _distinct([point.values[name] for point in points]) for name in points[0].values}
    across = max(axes, key=lambda name: len(axes[name]))
    panels: dict[tuple[str, ...], list[PointResults]] = {}
    for point in points:
        others = (spell(value) for name, value in point.values.items() if name != across)
        panels.setdefault(tuple(others), []).append(point)
    if len(panels) <= MOST_PANELS:
        plots: Scene = [_plot(across, axes[across], own) for own in panels.values()]
    else:
        labels = _distinct([line.entrant for point in points for line in point.standings])
        plots = [
            _map(label, across, axes[across], [*panels.values()]) for label in labels[:MOST_PANELS]
        ]
    return [*plots, _table(points)]


def _measure(point: PointResults, line: Standing) -> tuple[float, float | None, float | None]:
    if point.population:
        return 100 * point.population[-1][line.entrant], None, None
    return line.score, line.low, line.high


def _name(points: Sequence[PointResults]) -> str:
    return "last share, %" if points[0].population else "score"


def _plot(across: str, values: list[Any], points: Sequence[PointResults]) -> Series:
    rest = caption({name: value for name, value in points[0].values.items() if name != across})
    numeric = all(type(value) in (int, float) for value in values)
    curves: dict[str, list[Any]] = {}
    for point in points:
        x = point.values[across] if numeric else values.index(point.values[across]) + 1
        for line in point.standings:
            curves.setdefault(line.entrant, []).append((x, *_measure(point, line)))
    lines = []
    for label in sorted(curves, key=lambda label: -max(each[1] for each in curves[label])):
        x, y, low, high = map(list, zip(*sorted(curves[label]), strict=True))
        band = None not in low
        lines.append(Line(label, x, y, None, low if band else None, high if band else None))
    key = ", ".join(f"{place} {spell(value)}" for place, value in enumerate(values, 1))
    title = f"By {across}{f', at {rest}' * bool(rest)}{_cut(len(lines))}"
    shown = sorted(lines[:MOST_LINES], key=lambda line: line.label)
    return Series(title, shown, across if numeric else f"{across}: {key}", _name(points))


def _map(
    label: str, across: str, values: list[Any], panels: Sequence[Sequence[PointResults]]
) -> Matrix:
    def cell(point: PointResults) -> float:
        own = (_measure(point, line)[0] for line in point.standings if line.entrant == label)
        return next(own, float("nan"))

    firsts = [points[0] for points in panels]
    down = [name for name in firsts[0].values if name != across]
    title = f"{label}: {_name(firsts)} by {', '.join(down)} (down) and {across} (across)"
    rows = [", ".join(spell(point.values[name]) for name in down) for point in firsts]
    cells = [list(map(cell, points)) for points in panels]
    return Matrix(title, rows, list(map(spell, values)), cells)


def _table(points: Sequence[PointResults]) -> Table:
    digits = digits_for([line.score for point in points for line in point.standings])
    evolved, compared = bool(points[0].population), any(point.comparison for point in points)
    faulted = any(line.faults for point in points for line in point.standings)
    rows = []
    for point in points:
        for line in point.standings:
            row = [*map(spell, point.values.values()), marked_rank(line).rstrip()]
            row += [line.entrant, figure(line.score, digits), margin(line, digits)]
            row += [f"{_measure(point, line)[0]:.1f}%"] * evolved
            row += [_standing_in(point.comparison, line.entrant)] * compared
            row += [f"{sum(line.faults.values()):,}"] * faulted
            rows.append(row)
    columns = [*points[0].values, "#", "entrant", "score", "95%"]
    columns += ["last share"] * evolved + ["verdict"] * compared + ["faults"] * faulted
    return Table("Standings at each point (~: not separated from the next)", columns, rows)


def _standing_in(comparison: Comparison | None, label: str) -> str:
    if comparison is None:
        return ""
    return "worse" if comparison.better not in (None, label) else comparison.verdict


def _distinct(values: Sequence[Any]) -> list[Any]:
    return list({spell(value): value for value in values}.values())


def _cut(count: int) -> str:
    return f" ({MOST_LINES} of {count} entrants)" * (count > MOST_LINES)
