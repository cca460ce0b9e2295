"""Any part of a scene as an HTML figure. The report and the site both draw with this."""

import math

from arena.scene import Graph, Grid, Matrix, Part, Scene, Series, Shapes, Table
from arena_tournaments.report.diagrams import graph_html, grid_html, shapes_html
from arena_tournaments.report.markup import Html, escape, ink, labelled, scrolling, table_html
from arena_tournaments.report.plots import series_html
from arena_tournaments.views.bracket import is_bracket
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import cells, depths, is_numeric

CROWDED_CHARACTERS = 70
"""A matrix whose column names are longer than this in all has them on their sides."""


def scene_html(scene: Scene, badges: Badges) -> Html:
    """The parts stand side by side where there is room."""
    figures = "\n".join(figure_html(part, badges) for part in scene)
    return Html(f'<div class="scene">{figures}</div>')


def figure_html(part: Part, badges: Badges) -> str:
    """One part with its title and its legend. A plugin's mistake spoils only that part."""
    try:
        content = _content(part, badges)
    except (ArithmeticError, IndexError, TypeError, ValueError) as error:
        content = f'<p class="alert">This picture is malformed: {escape(str(error))}</p>'
    caption = escape(part.title)
    if isinstance(part, Series) and part.y_label not in part.title.lower():
        caption += f" <small>{escape(part.y_label)}</small>"
    if caption:
        content = f"<figcaption>{caption}</figcaption>{content}"
    if isinstance(part, Grid | Graph | Shapes) and part.legend:
        content += f'<small class="legend">{escape(part.legend)}</small>'
    kind = "table" if isinstance(part, Table | Matrix) else "picture"
    long_grid = isinstance(part, Grid) and part.width > 3 * part.height
    if long_grid or (isinstance(part, Graph) and is_bracket(part)):
        kind += " wide"
    return f'<figure class="{kind}">{content}</figure>'


def _content(part: Part, badges: Badges) -> str:
    match part:
        case Table():
            return _table(part, badges)
        case Matrix():
            return _matrix(part, badges)
        case Series():
            return series_html(part, badges)
        case Grid():
            return grid_html(part, badges)
        case Graph():
            return graph_html(part, badges)
        case Shapes():
            return shapes_html(part, badges)


def _table(table: Table, badges: Badges) -> str:
    columns = [cells(column) for column in zip(*table.rows, strict=False)]
    rows = []
    for place, (first, *rest) in enumerate(zip(*columns, strict=True)):
        badge = badges.of(first, table.seats[place] if place < len(table.seats) else None)
        row = [labelled(first, badge)]
        for text in rest:
            is_bar = "━" in text or "█" in text
            row.append(f"<span{ink(badge)}>{escape(text)}</span>" if is_bar else escape(text))
        rows.append(row)
    right = [is_numeric(column) for column in columns] or [False for _ in table.columns]
    if table.seats and right:
        right[0] = False  # its badges stand in line
    return table_html([escape(name) for name in table.columns], rows, right)


def _matrix(matrix: Matrix, badges: Badges) -> str:
    texts = iter(cells([value for row in matrix.values for value in row if not math.isnan(value)]))

    def cell(depth: float) -> str:
        if math.isnan(depth):
            return "<td>·</td>"
        return f'<td style="--depth:{round(4 + 46 * depth)}%">{next(texts)}</td>'

    head = "".join(f"<th><div>{labelled(n, badges.named(n))}</div></th>" for n in matrix.columns)
    body = "".join(
        f"<tr><th>{labelled(name, badges.named(name))}</th>{''.join(map(cell, row))}</tr>\n"
        for name, row in zip(matrix.rows, depths(matrix.values).tolist(), strict=False)
    )
    crowded = sum(len(name) + 4 for name in matrix.columns) > CROWDED_CHARACTERS
    kind = "matrix crowded" if crowded else "matrix"
    return scrolling(f'<table class="{kind}"><tr><td></td>{head}</tr>{body}</table>')
