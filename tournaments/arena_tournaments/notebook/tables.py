"""Results, ratings and findings as the output of a notebook's cell.

The markup needs no style sheet and no script, so it also shows in a notebook that is not trusted.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress

from arena.errors import InputError
from arena.scene import Scene, Table
from arena.text import counted, one_line
from arena_tournaments.rating.rate import Ratings
from arena_tournaments.report.markup import escape
from arena_tournaments.results import Results
from arena_tournaments.store.logs import first_faults
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.numbers import cells, is_numeric, shared_metrics
from arena_tournaments.views.ratings_table import ratings_remarks, ratings_table
from arena_tournaments.views.standings_table import (
    NOT_SEPARATED,
    provisional_columns,
    standings_columns,
)

MOST_ROWS = 200
MOST_METRICS = 6


def results_html(results: Results) -> str:
    """What `arena standings` prints, but for the pairwise table."""
    blocks = [_paragraph(results.heading)]
    if results.standings and not results.scene_only:
        metrics = shared_metrics(results.standings)[:MOST_METRICS]
        columns = standings_columns(results.standings, metrics)
        if results.verdict:  # it takes the place of ranks, and of intervals that assume one look
            del columns["#"], columns["95%"]
        blocks.append(_columns(columns))
        if not results.verdict and not all(line.separated for line in results.standings):
            blocks.append(_paragraph(NOT_SEPARATED))
    if results.provisional:
        blocks.append(_columns(provisional_columns(results.provisional)))
    blocks += map(_paragraph, results.verdict)
    if not results.verdict:
        blocks.append(scene_html(results.scene, [line.entrant for line in results.standings]))
    blocks += map(_paragraph, results.remarks)
    if results.path and any(line.faults for line in results.standings):
        # The file may have gone since, and the table above still counts the faults.
        with suppress(InputError), Reader(results.path) as reader:
            rows: list[list[str | float]] = [
                [label, fault.kind, one_line(fault.reason, 300)]
                for label, fault in sorted(first_faults(reader).items())
            ]
            blocks.append(_table(Table("First faults", ["entrant", "fault", "why"], rows)))
    return "\n".join(blocks)


def ratings_html(rated: Ratings) -> str:
    table = [_table(ratings_table(rated))] if rated.ratings else []
    return "\n".join([*table, *map(_paragraph, ratings_remarks(rated))])


def scene_html(scene: Scene, labels: Sequence[str] = ()) -> str:
    return "\n".join(_table(part) for part in scene if isinstance(part, Table))


def _paragraph(text: str) -> str:
    return f"<p>{_text(text)}</p>"


def _text(text: str) -> str:
    """Jupyter would typeset what stands between dollar signs, unless elements part them."""
    return escape(text).replace("$", "<span>$</span>")


def _table(table: Table) -> str:
    columns = [cells(column) for column in zip(*table.rows, strict=False)]
    title = f"<p><b>{_text(table.title)}</b></p>" if table.title else ""
    return title + _markup(table.columns, columns)


def _columns(columns: Mapping[str, Sequence[str]]) -> str:
    return _markup(list(columns), list(columns.values()))


def _markup(header: Sequence[str], columns: Sequence[Sequence[str]]) -> str:
    sides = ["right" if is_numeric(column) else "left" for column in columns]

    def line(tag: str, row: Iterable[str]) -> str:
        own = zip(sides, map(_text, row), strict=False)
        texts = (f'<{tag} style="text-align:{side}">{text}</{tag}>' for side, text in own)
        return f"<tr>{''.join(texts)}</tr>\n"

    rows = list(zip(*columns, strict=True))
    body = "".join(line("td", row) for row in rows[:MOST_ROWS])
    table = f"<table><thead>{line('th', header)}</thead><tbody>{body}</tbody></table>"
    if len(rows) > MOST_ROWS:
        table += _paragraph(f"and {counted(len(rows) - MOST_ROWS, 'more row')}")
    return table
