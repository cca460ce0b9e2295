"""The list of matches, newest first."""

from msgspec import structs
from textual.content import Content

from arena.text import counted
from arena_tournaments.feed import MatchLine, Page, Query
from arena_tournaments.views.numbers import digits_for, figure
from arena_tui.app.feed_poller import FeedPoller, LatestRequest
from arena_tui.app.widgets.row_list import RowList
from arena_tui.render.canvas import PLAIN, Canvas, Span, clip

PAGE = 200


class MatchList(RowList):
    """It lists the matches that fit a filter, and holds only those near the rows in view."""

    def __init__(self, poller: FeedPoller, id: str, title: str) -> None:
        super().__init__(poller, id, title)
        self._query = Query(limit=PAGE)
        self._lines: dict[int, MatchLine] = {}
        self._latest: int | None = None
        self._page = LatestRequest(poller, self, self._show)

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
            self._latest = self.poller.state.latest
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
        self.empty = "No match fits the filter." if wanted else RowList.empty
        fitting = f" with {clip(wanted, 24)}" if wanted else ""
        self.border_subtitle = Content(counted(page.total, "match", "matches") + fitting)
        self.resize(page.total)

    def draw(self, canvas: Canvas, row: int | None) -> None:
        theme, left = self.poller.theme(), 4 + max(4, len(str(self.poller.state.latest)))
        if row is None:
            canvas.right(left - 2, 0, "match", theme.faint)
            canvas.write(left, 0, "seats, best first", theme.faint)
        elif line := self._lines.get(row):
            canvas.right(left - 2, 0, f"#{line.number}", theme.faint)
            seats = sorted(
                zip(line.labels, line.scores, line.faults, strict=True),
                key=lambda seat: (seat[2] is not None, -seat[1]),
            )
            shown = min(len(seats), max(1, (canvas.width - left - 3) // 21))
            counter = 4 if shown < len(seats) else 0
            room = min(30, (canvas.width - left - counter) // shown)
            for place, (label, score, fault) in enumerate(seats[:shown]):
                end = left + (place + 1) * room - 2
                result: Span = (
                    (fault, theme.alert) if fault else (figure(score, self._digits), PLAIN)
                )
                name, style = theme.named(label)
                canvas.write(end + 2 - room, 0, clip(name, room - 3 - len(result[0])), style)
                canvas.right(end, 0, *result)
            if hidden := seats[shown:]:
                if any(fault for _, _, fault in hidden):
                    canvas.right(canvas.width, 0, f"+{len(hidden)}!", theme.alert)
                else:
                    canvas.right(canvas.width, 0, f"+{len(hidden)}", theme.faint)

    def target(self, row: int) -> int | None:
        return self._lines[row].number if row in self._lines else None
