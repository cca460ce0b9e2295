"""What every list has in common. Like a `CanvasView`, it is drawn on canvases."""

from typing import ClassVar

from textual import events
from textual.binding import Binding, BindingType
from textual.geometry import Size
from textual.message import Message
from textual.scroll_view import ScrollView
from textual.strip import Strip

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.render.canvas import Canvas
from arena_tui.render.theme import CellStyle

_MOVE = "Move by a row"
_JUMP = "Move by a page, or to an end"


class RowList(ScrollView, can_focus=True):
    """The list has a fixed header, a cursor and any length. It draws only what is in view."""

    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("enter", "choose", "Open", tooltip="Open a row (or click it)"),
        Binding("up,k", "move(-1)", show=False, tooltip=_MOVE),
        Binding("down,j", "move(1)", show=False, tooltip=_MOVE),
        Binding("pageup", "turn(-1)", show=False, tooltip=_JUMP),
        Binding("pagedown", "turn(1)", show=False, tooltip=_JUMP),
        Binding("home", "move(-1000000000)", show=False, tooltip=_JUMP),
        Binding("end", "move(1000000000)", show=False, tooltip=_JUMP),
    ]
    empty = "No match has finished yet."

    class Chosen(Message):
        """A row was opened: an entrant's label, or a match's number."""

        def __init__(self, target: str | int) -> None:
            super().__init__()
            self.target = target

    def __init__(self, poller: FeedPoller, id: str, title: str) -> None:
        super().__init__(id=id, classes="panel")
        self.poller, self.border_title = poller, title
        self.count = self.cursor = 0

    def update(self) -> None:
        """Take in the poller's state."""
        raise NotImplementedError

    def draw(self, canvas: Canvas, row: int | None) -> None:
        """Draw one row, or the header for None."""
        raise NotImplementedError

    def target(self, row: int) -> str | int | None:
        raise NotImplementedError

    def resize(self, count: int) -> None:
        self.count, self.cursor = count, max(0, min(self.cursor, count - 1))
        self.virtual_size = Size(1, count + 1)
        self.refresh()

    def render_line(self, y: int) -> Strip:
        theme, row = self.poller.theme(), self.scroll_offset.y + y - 1
        chosen = y > 0 and row == self.cursor < self.count and self.has_focus
        canvas = Canvas(self.scrollable_content_region.width, 1)
        if not self.count and y == 0:
            canvas.write(1, 0, self.empty, theme.faint)
        elif self.count and row < self.count:
            self.draw(canvas, row if y else None)
        if chosen:
            canvas.write(0, 0, "›", theme.accent)
        ground = theme.palette.band if chosen else theme.palette.paper
        return Strip(canvas.line(0, CellStyle(theme.palette.text, ground=ground)), canvas.width)

    def on_focus(self) -> None:
        self.refresh()

    def on_blur(self) -> None:
        self.refresh()

    def on_click(self, event: events.Click) -> None:
        place = event.get_content_offset(self)
        if place is not None and 0 < place.y <= self.count - self.scroll_offset.y:
            self.cursor = self.scroll_offset.y + place.y - 1
            self.refresh()
            self.action_choose()

    def action_move(self, rows: int) -> None:
        self.cursor = max(0, min(self.cursor + rows, self.count - 1))
        top = min(self.cursor, max(self.scroll_offset.y, self.cursor - self.size.height + 2))
        self.scroll_to(y=top, animate=False, immediate=True)
        self.refresh()

    def action_turn(self, pages: int) -> None:
        self.action_move(pages * (self.size.height - 1))

    def action_choose(self) -> None:
        if self.count and (target := self.target(self.cursor)) is not None:
            self.post_message(self.Chosen(target))
