"""Results, ratings and findings as the output of a notebook's cell.

The markup needs no style sheet and no script, so it also shows in a notebook that is not trusted.
"""

import base64
from collections.abc import Iterable, Mapping, Sequence

from arena.errors import InputError
from arena.records.results import Fault
from arena.scene import Scene, Table
from arena.text import counted, one_line
from arena_tournaments.figures.export import draw_plot
from arena_tournaments.figures.plots import Plots, named, pictures
from arena_tournaments.rating.rate import Ratings
from arena_tournaments.report.markup import escape
from arena_tournaments.results import Results
from arena_tournaments.store.logs import first_faults
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import cells, is_numeric, shared_metrics
from arena_tournaments.views.ratings_table import ratings_remarks, ratings_table
from arena_tournaments.views.standings_table import (
    NOT_SEPARATED,
    provisional_columns,
    standings_columns,
)

MOST_ROWS = 200
MOST_METRICS = 6
MOST_IMAGES = 6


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
    labels, faults = _from_file(results)
    if results.verdict:
        blocks += map(_paragraph, results.verdict)
    else:
        blocks.append(scene_html(results.scene, labels))
    blocks += map(_paragraph, results.remarks)
    if faults:
        rows: list[list[str | float]] = [
            [label, fault.kind, one_line(fault.reason, 300)]
            for label, fault in sorted(faults.items())
        ]
        blocks.append(_table(Table("First faults", ["entrant", "fault", "why"], rows)))
    return "\n".join(blocks)


def _from_file(results: Results) -> tuple[list[str], Mapping[str, Fault]]:
    """The labels in order of entry, and the first faults. Results can be shown without either."""
    try:
        with Reader(results) as reader:
            return [each.label for each in reader.entrants().values()], first_faults(reader)
    except InputError:
        return [], {}


def ratings_html(rated: Ratings) -> str:
    table = [_table(ratings_table(rated))] if rated.ratings else []
    return "\n".join([*table, *map(_paragraph, ratings_remarks(rated))])


def scene_html(scene: Scene, labels: Sequence[str] = ()) -> str:
    """The first few pictures become images. `labels` are the entrants, which fix the colours."""
    drawn = Plots(named((part.title, part) for part in pictures(scene)), Badges(labels))
    blocks = [_table(part) for part in scene if isinstance(part, Table)]
    blocks += [_image(drawn, name) for name in list(drawn.by_name)[:MOST_IMAGES]]
    if (more := len(drawn.by_name) - MOST_IMAGES) > 0:
        blocks.append(_paragraph(f"{counted(more, 'more plot')}: see plots() and figure()."))
    return "\n".join(blocks)


def _image(plots: Plots, name: str) -> str:
    data, size = draw_plot(plots, name)._repr_png_()
    return (
        f'<img width="{size["width"]}" alt="{escape(plots.by_name[name].title)}" '
        f'src="data:image/png;base64,{base64.b64encode(data).decode()}">'
    )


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
