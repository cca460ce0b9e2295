"""Showing a match while it is played, or else stored ones at a human pace."""

import asyncio
import time
from functools import partial

from textual.app import ComposeResult
from textual.events import Click
from textual.widget import Widget

from arena.records.view import LiveMatch
from arena_tournaments.feed import Feed, LiveFeed, Replay, finished_match
from arena_tournaments.views.match_scene import live_scene, match_scene, practice_scene
from arena_tournaments.views.numbers import digits_for, figure
from arena_tui.app.feed_poller import FeedPoller, LatestRequest
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.scene_view import SceneView
from arena_tui.render.canvas import BOLD, PLAIN, Canvas, Span, clip, width_of
from arena_tui.render.series import flow

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
MATCH_SECONDS = 60
FRAME_RATES = 1.5, 10.0
"""A match takes about `MATCH_SECONDS`, within these frames a second."""
REST_SECONDS = 3.0
"""On a match's last frame, before the next one."""
IDLE_SHARE = 0.4
"""Of one core, the most that drawing takes when no run needs the time."""


def _live_or_result(feed: Feed, following: str | None) -> tuple[LiveMatch | None, Replay | None]:
    live = feed.live(following) if isinstance(feed, LiveFeed) else None
    if following and not (live and live.id == following):
        return None, finished_match(feed, following)
    return live, None


def _moment(match: LiveMatch | None) -> tuple[str, int] | None:
    return (match.id, match.view.frames[-1].time) if match else None


class Playback(Widget, can_focus=True):
    """The seats, the scene and a time line. While `following`, it picks the next match itself."""

    BLANK = True

    def __init__(
        self, poller: FeedPoller, id: str, number: int | None, paused: bool, share: float
    ) -> None:
        """`share` is the part of one core that drawing may take from a run."""
        super().__init__(id=id)
        self.poller, self.paused = poller, paused
        self.following = number is None
        self.replay: Replay | None = None
        self.live: LiveMatch | None = None
        """A match under way, which is shown in place of the replay."""
        self.frame, self.speed = 0, 1.0
        self.stage = SceneView(poller, "stage")
        self._seats = CanvasView(poller, self._paint_seats, "seats")
        self._timeline = CanvasView(poller, self._paint_timeline, "timeline")
        self._wanted, self._newest_seen = number, 0
        self._next_replay = LatestRequest(poller, self, self._start)
        self._next_live = LatestRequest(poller, self.stage, self._hear)
        self._result_until = 0.0
        self._position, self._ticked = 0.0, time.monotonic()
        self._track, self._share = (0, 1), share
        self._cpu = time.process_time()

    def compose(self) -> ComposeResult:
        yield self._seats
        yield self.stage
        yield self._timeline

    def on_mount(self) -> None:
        if self.replay or self.live:
            self.redraw()
        elif self._wanted:
            self.open(self._wanted)
        self._next_tick = asyncio.get_running_loop().call_soon(self.call_after_refresh, self._tick)

    def on_unmount(self) -> None:
        self._next_tick.cancel()

    def take_over(self, other: "Playback") -> None:
        """Go on from where another playback is."""
        self.replay, self.frame, self._position = other.replay, other.frame, other._position
        self._newest_seen, self.live = other._newest_seen, other.live

    @property
    def last(self) -> int:
        return len(self.replay.view.frames) - 1 if self.replay else 0

    @property
    def practising(self) -> bool:
        return self.following and not self.live and bool(self.poller.state.practices)

    def open(self, number: int) -> None:
        self._next_replay.ask(lambda feed: feed.match(number))

    def _start(self, replay: Replay) -> None:
        self.replay, self._newest_seen = replay, max(self._newest_seen, replay.number)
        self.live = None
        self.seek(0)

    def _look_for_live(self) -> None:
        """Ask for a newer frame. A live match is followed to its result, which then stays."""
        wanted = self.following and not (self.paused and (self.live or self.replay))
        busy = self._next_live.open or self.poller.lost or time.monotonic() < self._result_until
        if wanted and not busy and (self.live or not self.poller.state.finished):
            following = self.live.id if self.live else None
            self._next_live.ask(partial(_live_or_result, following=following))

    def _hear(self, found: tuple[LiveMatch | None, Replay | None]) -> None:
        before, (live, result) = self.live, found
        if not self.following:
            return
        self.live = live
        if result:
            self._start(result)
            self.seek(self.last)
            self._result_until = time.monotonic() + REST_SECONDS
        elif _moment(live) != _moment(before):
            self.redraw()

    def seek(self, frame: int) -> None:
        self.frame = max(0, min(frame, self.last))
        self._position, self._ticked = self.frame, time.monotonic()
        self.redraw()

    def toggle(self) -> None:
        self.paused = not self.paused
        self.seek(0 if self.frame == self.last and not self.paused else self.frame)

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + steps, len(SPEEDS) - 1))]
        self._timeline.redraw()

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
        self._seats.redraw()
        self._timeline.redraw()

    def _tick(self) -> None:
        rate = self.speed * max(FRAME_RATES[0], min(self.last / MATCH_SECONDS, FRAME_RATES[1]))
        now, cpu = time.monotonic(), time.process_time()
        passed, cost = now - self._ticked, cpu - self._cpu
        self._ticked, self._cpu = now, cpu
        if self.screen.is_active and self.display and not self._next_replay.open:
            self._look_for_live()
            if not self.live:
                self._advance(passed * rate, REST_SECONDS * rate / self.speed)
        # Frames are skipped rather than let drawing slow the run down.
        state = self.poller.state
        share = self._share if state.planned and not state.finished else IDLE_SHARE
        pause = min(cost / share, 1.5)
        # Textual drops a timer that is overdue as it starts, which would stop the match for good.
        delay = max(0.05, min(1 / rate, 0.25), pause)
        self._next_tick = asyncio.get_running_loop().call_later(delay, self.call_later, self._tick)

    def _advance(self, frames: float, rest: float) -> None:
        latest = self.poller.state.latest
        if self.replay and not self.paused and not self.practising:
            self._position += frames
            if (frame := min(int(self._position), self.last)) != self.frame:
                self.frame, self._position = frame, min(self._position, frame + 1)
                self.redraw()
        if self.poller.lost or not latest:
            return
        if self.replay is None:
            self.open(self._wanted or latest)
        elif self.following and not self.paused and self._position >= self.last + 1 + rest:
            # With nothing new to show, it goes back through the earlier matches.
            self.open(latest if latest != self._newest_seen else self.replay.number - 1 or latest)

    def _paint_seats(self, canvas: Canvas) -> None:
        theme, items = self.poller.theme(), list[Span]()
        if self.practising:
            items = [theme.named(each.label) for each in self.poller.state.practices]
        elif self.live:
            labels, now = self.live.view.labels, self.live.view.frames[-1].scores
            items = [theme.named(label) for label in labels]
            scored = [
                (f"{text} {figure(score, digits_for(now))}", style)
                for (text, style), score in zip(items, now, strict=False)
            ]
            if scored and sum(width_of(text) + 2 for text, _ in scored) <= canvas.width:
                items = scored
        elif self.replay:
            seats, scores = self.replay.seats, self.replay.view.frames[self.frame].scores
            digits = digits_for([seat.score for seat in seats])
            for seat, score in zip(seats, scores, strict=True):
                label, style = theme.named(seat.label)
                label = clip(label, max(8, canvas.width // len(seats) - 10))
                shown = figure(seat.score if self.frame == self.last else score, digits)
                items.append((f"{label} {f'✗ {seat.fault.kind}' if seat.fault else shown}", style))
            roomy = sum(width_of(text) + 2 for text, _ in items) <= canvas.width
            items = items if roomy else [theme.named(seat.label) for seat in seats]
        if items:
            canvas.spans(1, 0, flow(items, canvas.width - 1, 1, theme.faint)[0])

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
                ("following " * self.following, theme.faint),
            ]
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
