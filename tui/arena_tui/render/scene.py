"""The parts of a scene as framed pictures in cells. Nothing here imports Textual."""

import textwrap

from arena.scene import Graph, Grid, Matrix, Part, Series, Shapes
from arena_tournaments.views.bracket import is_bracket
from arena_tui.render.bracket import draw_bracket
from arena_tui.render.canvas import BOLD, Canvas, clip, width_of
from arena_tui.render.diagrams import draw_graph, draw_grid, draw_shapes
from arena_tui.render.series import draw_series
from arena_tui.render.tables import draw_matrix, draw_table
from arena_tui.render.theme import Theme


def picture(part: Part, width: int, height: int, theme: Theme | None = None) -> Canvas:
    """Draw a part in a frame with its title. Rich can print the result."""
    theme = theme or Theme()
    canvas = Canvas(width, height)
    for row in range(1, height - 1):
        canvas.write(0, row, "│", theme.rule)
        canvas.write(width - 1, row, "│", theme.rule)
    canvas.write(0, 0, f"╭{'─' * (width - 2)}╮", theme.rule)
    canvas.write(0, height - 1, f"╰{'─' * (width - 2)}╯", theme.rule)
    if part.title:
        end = canvas.write(2, 0, f" {clip(part.title, width - 6)} ", BOLD)
        unit = part.y_label if isinstance(part, Series) else ""
        if unit and end + width_of(unit) + 4 < width:
            canvas.write(end, 0, f"({unit}) ", theme.faint)

    # The legend's last line lies in the frame.
    legend = textwrap.wrap(getattr(part, "legend", ""), max(width - 6, 1))
    if len(legend) > (room := max(1, min(3, (height + 3) // 8))):
        legend[room - 1 :] = [" ".join(legend[room - 1 :])]
    inside = Canvas(width - 2, height - 2 - len(legend[1:]))
    if inside.width > 4 and inside.height > 0:
        try:
            _draw(inside, part, theme)
        except (ArithmeticError, IndexError, TypeError, ValueError) as error:
            inside = Canvas(inside.width, inside.height)
            inside.write(1, 0, clip(f"This picture is malformed: {error}", width - 4), theme.alert)
    canvas.paste(1, 1, inside)
    for row, line in enumerate(legend, height - len(legend)):
        canvas.write(2, row, f" {clip(line, width - 6)} ", theme.faint)
    return canvas


def _draw(canvas: Canvas, part: Part, theme: Theme) -> None:
    if isinstance(part, Grid):
        draw_grid(canvas, part, theme)
    elif isinstance(part, Graph) and is_bracket(part) and not theme.badges.seats:
        draw_bracket(canvas, part, theme)
    elif isinstance(part, Graph):
        draw_graph(canvas, part, theme)
    elif isinstance(part, Shapes):
        draw_shapes(canvas, part, theme)
    elif isinstance(part, Series):
        draw_series(canvas, part, theme)
    elif isinstance(part, Matrix):
        draw_matrix(canvas, part, theme)
    else:
        draw_table(canvas, part, theme)
