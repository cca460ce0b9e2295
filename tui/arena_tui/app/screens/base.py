"""What every screen has: the tournament's name, its progress, and whether the feed is lost."""

from textual.screen import Screen

from arena_tournaments.views.numbers import counted
from arena_tui.app.feed_poller import Spectator
from arena_tui.app.widgets.canvas_view import Picture
from arena_tui.app.widgets.footer import Footer
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, clip, width_of
from arena_tui.render.theme import Pen


class Framed(Screen[None]):
    BLANK = True  # its widgets cover it, so painting it would be wasted

    def __init__(self, spectator: Spectator) -> None:
        super().__init__()
        self.spectator = spectator
        self.banner = Picture(spectator, self._paint_banner, "banner", band=True)
        self.footer = Footer(spectator)

    def subject(self) -> str:
        raise NotImplementedError

    def update(self) -> None:
        """Take in the spectator's state and colours."""
        self.banner.redraw()
        self.footer.redraw()

    def on_screen_resume(self) -> None:
        self.update()

    def _paint_banner(self, canvas: Canvas) -> None:
        ink, state = self.spectator.ink(), self.spectator.state
        if self.spectator.lost:
            canvas.fill(0, 0, canvas.width, 1, ink.palette.alert)
            text = clip(f" LOST, reconnecting: {self.spectator.lost}", canvas.width)
            canvas.write(0, 0, text, Pen(ink.palette.paper, bold=True))
            return
        played = counted(state.matches, "match", "matches")
        if state.finished:
            progress = [(played, PLAIN), ("  ✓ finished ", ink.accent)]
        elif state.planned:
            length = canvas.width // 6
            done = length * min(state.matches, state.planned) // state.planned
            progress = [
                ("practice " * bool(state.practices), ink.accent),
                ("━" * done, ink.accent),
                ("─" * (length - done), ink.rule),
                (f" {state.matches:,}/{state.planned:,} matches ", PLAIN),
            ]
        else:
            progress = [(played, PLAIN), (" so far ", ink.faint)]
        start = canvas.width - sum(width_of(text) for text, _ in progress)
        x = canvas.write(1, 0, clip(state.arena, 24), BOLD) + 2
        canvas.write(x, 0, clip(self.subject(), start - x - 1), ink.faint)
        canvas.spans(start, 0, progress)
