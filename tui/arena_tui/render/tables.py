"""A `Table` and a `Matrix` in cells."""

import math
from collections.abc import Sequence

from arena.scene import Matrix, Table
from arena_tournaments.views.entrant_colours import Badge
from arena_tournaments.views.numbers import cells, depths, is_numeric
from arena_tui.render.canvas import PLAIN, Canvas, clip, width_of
from arena_tui.render.theme import CellStyle, Theme

GAP = 2
LONGEST_NAME = 18
WIDEST_WISH = 60
"""A column asks for no more cells, though it uses them if they are there."""
_DEPTHS = " ░▒▓█"


def table_size(table: Table) -> tuple[int, int]:
    widths = _widths(_columns(table, Theme()), table.columns, WIDEST_WISH)
    return sum(widths) + GAP * len(widths), len(table.rows) + 1


def draw_table(canvas: Canvas, table: Table, theme: Theme) -> None:
    """A table that is too long goes on in blocks side by side, where there is room for them.

    If each row is another entrant's, the last columns are left out sooner than any row.
    """
    columns = _columns(table, theme)
    owners = [_badge(table, row, theme) for row in range(len(table.rows))]
    styles = [theme.of(badge) if badge else PLAIN for badge in owners]
    entrants = None not in owners and len({str(row[0]) for row in table.rows}) == len(owners)
    widths = _widths(columns, table.columns, LONGEST_NAME)
    narrowest = min(sum(widths), 2 * LONGEST_NAME - 8) if entrants else sum(widths)
    wanted = math.ceil(len(owners) / max(canvas.height - 1, 1))
    blocks = max(1, min(wanted, canvas.width // (narrowest + GAP * len(widths[:3]) + 1)))
    across, length = canvas.width // blocks, math.ceil(len(owners) / blocks)
    while blocks > 1 and len(widths) > 2 and sum(widths) + GAP * len(widths) > across:
        widths.pop()
    if length >= canvas.height:
        length = max(0, canvas.height - 2)
    names = table.columns[: len(widths)]
    for block in range(blocks):
        rows = slice(block * length, (block + 1) * length)
        inside = Canvas(across - GAP if blocks > 1 else across, canvas.height)
        _draw_block(inside, names, columns[: len(widths)], styles, rows, theme)
        canvas.paste(block * across, 0, inside)
    if (more := len(owners) - blocks * length) > 0:
        canvas.write(0, canvas.height - 1, f"+{more:,} more", theme.faint)


def _draw_block(
    canvas: Canvas,
    names: Sequence[str],
    columns: list[list[str]],
    styles: list[CellStyle],
    rows: slice,
    theme: Theme,
) -> None:
    """Draw some rows of the columns under their names. Every block of a table has one shape."""
    widths = _widths(columns, names, canvas.width)
    while sum(widths) + GAP * (len(widths) - 1) > canvas.width and max(widths) > 8:
        widths[widths.index(max(widths))] -= 1
    spare, length = canvas.width - sum(widths), rows.stop - rows.start
    gap = max(1, min(2 * GAP, spare // max(len(widths) - 1, 1)))
    step = 2 if 2 * length < canvas.height - 1 else 1
    x = max(0, (spare - gap * (len(widths) - 1)) // 2)
    top = max(0, (canvas.height - 1 - step * length) // 2)
    for place, (name, column, width) in enumerate(zip(names, columns, widths, strict=False)):
        owned = place == 0 or any(bar in text for text in column for bar in "━█")
        pens = [theme.faint, *(style if owned else PLAIN for style in styles[rows])]
        right = place > 0 and is_numeric(column)
        for row, (text, style) in enumerate(zip([name, *column[rows]], pens, strict=False)):
            text = clip(text, width)
            start = x + width - width_of(text) if right else x
            canvas.write(start, top + row * step, text, style)
        x += width + gap


def _badge(table: Table, row: int, theme: Theme) -> Badge | None:
    seat = table.seats[row] if row < len(table.seats) else None
    return theme.badges.of(str(table.rows[row][0]), seat)


def _columns(table: Table, theme: Theme) -> list[list[str]]:
    columns = [cells(column) for column in zip(*table.rows, strict=False)]
    if not columns:
        return [[] for _ in table.columns]
    for row, text in enumerate(columns[0]):
        if badge := _badge(table, row, theme):
            columns[0][row] = f"{badge.shape} {text}"
        elif table.seats:
            columns[0][row] = f"  {text}"
    return columns


def _widths(columns: list[list[str]], names: Sequence[str], most: int) -> list[int]:
    pairs = zip(names, columns, strict=False)
    return [min(most, max(map(width_of, [name, *column]))) for name, column in pairs]


def matrix_size(matrix: Matrix) -> tuple[int, int]:
    """Give the size that has room for the numbers."""
    names = min(LONGEST_NAME, 3 + max(map(width_of, matrix.rows), default=0))
    return names + len(matrix.columns) * _texts(matrix)[1], len(matrix.rows) + 1


def _texts(matrix: Matrix) -> tuple[list[str], int]:
    """Give the numbers, row after row, and the cells that one takes."""
    texts = cells([value for row in matrix.values for value in row])
    return texts, max([3, *map(len, texts)]) + 1


def draw_matrix(canvas: Canvas, matrix: Matrix, theme: Theme) -> None:
    if not (matrix.rows and matrix.columns):
        return
    texts, needed = _texts(matrix)
    count, names = len(matrix.columns), [theme.named(name) for name in matrix.rows]
    left = min(LONGEST_NAME, 1 + max(width_of(name) for name, _ in names))
    left = min(left, max(6, canvas.width - count * needed))
    across = max(1, min((canvas.width - left) // count, max(needed + 2, 10)))
    down = 3 if 3 * len(names) < canvas.height and across >= 6 else 1
    x = max(0, (canvas.width - left - across * count) // 2)
    top = max(0, (canvas.height - 1 - down * len(names)) // 2) + 1

    for column, name in enumerate(matrix.columns):
        text, style = theme.named(name)
        text = clip(text, across - 1) if across > 7 else text.replace(" ", "")[: max(1, across - 1)]
        start = x + left + column * across + (across - width_of(text)) // 2
        canvas.write(start, top - 1, text, style if style.colour else theme.faint)
    shades = depths(matrix.values)
    for row, (name, style) in enumerate(names[: canvas.height]):
        middle = top + row * down + down // 2
        canvas.write(x, middle, clip(name, left - 1), style if style.colour else theme.faint)
        for column, depth in enumerate(shades[row].tolist()[: canvas.width]):
            start = x + left + column * across
            if math.isnan(depth):
                canvas.write(start + (across - 1) // 2, middle, "·", theme.rule)
            elif across < needed:
                canvas.write(start, middle, _DEPTHS[round(4 * depth)] * across, theme.accent)
            else:
                canvas.fill(start, top + row * down, across, down, theme.shade(0.1 + 0.9 * depth))
                canvas.right(
                    start + (across + needed - 1) // 2, middle, texts[row * count + column]
                )
    if top + len(names) > canvas.height:
        more = f"+{top + len(names) - canvas.height + 1} more"
        canvas.write(
            0,
            canvas.height - 1,
            more.ljust(canvas.width),
            theme.faint._replace(ground=theme.shade(0)),
        )
