"""The standings, with a bar for each interval."""

from arena.text import printable
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.views.geometry import Axis
from arena_tournaments.views.numbers import (
    digits_for,
    extent,
    figure,
    interval,
    marked_rank,
)
from arena_tournaments.views.standings_table import NOT_SEPARATED, standings_columns
from arena_tui.app.widgets.row_list import RowList
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, clip, width_of
from arena_tui.render.theme import Theme


class Standings(RowList):
    """It lists the scores, with their intervals as bars on one axis."""

    def update(self) -> None:
        self.lines = lines = self.poller.state.standings
        digits = digits_for([line.score for line in lines])
        self.ends = extent(lines)
        self.end_texts = [figure(end, digits) for end in self.ends]
        self.columns = standings_columns(lines)
        del self.columns["#"], self.columns["entrant"]
        self.widths = {
            name: 2 + max(map(len, [name, *column]))
            for name, column in self.columns.items()
            if name == "score" or set(column) - {"0", "-"}
        }
        self.provisional = self.poller.state.provisional
        self.labels: list[str] = [line["entrant"] for line in (*lines, *self.provisional)]
        self.longest = max(map(width_of, self.labels), default=0)
        level = not all(line.separated for line in lines)
        self.border_subtitle = NOT_SEPARATED if level else ""
        self.resize(len(self.labels))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        theme, widths = self.poller.theme(), dict(self.widths)
        names = max(7, min(self.longest + 2, canvas.width // 2))
        left = 4 + len(str(self.count))
        for spared in ("matches", "wins", "95%"):
            if canvas.width - left - names - sum(widths.values()) < 22:
                widths.pop(spared, None)
        x = left + names
        if row is not None and row >= len(self.lines):
            waiting = self.provisional[row - len(self.lines)]
            label, style = theme.named(waiting.entrant)
            canvas.write(left, 0, clip(label, names), style)
            lacks = printable(f"provisional, lacks {waiting.lacks}")
            canvas.write(x + 2, 0, clip(lacks, canvas.width - x - 2), theme.faint)
            return
        room = canvas.width - x - sum(widths.values()) - 3
        bar = x + widths["score"] + widths.get("95%", 0) + 2
        for name, width in widths.items():
            x += width
            end = x if name in ("score", "95%") else x + room + 2
            text = name if row is None else self.columns[name][row]
            style = {"score": BOLD, "faults": theme.alert}.get(name, PLAIN)
            canvas.right(end, 0, text, theme.faint if row is None or text == "0" else style)
        if row is None:
            canvas.write(left - 3, 0, "#  entrant", theme.faint)
            if room > sum(map(len, self.end_texts)):
                canvas.write(bar, 0, self.end_texts[0], theme.faint)
                canvas.right(bar + room, 0, self.end_texts[1], theme.faint)
            return
        line = self.lines[row]
        canvas.right(left - 1, 0, marked_rank(line))
        label, style = theme.named(line.entrant)
        canvas.write(left, 0, clip(label, names), style)
        if room > 3:
            _interval(canvas, line, Axis(*self.ends, bar, bar + room - 1), theme)

    def target(self, row: int) -> str:
        return self.labels[row]


def _interval(canvas: Canvas, line: Standing, axis: Axis, theme: Theme) -> None:
    badge = theme.badges.named(line.entrant)
    style, (low, high) = theme.of(badge), map(axis.cell, interval(line))
    canvas.write(int(axis.first), 0, "┈" * (low - int(axis.first)), theme.rule)
    if high > low:
        canvas.write(low, 0, f"┣{'━' * (high - low - 1)}┫", style)
    canvas.write(axis.cell(line.score), 0, badge.shape if badge else "●", style)
