"""The match screen: one match, or the live one, with the controls of a video."""

from typing import ClassVar

from textual.app import ComposeResult
from textual.binding import Binding, BindingType

from arena_tui.app.feed_poller import FeedPoller
from arena_tui.app.screens.base import BACK, SPEED_KEYS, BaseScreen
from arena_tui.app.widgets.playback import Playback

_STEP = "Go one frame back or on"
_SEEK = "Seek (or click the time line)"
_TURN = "Turn the page of pictures"
_NEIGHBOUR = "Open the next or the previous match"


class MatchScreen(BaseScreen):
    AUTO_FOCUS = ""
    BINDINGS: ClassVar[list[BindingType]] = [
        BACK,
        Binding("space", "pause", "Pause", tooltip="Pause or play"),
        Binding("left", "step(-1)", show=False, tooltip=_STEP),
        Binding("right", "step(1)", "Step", key_display="←→", tooltip=_STEP),
        *SPEED_KEYS,
        *(Binding(str(n), f"seek({n})", show=False, tooltip=_SEEK) for n in range(1, 10)),
        Binding("0", "seek(0)", "Seek", key_display="0-9", tooltip=_SEEK),
        Binding("home", "seek(0)", show=False, tooltip=_SEEK),
        Binding("end", "seek(10)", show=False, tooltip=_SEEK),
        Binding("tab", "turn(1)", "Page", tooltip=_TURN),
        Binding("shift+tab", "turn(-1)", show=False, tooltip=_TURN),
        Binding("z", "zoom", show=False, tooltip="Show one picture at a time (or click it)"),
        Binding("n", "neighbour(1)", show=False, tooltip=_NEIGHBOUR),
        Binding("p", "neighbour(-1)", show=False, tooltip=_NEIGHBOUR),
        Binding("f", "follow", show=False, tooltip="Follow the tournament, or stop following"),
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
        self.playback.following, self.playback.live = not self.playback.following, None
        if self.playback.following and (latest := self.poller.state.latest):
            self.playback.paused = False
            self.playback.open(latest)
        self.update()
