"""The lists of the tournament screen."""

from typing import ClassVar

from msgspec import structs
from textual.binding import Binding, BindingType
from textual.content import Content

from arena_tournaments.feed import MatchLine, Page, Query
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.views.numbers import (
    counted,
    digits_for,
    extent,
    figure,
    interval,
    margin,
    marked_rank,
)
from arena_tui.app.parts.canvas import BOLD, PLAIN, Canvas, Span, clip, width_of
from arena_tui.app.parts.ink import Ink
from arena_tui.app.parts.plot import Axis
from arena_tui.app.rows import Rows
from arena_tui.app.spectator import Inquiry, Spectator

PAGE = 200


class Standings(Rows):
    """Scores, with their intervals as bars on one axis."""

    def update(self) -> None:
        self.lines = lines = self.spectator.state.standings
        digits = digits_for([line.score for line in lines])
        self.ends = extent(lines)
        self.end_texts = [figure(end, digits) for end in self.ends]
        self.columns = {
            "score": [figure(line.score, digits) for line in lines],
            "95%": [margin(line, digits) for line in lines],
            "played": [f"{line.matches:,}" for line in lines],
            "wins": [f"{line.wins:,}" for line in lines],
            "faults": [f"{sum(line.faults.values()):,}" for line in lines],
        }
        self.widths = {
            name: 2 + max(map(len, [name, *column]))
            for name, column in self.columns.items()
            if name == "score" or set(column) - {"0", "-"}
        }
        self.longest = max((width_of(line.entrant) for line in lines), default=0)
        level = not all(line.separated for line in lines)
        self.border_subtitle = "~ not yet separated from the next" * level
        self.resize(len(lines))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        ink, widths = self.spectator.ink(), dict(self.widths)
        names = max(7, min(self.longest + 2, canvas.width // 2))
        left = 4 + len(str(self.count))
        for spared in ("played", "wins", "95%"):
            if canvas.width - left - names - sum(widths.values()) < 22:
                widths.pop(spared, None)
        x = left + names
        room = canvas.width - x - sum(widths.values()) - 3
        bar = x + widths["score"] + widths.get("95%", 0) + 2
        for name, width in widths.items():
            x += width
            end = x if name in ("score", "95%") else x + room + 2
            text = name if row is None else self.columns[name][row]
            pen = {"score": BOLD, "faults": ink.alert}.get(name, PLAIN)
            canvas.right(end, 0, text, ink.faint if row is None or text == "0" else pen)
        if row is None:
            canvas.write(left - 3, 0, "#  entrant", ink.faint)
            if room > sum(map(len, self.end_texts)):
                canvas.write(bar, 0, self.end_texts[0], ink.faint)
                canvas.right(bar + room, 0, self.end_texts[1], ink.faint)
            return
        line = self.lines[row]
        canvas.right(left - 1, 0, marked_rank(line))
        label, pen = ink.named(line.entrant)
        canvas.write(left, 0, clip(label, names), pen)
        if room > 3:
            _interval(canvas, line, Axis(*self.ends, bar, bar + room - 1), ink)

    def target(self, row: int) -> str:
        return self.lines[row].entrant


def _interval(canvas: Canvas, line: Standing, axis: Axis, ink: Ink) -> None:
    badge = ink.badges.named(line.entrant)
    pen, (low, high) = ink.of(badge), map(axis.cell, interval(line))
    canvas.write(int(axis.first), 0, "┈" * (low - int(axis.first)), ink.rule)
    if high > low:
        canvas.write(low, 0, f"┣{'━' * (high - low - 1)}┫", pen)
    canvas.write(axis.cell(line.score), 0, badge.shape if badge else "●", pen)


class PairwiseTable(Rows):
    """How often the row finished ahead of the column."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("left", "shift(-1)", show=False),
        Binding("right", "shift(1)", "Columns", key_display="←→"),
    ]
    first = 0

    def update(self) -> None:
        self.table = self.spectator.state.pairwise
        self.longest = max(map(width_of, self.table.entrants), default=0)
        if self.spectator.state.standings:
            self.empty = "A sweep has no pairwise table."
        self.border_subtitle = "how often the row finished ahead of the column"
        self.resize(len(self.table.entrants))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        ink, labels = self.spectator.ink(), self.table.entrants
        left = 4 + min(self.longest, canvas.width // 4)
        across = max(5, min((canvas.width - left) // len(labels), max(self.longest + 4, 9)))
        fitting = max(1, (canvas.width - left) // across)
        self.first = max(0, min(self.first, len(labels) - fitting))
        columns = range(self.first, min(len(labels), self.first + fitting))
        if row is None:
            if len(columns) < len(labels):
                canvas.write(1, 0, f"{columns[0] + 1}-{columns[-1] + 1}", ink.faint)
        else:
            label, pen = ink.named(labels[row])
            canvas.write(1, 0, clip(label, left - 2), pen)
        for column in columns:
            x = left + (column - self.first) * across
            if row is None:
                label, pen = ink.named(labels[column])
                label = label if across > 8 else label.replace(" ", "", 1)
                canvas.centre(x + (across - 1) // 2, 0, clip(label, across - 1), pen)
            elif (share := self.table.ahead[row][column]) is None:
                canvas.write(x + across // 2, 0, "·", ink.rule)
            else:
                colour = ink.palette.accent if share > 0.5 else ink.palette.alert
                canvas.fill(x, 0, across, 1, ink.shade(abs(2 * share - 1) * 0.7, colour))
                canvas.right(x + (across + 4) // 2, 0, f"{share:.0%}")

    def action_shift(self, columns: int) -> None:
        self.first += columns
        self.refresh()

    def target(self, row: int) -> str:
        return self.table.entrants[row]


class FaultList(Rows):
    """Each entrant's faults by kind. A row opens the first match with one."""

    empty = "Nobody has faulted."

    def update(self) -> None:
        self.faults = self.spectator.state.faults
        self.longest = max((width_of(each.label) for each in self.faults), default=0)
        self.resize(len(self.faults))

    def draw(self, canvas: Canvas, row: int | None) -> None:
        ink, x = self.spectator.ink(), 5 + max(5, min(self.longest, canvas.width // 4))
        if row is None:
            canvas.write(1, 0, "entrant".ljust(x - 1) + "faults".ljust(16) + "the first", ink.faint)
            return
        faults = self.faults[row]
        label, pen = ink.named(faults.label)
        canvas.write(1, 0, clip(label, x - 3), pen)
        x = canvas.write(x, 0, f"{faults.count:,} {faults.kind} ".ljust(16), ink.alert)
        canvas.write(x, 0, clip(f"#{faults.match} {faults.reason}", canvas.width - x))

    def target(self, row: int) -> int:
        return self.faults[row].match


class MatchList(Rows):
    """The matches that fit a filter, newest first. It holds only those near the rows in view."""

    def __init__(self, spectator: Spectator, id: str, title: str) -> None:
        super().__init__(spectator, id, title)
        self._query = Query(limit=PAGE)
        self._lines: dict[int, MatchLine] = {}
        self._latest: int | None = None
        self._page = Inquiry(spectator, self, self._show)

    @property
    def filtered(self) -> bool:
        return bool(self._query.text or self._query.entrant)

    def filter(self, text: str = "", entrant: str | None = None) -> None:
        self._query, self.cursor = Query(text, entrant, limit=PAGE), 0
        self.scroll_to(y=0, animate=False, immediate=True)
        self.update()

    def update(self) -> None:
        # Newer matches would push the rows away from under someone who is reading further down.
        if not (self.scroll_offset.y or self.cursor):
            self._latest = self.spectator.state.latest
        start = max(0, self.scroll_offset.y // (PAGE // 2) * (PAGE // 2))
        query = self._query = structs.replace(self._query, offset=start)
        self._page.ask(lambda feed: feed.matches(query), (query, self._latest))
        self.refresh()

    def watch_scroll_y(self, old_value: float, new_value: float) -> None:
        super().watch_scroll_y(old_value, new_value)
        self.update()

    def _show(self, page: Page) -> None:
        query = self._query
        self._lines = dict(enumerate(page.lines, query.offset))
        self._digits = digits_for([score for line in page.lines for score in line.scores])
        wanted = query.entrant or query.text
        self.empty = "No match fits the filter." if wanted else Rows.empty
        fitting = f" with {clip(wanted, 24)}" if wanted else ""
        self.border_subtitle = Content(counted(page.total, "match", "matches") + fitting)
        self.resize(page.total)

    def draw(self, canvas: Canvas, row: int | None) -> None:
        ink, left = self.spectator.ink(), 4 + max(4, len(str(self.spectator.state.latest)))
        if row is None:
            canvas.right(left - 2, 0, "match", ink.faint)
            canvas.write(left, 0, "seats, best first", ink.faint)
        elif line := self._lines.get(row):
            canvas.right(left - 2, 0, f"#{line.number}", ink.faint)
            seats = sorted(
                zip(line.labels, line.scores, line.faults, strict=True),
                key=lambda seat: (seat[2] is not None, -seat[1]),
            )
            shown = min(len(seats), max(1, (canvas.width - left - 3) // 21))
            room = min(30, (canvas.width - left - 3 * (shown < len(seats))) // shown)
            for place, (label, score, fault) in enumerate(seats[:shown]):
                end = left + (place + 1) * room - 2
                result: Span = (fault, ink.alert) if fault else (figure(score, self._digits), PLAIN)
                name, pen = ink.named(label)
                canvas.write(end + 2 - room, 0, clip(name, room - 3 - len(result[0])), pen)
                canvas.right(end, 0, *result)
            if hidden := seats[shown:]:
                pen = ink.alert if hidden[-1][2] else ink.faint
                canvas.right(canvas.width, 0, f"+{len(hidden)}{'!' * bool(hidden[-1][2])}", pen)

    def target(self, row: int) -> int | None:
        return self._lines[row].number if row in self._lines else None
