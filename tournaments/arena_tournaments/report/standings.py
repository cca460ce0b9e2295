"""The standings as a table with interval bars, and the pictures that go with them."""

from collections.abc import Callable, Sequence

from arena.scene import Matrix, Scene
from arena_tournaments.feed import State
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.report.markup import Html, escape, ink, labelled, table_html
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import digits_for, extent, figure, interval, leading
from arena_tournaments.views.standings_table import (
    NOT_SEPARATED,
    PROVISIONAL,
    TEXT_COLUMNS,
    provisional_columns,
    standings_columns,
)

MOST_PAIRED = 60
MOST_CURVES = 12


def standings_html(state: State, badges: Badges, link: Callable[[str], str] | None = None) -> Html:
    """The table, with its remarks under it. `link` gives the address of an entrant's page."""
    lines, remarks = state.standings, list(state.remarks)
    if not lines:
        remarks.insert(
            0, "No match has finished yet." if state.latest is None else "Nobody is ranked yet."
        )
    elif not all(line.separated for line in lines):
        remarks.append(NOT_SEPARATED)
    table = _table(lines, badges, link) if lines else ""
    notes = "".join(f'<p class="remark">{escape(text)}</p>' for text in remarks)
    return Html(table + notes + (_provisional(state, badges, link) if state.provisional else ""))


def _name(label: str, badges: Badges, link: Callable[[str], str] | None) -> str:
    text = labelled(label, badges.named(label))
    return f'<a class="entrant" href="{link(label)}">{text}</a>' if link else text


def _provisional(state: State, badges: Badges, link: Callable[[str], str] | None) -> str:
    columns = {
        heading: list(map(escape, cells))
        for heading, cells in provisional_columns(state.provisional).items()
    }
    columns["entrant"] = [_name(line.entrant, badges, link) for line in state.provisional]
    rows = zip(*columns.values(), strict=True)
    table = table_html(list(columns), rows, [each not in TEXT_COLUMNS for each in columns])
    return f"<h3>{PROVISIONAL}</h3>{table}"


def _table(lines: Sequence[Standing], badges: Badges, link: Callable[[str], str] | None) -> str:
    digits, (least, most) = digits_for([line.score for line in lines]), extent(lines)

    def percent(value: float) -> float:
        return 99 * (value - least) / (most - least) if most > least else 50.0

    def bar(line: Standing) -> str:
        low, high = map(percent, interval(line))
        return (
            f'<div class="bar"{ink(badges.named(line.entrant))}>'
            f'<i class="interval" style="left:{low:.1f}%;width:{high - low:.1f}%"></i>'
            f'<i class="point" style="left:{percent(line.score):.1f}%"></i></div>'
        )

    columns = {
        escape(heading): list(map(escape, cells))
        for heading, cells in standings_columns(lines).items()
    }
    columns["entrant"] = [_name(line.entrant, badges, link) for line in lines]
    columns["score"] = [f"<b>{cell}</b>" for cell in columns["score"]]
    ends = "".join(f"<span>{figure(end, digits)}</span>" for end in (least, most))
    table = list(columns.items())
    after_interval = list(columns).index("95%") + 1
    table.insert(after_interval, (f'<div class="ends">{ends}</div>', list(map(bar, lines))))
    header = [heading for heading, _ in table]
    rows = zip(*(cells for _, cells in table), strict=True)
    return table_html(header, rows, [each not in ("#", *TEXT_COLUMNS) for each in header])


def pairwise_scene(pairwise: Pairwise) -> Scene:
    """The pairwise table as shaded percentages, unless there are no pairs."""
    labels = pairwise.entrants[:MOST_PAIRED]
    if len(labels) < 2:
        return []
    shares = [
        [float("nan") if share is None else round(100 * share) for share in row[:MOST_PAIRED]]
        for row in pairwise.ahead[:MOST_PAIRED]
    ]
    title = "How often the row finished ahead of the column, in % (a draw counts half)"
    if len(labels) < len(pairwise.entrants):
        title += f", for the first {MOST_PAIRED}"
    return [Matrix(title, labels, labels, shares)]


def curves_scene(state: State) -> Scene:
    """The leaders' mean scores as the seeds add up, if there are any."""
    return [leading(state.curves, MOST_CURVES)] if state.curves.lines else []
