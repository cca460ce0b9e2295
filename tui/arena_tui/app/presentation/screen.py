"""The presentation screen."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.presentation.presenter import Presenter
from arena_tui.app.screens.base import BACK, SPEED_KEYS, BaseScreen
from arena_tui.render.canvas import BOLD, Canvas, clip


class PresentationScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("space", "pause", "Pause", tooltip="Pause or play"),
        Binding(
            "n,right,pagedown",
            "skip",
            "Next",
            key_display="n",
            tooltip="Skip to the result, or to what follows",
        ),
        *SPEED_KEYS,
    ]

    def __init__(self, poller: FeedPoller, title: str | None, paused: bool) -> None:
        super().__init__(poller)
        kind = "contest" if poller.state.kind == "server" else "tournament"
        self._title = title or f"{poller.state.arena} {kind}".capitalize()
        self.presenter = Presenter(poller, paused)

    def compose(self) -> ComposeResult:
        yield self.banner
        yield self.presenter
        yield self.footer

    def paint_heading(self, canvas: Canvas) -> None:
        title = clip(self._title, canvas.width - 2)
        canvas.centre(canvas.width // 2, canvas.height // 2, title, BOLD)

    def on_resize(self) -> None:
        self.banner.styles.height = 3 if self.size.height >= 36 else 1

    def update(self) -> None:
        super().update()
        self.presenter.redraw()

    def action_pause(self) -> None:
        self.presenter.paused = not self.presenter.paused
        self.presenter.redraw()

    def action_skip(self) -> None:
        self.presenter.skip()

    def action_speed(self, steps: int) -> None:
        self.presenter.change_speed(steps)
