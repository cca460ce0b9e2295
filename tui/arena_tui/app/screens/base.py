"""What every screen has: the tournament's name, its progress, and whether the feed is lost."""

from typing import ClassVar

from textual.binding import Binding
from textual.screen import Screen

from arena.text import counted
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.footer import Footer
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, clip, width_of
from arena_tui.render.theme import CellStyle

BACK = Binding("escape", "app.pop_screen", "Back", tooltip="Go back")
SPEED_KEYS = [
    Binding("plus,equals_sign,up", "speed(1)", "Speed", key_display="+-", tooltip="Play faster"),
    Binding("minus,down", "speed(-1)", show=False, tooltip="Play more slowly"),
]


class BaseScreen(Screen[None]):
    SIGNS: ClassVar[dict[str, str]] = {}
    """The help screen explains these signs. Each is given under its meaning."""
    BLANK = True  # its widgets cover it, so painting it would be wasted

    def __init__(self, poller: FeedPoller) -> None:
        super().__init__()
        self.poller = poller
        self.banner = CanvasView(poller, self._paint_banner, "banner", band=True)
        self.footer = Footer(poller)

    def subject(self) -> str:
        """Say in a few words what the screen shows."""
        return self.poller.state.format

    def update(self) -> None:
        """Take in the poller's state and colours."""
        self.banner.redraw()
        self.footer.redraw()

    def on_screen_resume(self) -> None:
        self.update()

    def _paint_banner(self, canvas: Canvas) -> None:
        if self.poller.lost:
            canvas.fill(0, 0, canvas.width, 1, self.poller.palette.alert)
            text = clip(f" LOST, reconnecting: {self.poller.lost}", canvas.width)
            canvas.write(0, 0, text, CellStyle(self.poller.palette.paper, bold=True))
        else:
            self.paint_heading(canvas)

    def paint_heading(self, canvas: Canvas) -> None:
        theme, state = self.poller.theme(), self.poller.state
        played = counted(state.matches, "match", "matches")
        if state.finished:
            progress = [(played, PLAIN), ("  ✓ finished ", theme.accent)]
        elif state.planned:
            length = canvas.width // 6
            done = length * min(state.played, state.planned) // state.planned
            progress = [
                ("practice " if state.practices else "", theme.accent),
                ("━" * done, theme.accent),
                ("─" * (length - done), theme.rule),
                (f" {state.played:,}/{counted(state.planned, 'match', 'matches')} ", PLAIN),
            ]
        else:
            progress = [(played, PLAIN), (" so far ", theme.faint)]
        start = canvas.width - sum(width_of(text) for text, _ in progress)
        x = canvas.write(1, 0, clip(state.arena, 24), BOLD) + 2
        canvas.write(x, 0, clip(self.subject(), start - x - 1), theme.faint)
        canvas.spans(start, 0, progress)
