"""Following a match while it is played, or else replaying a stored one at a human pace."""

import asyncio
import time
from functools import partial

from textual.widget import Widget

from arena.records.view import LiveMatch
from arena_tournaments.feed import Feed, LiveFeed, Replay, finished_match
from arena_tui.app.feed_poller import FeedPoller, LatestRequest

SPEEDS = (0.25, 0.5, 1, 2, 4, 8, 16, 32)
MATCH_SECONDS = 60
FRAME_RATES = 1.5, 10.0
"""A match takes about `MATCH_SECONDS`, within these frames a second."""
STORING_SECONDS = 2.0
"""A live match that has ended may take this long to appear among the results."""
IDLE_SHARE = 0.4
"""Drawing takes at most this share of one core when no run needs the time."""


def _live_or_result(feed: Feed, following: str | None) -> tuple[LiveMatch | None, Replay | None]:
    live = feed.live(following) if isinstance(feed, LiveFeed) else None
    if following and not (live and live.id == following):
        return None, finished_match(feed, following)
    return live, None


def _moment(match: LiveMatch | None) -> tuple[str, int] | None:
    return (match.id, match.view.frames[-1].time) if match else None


class MatchPlayer(Widget):
    """This keeps a match moving. A subclass draws it, and chooses what comes next."""

    BLANK = True

    def __init__(self, poller: FeedPoller, id: str, paused: bool, share: float) -> None:
        """`share` is the part of one core that drawing may take from a run."""
        super().__init__(id=id)
        self.poller, self.paused = poller, paused
        self.replay: Replay | None = None
        self.live: LiveMatch | None = None
        """A match under way is shown in place of the replay."""
        self.frame, self.speed = 0, 1.0
        self.rested = 0.0
        """The picture has stood still for this many seconds, counted at the player's speed."""
        self._next_live = LatestRequest(poller, self, self._hear)
        self._position, self._share = 0.0, share
        self._ticked = self._heard = time.monotonic()
        self._cpu = time.process_time()

    def redraw(self) -> None:
        raise NotImplementedError

    def wants_live(self) -> bool:
        """Say whether a match under way may be shown now."""
        raise NotImplementedError

    def may_show(self, match: LiveMatch) -> bool:
        return True

    def go_on(self) -> None:
        """Move on to something else if it is time. This is called while no match is live."""
        raise NotImplementedError

    def show_result(self, replay: Replay) -> None:
        """Show the end of the match that was live."""
        self.start(replay, len(replay.view.frames) - 1)

    @property
    def last(self) -> int:
        return len(self.replay.view.frames) - 1 if self.replay else 0

    def start(self, replay: Replay, frame: int = 0) -> None:
        self.replay, self.live = replay, None
        self.seek(frame)

    def seek(self, frame: int) -> None:
        self.frame = max(0, min(frame, self.last))
        self._position, self._ticked, self.rested = self.frame, time.monotonic(), 0.0
        self.redraw()

    def change_speed(self, steps: int) -> None:
        self.speed = SPEEDS[max(0, min(SPEEDS.index(self.speed) + steps, len(SPEEDS) - 1))]
        self.redraw()

    def on_mount(self) -> None:
        self._next_tick = asyncio.get_running_loop().call_soon(self.call_after_refresh, self._tick)

    def on_unmount(self) -> None:
        self._next_tick.cancel()

    def _tick(self) -> None:
        rate = self.speed * max(FRAME_RATES[0], min(self.last / MATCH_SECONDS, FRAME_RATES[1]))
        now, cpu = time.monotonic(), time.process_time()
        passed, cost = now - self._ticked, cpu - self._cpu
        self._ticked, self._cpu = now, cpu
        if self.screen.is_active and self.display:
            self._play(passed, rate)
            self._look_for_live()
            # A live match comes first, so while that question is open its answer decides.
            if not (self.live or self._next_live.open):
                self.go_on()
        # Frames are skipped rather than let drawing slow the run down.
        state = self.poller.state
        share = self._share if state.planned and not state.finished else IDLE_SHARE
        pause = min(cost / share, 1.5)
        # Textual drops a timer that is overdue as it starts, which would stop the match for good.
        delay = max(0.05, min(1 / rate, 0.25), pause)
        self._next_tick = asyncio.get_running_loop().call_later(delay, self.call_later, self._tick)

    def _play(self, seconds: float, rate: float) -> None:
        if self.paused or self.live:
            return
        if self.frame == self.last:
            self.rested += seconds * self.speed
            return
        self._position += seconds * rate
        if (frame := min(int(self._position), self.last)) != self.frame:
            self.frame, self._position = frame, min(self._position, frame + 1)
            self.redraw()

    def _look_for_live(self) -> None:
        """Ask for a newer frame. A live match is followed until its result is stored."""
        over = self.poller.state.finished and not self.live
        if self.wants_live() and not (over or self._next_live.open or self.poller.lost):
            following = self.live.id if self.live else None
            self._next_live.ask(partial(_live_or_result, following=following))

    def _hear(self, found: tuple[LiveMatch | None, Replay | None]) -> None:
        before, (live, result) = self.live, found
        if not self.wants_live():
            return
        if live and not before and not self.may_show(live):
            live = None
        if result:
            self.show_result(result)
        elif live or time.monotonic() > self._heard + STORING_SECONDS:
            self.live, self._heard = live, time.monotonic()
            if _moment(live) != _moment(before):
                self.redraw()
        if not self.live:
            self.go_on()
