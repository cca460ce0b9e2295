"""Choosing and drawing what the site shows as its live match."""

import time
from typing import Literal

from msgspec import Struct

from arena.records.view import LiveMatch
from arena_tournaments.feed import State, finished_match
from arena_tournaments.report.replays import Figures, final_scores, scores
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.match_scene import live_scene, main_scene
from arena_tournaments.web.public_feed import PublicFeed

RESULT_SECONDS = 4.0
"""How long the result of a live match stays before the next match."""
STORING_SECONDS = 1.0
"""How long a live match that has ended may take to appear among the results."""
FEATURE_SECONDS = 30.0
"""Every browser replays the same match, which changes at most this often, so it is drawn once."""
PLOT_SECONDS = 1.0


class Shown(Struct, frozen=True):
    """What a browser puts on the stage. It fetches the frames of a replay for itself."""

    mode: Literal["waiting", "live", "result", "replay"]
    match: int | None = None
    step: int | None = None
    pieces: tuple[str, ...] = ()


class Stage:
    """It follows a live match to its result. With none under way, it offers the newest replay."""

    def __init__(self, feed: PublicFeed) -> None:
        self._feed, self._shown = feed, Shown("waiting")
        self._following: str | None = None
        self._figures = Figures(Badges())
        self._seen = self._plotted = self._held_until = 0.0

    def next(self, state: State) -> Shown:
        """What to show now."""
        now = time.monotonic()
        if self._shown.mode == "result" and now < self._held_until:
            return self._shown
        live = self._feed.live(self._following)
        if self._following and not (live and live.id == self._following):
            if result := self._result(self._following, state):
                self._shown, self._held_until = result, now + RESULT_SECONDS
            if result or now > self._seen + STORING_SECONDS:
                self._following = None
        elif live:
            self._shown, self._seen = self._live(live, state, now), now
        elif state.latest is None:
            self._shown = Shown("waiting")
        elif self._shown.mode != "replay" or now >= self._held_until:
            self._shown, self._held_until = Shown("replay", state.latest), now + FEATURE_SECONDS
        return self._shown

    def _live(self, live: LiveMatch, state: State, now: float) -> Shown:
        view, step = live.view, live.view.frames[-1].time
        plots_due = now >= self._plotted + PLOT_SECONDS
        if live.id == self._following and step == self._shown.step and not plots_due:
            return self._shown
        if live.id != self._following or plots_due:
            self._figures, self._plotted = Figures(Badges(state.labels, view.labels)), now
        self._following = live.id
        figures = self._figures.draw(live_scene(state.arena, live))
        return Shown("live", None, step, (scores(view, self._figures.badges), *figures))

    def _result(self, id: str, state: State) -> Shown | None:
        """The last frame of a match, once it is stored."""
        replay = finished_match(self._feed, id)
        if replay is None:
            return None
        badges = Badges(state.labels, replay.view.labels)
        figures = Figures(badges).draw(main_scene(state.arena, replay.view))
        return Shown("result", replay.number, None, (final_scores(replay.seats, badges), *figures))
