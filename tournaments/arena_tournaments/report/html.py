"""Text and scenes as one HTML page. It loads nothing, runs nothing, and escapes all text."""

import html
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from importlib import resources

from arena.scene import Matrix, Part, Scene, Table
from arena.text import printable
from arena_tournaments.report import svg
from arena_tournaments.views.entrant_colours import Badge, Badges
from arena_tournaments.views.numbers import cells, depths, is_numeric

_POLICY = "default-src 'none'; style-src 'unsafe-inline'; img-src data:"


@dataclass(frozen=True)
class Code:
    """Text whose lines and spaces matter, such as a command or a log."""

    text: str


@dataclass(frozen=True)
class Html:
    """Markup that this package made, and so may go into a page as it is."""

    markup: str


Block = str | Code | Html | Part | Scene
"""A string is a paragraph. The parts of a scene stand side by side where there is room."""


@dataclass(frozen=True)
class Section:
    title: str
    blocks: Sequence[Block]


def page(
    title: str, sections: Iterable[Section], subtitle: str = "", labels: Sequence[str] = ()
) -> str:
    """A whole document. A line or a row that is named after one of `labels` gets its badge."""
    badges = Badges(labels)
    style = resources.files(__package__).joinpath("style.css").read_text(encoding="utf-8")
    body = "\n".join(
        f"<section><h2>{escape(section.title)}</h2>\n"
        + "\n".join(_block(block, badges) for block in section.blocks)
        + "</section>"
        for section in sections
    )
    return f"""<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>{escape(title)}</title>
<style>{style}</style></head>
<body><header><h1>{escape(title)}</h1><p>{escape(subtitle)}</p></header>
{body}
</body></html>
"""


def escape(text: str) -> str:
    return html.escape(printable(text, keep="\n\t"))


def labelled(text: str, badge: Badge | None) -> str:
    """Text after its entrant's shape."""
    mark = f'<span style="color:{badge.colour()}">{badge.shape}</span>&nbsp;' if badge else ""
    return mark + escape(text)


def table_html(header: Sequence[str], rows: Iterable[Sequence[str]], right: Sequence[bool]) -> str:
    """The cells are markup already. `right` says which columns hold figures."""

    def line(tag: str, row: Sequence[str]) -> str:
        opening = (f'<{tag} class="figure">' if flush else f"<{tag}>" for flush in right)
        return (
            f"<tr>{''.join(f'{o}{c}</{tag}>' for o, c in zip(opening, row, strict=False))}</tr>\n"
        )

    body = "".join(line("td", row) for row in rows)
    return f'<div class="scroll"><table>{line("th", header)}{body}</table></div>'


def _block(block: Block, badges: Badges) -> str:
    if isinstance(block, str):
        return f"<p>{escape(block)}</p>"
    if isinstance(block, Code):
        return f"<pre>{escape(block.text)}</pre>"
    if isinstance(block, Html):
        return block.markup
    parts = block if isinstance(block, list) else [block]
    figures = "\n".join(_figure(part, badges) for part in parts)
    return f'<div class="scene">{figures}</div>'


def _figure(part: Part, badges: Badges) -> str:
    if isinstance(part, Table):
        kind, content = "table", _table(part, badges)
    elif isinstance(part, Matrix):
        kind, content = "table", _matrix(part, badges)
    else:
        kind, content = "plot", svg.svg(part, badges)
    caption = f"<figcaption>{escape(part.title)}</figcaption>" if part.title else ""
    legend = f"<small>{escape(text)}</small>" if (text := getattr(part, "legend", "")) else ""
    return f'<figure class="{kind}">{caption}{content}{legend}</figure>'


def _table(table: Table, badges: Badges) -> str:
    columns = [cells(column) for column in zip(*table.rows, strict=False)]
    rows = []
    for place, (first, *rest) in enumerate(zip(*columns, strict=True)):
        seat = table.seats[place] if place < len(table.seats) else None
        rows.append([labelled(first, badges.of(first, seat)), *map(escape, rest)])
    right = [is_numeric(column) for column in columns] or [False] * len(table.columns)
    return table_html([escape(name) for name in table.columns], rows, right)


def _matrix(matrix: Matrix, badges: Badges) -> str:
    texts = iter(cells([value for row in matrix.values for value in row if not math.isnan(value)]))

    def cell(depth: float) -> str:
        if math.isnan(depth):
            return "<td>·</td>"
        return (
            f'<td style="background:rgba(11,102,195,{0.04 + 0.46 * depth:.2f})">{next(texts)}</td>'
        )

    head = "".join(f"<th><div>{labelled(n, badges.named(n))}</div></th>" for n in matrix.columns)
    body = "".join(
        f"<tr><th>{labelled(name, badges.named(name))}</th>{''.join(map(cell, row))}</tr>\n"
        for name, row in zip(matrix.rows, depths(matrix.values).tolist(), strict=False)
    )
    crowded = sum(len(name) + 4 for name in matrix.columns) > 110
    kind = "matrix" + " crowded" * crowded
    return f'<div class="scroll"><table class="{kind}"><tr><th></th>{head}</tr>{body}</table></div>'
