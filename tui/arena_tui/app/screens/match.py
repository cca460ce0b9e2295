"""The match screen: one match, or the live one, with the controls of a video."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.screens.base import BaseScreen
from arena_tui.app.widgets.playback import Playback


class MatchScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        Binding("escape", "app.pop_screen", "Back"),
        Binding("space", "pause", "Pause"),
        Binding("left", "step(-1)", show=False),
        Binding("right", "step(1)", "Step", key_display="←→"),
        Binding("minus,down", "speed(-1)", show=False),
        Binding("plus,equals_sign,up", "speed(1)", "Speed", key_display="+-"),
        *(Binding(str(tenth), f"seek({tenth})", show=False) for tenth in range(1, 10)),
        Binding("0", "seek(0)", "Seek", key_display="0-9"),
        Binding("home", "seek(0)", show=False),
        Binding("end", "seek(10)", show=False),
        Binding("tab", "turn(1)", "Page"),
        Binding("shift+tab", "turn(-1)", show=False),
        Binding("z", "zoom", show=False),
        Binding("n", "neighbour(1)", show=False),
        Binding("p", "neighbour(-1)", show=False),
        Binding("f", "follow", show=False),
    ]

    def __init__(self, poller: FeedPoller, number: int | None, paused: bool) -> None:
        super().__init__(poller)
        self.playback = Playback(poller, "playback", number, paused, share=0.1)

    def compose(self) -> ComposeResult:
        yield self.banner
        yield self.playback
        yield self.footer

    def subject(self) -> str:
        return "following the tournament" if self.playback.following else "replay"

    def update(self) -> None:
        super().update()
        self.playback.redraw()

    def action_pause(self) -> None:
        self.playback.toggle()

    def action_step(self, frames: int) -> None:
        self.playback.paused = True
        self.playback.seek(self.playback.frame + frames)

    def action_speed(self, steps: int) -> None:
        self.playback.change_speed(steps)

    def action_seek(self, tenths: int) -> None:
        self.playback.seek(self.playback.last * tenths // 10)

    def action_turn(self, step: int) -> None:
        self.playback.stage.turn(step)

    def action_zoom(self) -> None:
        self.playback.stage.zoom()

    def action_neighbour(self, step: int) -> None:
        replay, latest = self.playback.replay, self.poller.state.latest or 0
        if replay and 1 <= replay.number + step <= latest:
            self.playback.following = False
            self.playback.open(replay.number + step)
            self.banner.redraw()

    def action_follow(self) -> None:
        self.playback.following = not self.playback.following
        if self.playback.following and (latest := self.poller.state.latest):
            self.playback.paused = False
            self.playback.open(latest)
        self.update()
