"""What every screen has: the tournament's name, its progress, and whether the feed is lost."""

from textual.screen import Screen

from arena.text import counted
from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.footer import Footer
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, clip, width_of
from arena_tui.render.theme import CellStyle


class BaseScreen(Screen[None]):
    BLANK = True  # its widgets cover it, so painting it would be wasted

    def __init__(self, poller: FeedPoller) -> None:
        super().__init__()
        self.poller = poller
        self.banner = CanvasView(poller, self._paint_banner, "banner", band=True)
        self.footer = Footer(poller)

    def subject(self) -> str:
        raise NotImplementedError

    def update(self) -> None:
        """Take in the poller's state and colours."""
        self.banner.redraw()
        self.footer.redraw()

    def on_screen_resume(self) -> None:
        self.update()

    def _paint_banner(self, canvas: Canvas) -> None:
        theme, state = self.poller.theme(), self.poller.state
        if self.poller.lost:
            canvas.fill(0, 0, canvas.width, 1, theme.palette.alert)
            text = clip(f" LOST, reconnecting: {self.poller.lost}", canvas.width)
            canvas.write(0, 0, text, CellStyle(theme.palette.paper, bold=True))
            return
        played = counted(state.matches, "match", "matches")
        if state.finished:
            progress = [(played, PLAIN), ("  ✓ finished ", theme.accent)]
        elif state.planned:
            length = canvas.width // 6
            done = length * min(state.played, state.planned) // state.planned
            progress = [
                ("practice " * bool(state.practices), theme.accent),
                ("━" * done, theme.accent),
                ("─" * (length - done), theme.rule),
                (f" {state.played:,}/{state.planned:,} matches ", PLAIN),
            ]
        else:
            progress = [(played, PLAIN), (" so far ", theme.faint)]
        start = canvas.width - sum(width_of(text) for text, _ in progress)
        x = canvas.write(1, 0, clip(state.arena, 24), BOLD) + 2
        canvas.write(x, 0, clip(self.subject(), start - x - 1), theme.faint)
        canvas.spans(start, 0, progress)
