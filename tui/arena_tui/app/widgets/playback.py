"""A match with its seats, its scene and a time line."""

from textual.app import ComposeResult
from textual.events import Click

from arena_tournaments.feed import Replay
from arena_tournaments.views.match_scene import live_scene, match_scene, practice_scene
from arena_tournaments.views.numbers import digits_for, figure
from arena_tui.app.feed_poller import FeedPoller, LatestRequest
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.match_player import MatchPlayer
from arena_tui.app.widgets.scene_view import SceneView
from arena_tui.app.widgets.seat_list import SeatList
from arena_tui.render.canvas import BOLD, PLAIN, Canvas

REST_SECONDS = 3.0
"""A match's last frame stays this long before the next match."""


class Playback(MatchPlayer, can_focus=True):
    """While `following`, it picks the next match itself."""

    def __init__(
        self, poller: FeedPoller, id: str, number: int | None, paused: bool, share: float
    ) -> None:
        super().__init__(poller, id, paused, share)
        self.following = number is None
        self.stage = SceneView(poller, "stage")
        self._seats = SeatList(poller, "seats")
        self._timeline = CanvasView(poller, self._paint_timeline, "timeline")
        self._wanted, self._newest_seen = number, 0
        self._next_replay = LatestRequest(poller, self.stage, self.start)
        self._track = 0, 1

    def compose(self) -> ComposeResult:
        yield self._seats
        yield self.stage
        yield self._timeline

    def on_mount(self) -> None:
        if self.replay or self.live:
            self.redraw()
        elif self._wanted:
            self.open(self._wanted)

    def on_resize(self) -> None:
        self._show_seats()

    def take_over(self, other: "Playback") -> None:
        """Go on from where another playback is."""
        self.replay, self.frame, self._position = other.replay, other.frame, other.frame
        self._newest_seen, self.live = other._newest_seen, other.live

    @property
    def practising(self) -> bool:
        return self.following and not self.live and bool(self.poller.state.practices)

    def open(self, number: int) -> None:
        self._next_replay.ask(lambda feed: feed.match(number))

    def start(self, replay: Replay, frame: int = 0) -> None:
        self._newest_seen = max(self._newest_seen, replay.number)
        super().start(replay, frame)

    def toggle(self) -> None:
        self.paused = not self.paused
        self.seek(0 if self.frame == self.last and not self.paused else self.frame)

    def wants_live(self) -> bool:
        if not self.following or self._next_replay.open:
            return False
        if self.paused:
            return not (self.live or self.replay)
        at_result = self.replay and not self.live and self.frame == self.last
        return not (at_result and self.rested < REST_SECONDS)

    def go_on(self) -> None:
        latest = self.poller.state.latest
        if self.poller.lost or not latest or self._next_replay.open:
            return
        if self.replay is None:
            self.open(self._wanted or latest)
        elif self.following and not self.paused and self.rested > REST_SECONDS:
            # With nothing new to show, it goes back through the earlier matches.
            self.open(latest if latest != self._newest_seen else self.replay.number - 1 or latest)

    def redraw(self) -> None:
        state = self.poller.state
        if self.practising:
            self.stage.show(practice_scene(state.practices))
        elif self.live:
            scene = live_scene(state.arena, self.live)
            self.stage.show(scene, len(scene), self.live.view.labels)
        elif self.replay:
            view = self.replay.view.until(self.frame)
            self.stage.show(*match_scene(state.arena, view), view.labels)
        else:
            self.stage.show([])
        self._show_seats()
        self._timeline.redraw()

    def _show_seats(self) -> None:
        labels, scores = list[str](), list[str]()
        if self.practising:
            labels = [each.label for each in self.poller.state.practices]
        elif self.live:
            labels, now = self.live.view.labels, self.live.view.frames[-1].scores
            scores = [figure(score, digits_for(now)) for score in now]
        elif self.replay:
            seats, now = self.replay.seats, self.replay.view.frames[self.frame].scores
            labels, digits = self.replay.view.labels, digits_for([seat.score for seat in seats])
            for seat, score in zip(seats, now, strict=True):
                shown = figure(seat.score if self.frame == self.last else score, digits)
                scores.append(f"✗ {seat.fault.kind}" if seat.fault else shown)
        self._seats.show(labels, scores, self.size)

    def _paint_timeline(self, canvas: Canvas) -> None:
        theme = self.poller.theme()
        if self.practising:
            canvas.write(1, 0, "Practice is under way. The matches follow.", theme.faint)
        elif self.live:
            step = f"step {self.live.view.frames[-1].time:,}"
            state = (" ‖ paused ", theme.accent) if self.paused else (" ● live ", theme.alert)
            canvas.spans(0, 0, [state, (step, BOLD)])
        elif self.replay:
            frames = self.replay.view.frames
            end = f"{frames[-1].time:,}"
            clock = f" {frames[self.frame].time:>{len(end)},}/{end}  {self.speed:g}× "
            spans = [
                (" ‖ paused " if self.paused else " ► playing ", theme.accent),
                (f"#{self.replay.number} ", BOLD),
            ]
            if self.following:
                spans.append(("following ", theme.faint))
            start = canvas.spans(0, 0, spans)
            self._track = start, max(1, canvas.width - len(clock) - start - 1)
            done = round(self._track[1] * self.frame / max(self.last, 1))
            rest = "─" * (self._track[1] - done)
            canvas.spans(
                start, 0, [("━" * done + "●", theme.accent), (rest, theme.rule), (clock, PLAIN)]
            )

    def on_click(self, event: Click) -> None:
        if event.widget is self._timeline:
            start, length = self._track
            column = event.screen_x - self._timeline.region.x
            if column < start:
                self.toggle()
            else:
                self.seek(round((column - start) / length * self.last))
