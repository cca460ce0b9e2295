"""A `Graph` that is a knockout's bracket, in cells."""

from collections import defaultdict

from arena.scene import Graph, Node
from arena_tournaments.views.bracket import OPEN, badge_of, round_name
from arena_tui.render.canvas import Canvas, clip, width_of
from arena_tui.render.theme import CellStyle, Theme

NARROWEST_COLUMN = 11
NARROWEST_OPEN = 8
"""A column that nobody has reached yet needs only this many cells."""
WIDEST_COLUMN = 30
TALLEST_PLACE = 4


def bracket_size(graph: Graph) -> tuple[int, int]:
    """Give the cells that show every round, with a row for each entrant."""
    columns = len({node.x for node in graph.nodes})
    return NARROWEST_COLUMN * columns, (len(graph.nodes) + 1) // 2 + 1


def draw_bracket(canvas: Canvas, graph: Graph, theme: Theme) -> None:
    """Leave out the earliest rounds if there is no room for them."""
    feeders: dict[int, list[int]] = defaultdict(list)
    for edge in graph.edges:
        feeders[edge.target].append(edge.source)
    columns = _columns(feeders, canvas.width // NARROWEST_COLUMN, canvas.height - 1)
    names = [_named(node, theme) for node in graph.nodes]
    for place in columns[0]:
        pair = [graph.nodes[source].label for source in feeders.get(place, ())]
        if graph.nodes[place].label == OPEN and pair and OPEN not in pair:
            names[place] = " v ".join(pair), theme.faint

    widths = _widths([[names[place][0] for place in column] for column in columns], canvas.width)
    step = max(1, min(TALLEST_PLACE, (canvas.height - 1) // len(columns[0])))
    x, top = (canvas.width - sum(widths)) // 2, max(0, canvas.height - step * len(columns[0])) // 2
    rows = {place: top + 1 + step // 2 + step * n for n, place in enumerate(columns[0])}
    for column, width in zip(columns, widths, strict=True):
        heading = round_name(len(column) // 2) if len(column) > 1 else "winner"
        canvas.write(x + 1, top, clip(heading, width - 1), theme.faint)
        for place in column:
            text, style = names[place]
            if place not in rows:
                upper, lower = sorted(rows[source] for source in feeders[place])
                rows[place] = (upper + lower) // 2
                _join(canvas, x - 1, upper, rows[place], lower, theme)
            if len(column) > 1:
                canvas.write(x, rows[place], "─" * (width - 1), theme.rule)
            elif style.bold:
                style = CellStyle(theme.palette.paper, True, style.colour or theme.palette.text)
            canvas.write(x, rows[place], f" {clip(text, width - 3)} ", style)
        x += width


def _columns(feeders: dict[int, list[int]], most: int, rows: int) -> list[list[int]]:
    """Give the nodes of each round from the top down. The last column holds the winner."""
    (winner,) = feeders.keys() - {source for pair in feeders.values() for source in pair}
    columns = [feeders[winner], [winner]]
    while len(columns) < most and 2 * len(columns[0]) <= rows:
        if not all(place in feeders for place in columns[0]):
            break
        columns.insert(0, [source for place in columns[0] for source in feeders[place]])
    return columns


def _widths(columns: list[list[str]], room: int) -> list[int]:
    """Columns are alike where there is room, and otherwise the emptiest give way first."""
    needs = [max(NARROWEST_OPEN, 4 + max(map(width_of, texts))) for texts in columns]
    widths = [max(WIDEST_COLUMN, need) for need in needs]
    while sum(widths) > room:
        spare = [n for n, width in enumerate(widths) if width > needs[n]] or range(len(widths))
        widths[max(spare, key=lambda n: widths[n])] -= 1
    return widths


def _named(node: Node, theme: Theme) -> tuple[str, CellStyle]:
    badge = badge_of(node, theme.badges)
    text = f"{badge.shape} {node.label}" if badge else node.label
    return text, theme.faint if node.tone == "faint" else theme.of(badge)


def _join(canvas: Canvas, x: int, upper: int, middle: int, lower: int, theme: Theme) -> None:
    """Draw the upright line that leads from two rows to the row between them."""
    for row in range(upper, lower):
        canvas.write(x, row, "├" if row == middle else "│", theme.rule)
    canvas.write(x, upper, "┬" if upper == middle else "╮", theme.rule)
    canvas.write(x, lower, "╯", theme.rule)
