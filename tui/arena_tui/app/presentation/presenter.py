"""A presentation goes round: a match, its result, and then the standings or the bracket."""

from textual.app import ComposeResult
from textual.containers import Horizontal

from arena.records.view import LiveMatch, View
from arena.scene import Scene, Table
from arena_tournaments.feed import Replay, State
from arena_tournaments.views.bracket import Tie, draw_bracket, round_name
from arena_tournaments.views.match_scene import live_scene, main_scene, practice_scene
from arena_tournaments.views.standings_table import NOT_SEPARATED, standings_columns
from arena_tui.app.feed_poller import FeedPoller, LatestRequest
from arena_tui.app.presentation.announcements import Announcement, by_entrant, match_result
from arena_tui.app.presentation.running_order import Item, RunningOrder
from arena_tui.app.presentation.scoreboard import draw_banner, draw_scores, scoreboard_height
from arena_tui.app.widgets.canvas_view import CanvasView
from arena_tui.app.widgets.match_player import MatchPlayer
from arena_tui.app.widgets.remarks import Remarks
from arena_tui.app.widgets.scene_view import SceneView
from arena_tui.app.widgets.seat_list import SeatList
from arena_tui.render.canvas import BOLD, Canvas

RESULT_SECONDS = 5.0
INTERVAL_SECONDS = 6.0
"""The standings or the bracket stay at least this long between two matches."""
WIDE = 130
"""From this many columns on, the bracket also stands beside a match."""


class Presenter(MatchPlayer):
    """During a match it shows nothing that comes from a later moment than the frame on screen.

    So there are no standings then, no faults, and no time line that would give away the end.
    """

    def __init__(self, poller: FeedPoller, paused: bool) -> None:
        super().__init__(poller, "presenter", paused, share=0.1)
        self._order = RunningOrder(poller.state)
        self._tie: Tie | None = None
        """This tie is revealed when the match on screen is over."""
        self._scores: dict[str, float | None] = {}
        self._announcement: Announcement | None = None
        self._caption = CanvasView(poller, self._paint_caption, "caption")
        self._scoreboard = CanvasView(poller, self._paint_scores, "scoreboard")
        self._banner = CanvasView(poller, self._paint_banner, "announcement")
        self._seats = SeatList(poller, "seats")
        self._stage = SceneView(poller, "stage", single_page=True)
        self._bracket = SceneView(poller, "bracket", single_page=True)
        self._remarks = Remarks(poller)
        self._stage.empty = "Waiting for a match."
        self._next_item = LatestRequest(poller, self._stage, self._begin)
        self.rested = 0.0 if poller.state.finished and poller.state.bracket else INTERVAL_SECONDS

    def compose(self) -> ComposeResult:
        yield self._caption
        yield self._scoreboard
        yield self._banner
        yield self._seats
        yield Horizontal(self._stage, self._bracket)
        yield self._remarks

    def on_resize(self) -> None:
        self.redraw()

    @property
    def _at_result(self) -> bool:
        return self.replay is not None and not self.live and self.frame == self.last

    def wants_live(self) -> bool:
        """A live match of a later round would give away a tie that has not been revealed."""
        if self.paused:
            return False
        if self.live:
            return True
        if self._at_result or self._order.next_tie(self.poller.state) or self._next_item.open:
            return False
        return self.replay is not None or self.rested >= INTERVAL_SECONDS

    def may_show(self, match: LiveMatch) -> bool:
        return self._order.is_due(match.view.labels, self.poller.state)

    def show_result(self, replay: Replay) -> None:
        self._order.saw_live(replay, self.poller.state)
        super().show_result(replay)

    def go_on(self) -> None:
        resting = self.frame == self.last and not self.paused
        if resting and self.rested >= (RESULT_SECONDS if self.replay else INTERVAL_SECONDS):
            self.skip()

    def skip(self) -> None:
        """Go on to a replay's result, from there to the interval, and then to the next match."""
        state = self.poller.state
        if self.live or self._next_item.open:
            return
        if self.frame < self.last:
            self.seek(self.last)
        elif self.replay:
            self._show_interval(self._tie)
        elif self._order.has_next(state):
            self._next_item.ask(lambda feed: self._order.fetch_next(feed, state))

    def _begin(self, item: Item) -> None:
        self._order.catch_up(item.state)
        if item.replay:
            self._tie = item.tie
            self.start(item.replay)
        else:
            self._show_interval(item.tie)

    def _show_interval(self, revealed: Tie | None) -> None:
        if revealed:
            self._order.reveal()
        self.replay = self._tie = None
        self.seek(0)

    def redraw(self) -> None:
        state, view = self.poller.state, self._view()
        rounds = self._order.bracket(state)
        self._scores, self._announcement = {}, None
        if view:
            self._show_match(view)
        elif rounds:
            self._announcement = self._order.announcement(state)
            self._stage.show(draw_bracket(rounds))
        elif state.practices:
            self._stage.show(practice_scene(state.practices))
        elif known := self._order.known(state):
            self._announcement = self._order.announcement(state)
            if len(known.standings) < self.size.height or self.size.width >= WIDE:
                self._scores = {line.entrant: line.score for line in known.standings[:3]}
            self._stage.show(_table(known))
        else:
            self._stage.show([])

        width, height = self.size
        self._bracket.display = bool(view and rounds) and width >= WIDE
        if self._bracket.display:
            self._bracket.show(draw_bracket(rounds)[:1])
        self._seats.display = bool(view) and len(self._scores) > 2 and not self._lists_seats()
        if view and self._seats.display:
            self._seats.show(list(self._scores), [], self.size)
        self._scoreboard.styles.height = scoreboard_height(height) if self._scores else 0
        self._banner.styles.height = (4 if height >= 30 else 2) if self._announcement else 0
        current = not (view or rounds or self._order.has_next(state))
        remarks = self._remarks.lines(width) if current else []
        self._remarks.styles.height = min(len(remarks), height // 8)
        for part in (self._caption, self._scoreboard, self._banner, self._remarks):
            part.redraw()

    def _view(self) -> View | None:
        if self.live:
            return self.live.view
        return self.replay.view.until(self.frame) if self.replay else None

    def _show_match(self, view: View) -> None:
        arena, scores = self.poller.state.arena, view.frames[-1].scores
        if self.replay and self._at_result:
            scores = [seat.score for seat in self.replay.seats]
            self._announcement = match_result(self.replay.seats)
        self._scores = dict.fromkeys(view.labels)
        if scores:
            self._scores |= by_entrant(view.labels, scores)
        scene = live_scene(arena, self.live) if self.live else main_scene(arena, view)
        self._stage.show(scene, len(scene), view.labels)

    def _lists_seats(self) -> bool:
        """Say whether the arena's first picture already names everyone."""
        first = self._stage.scene[0]
        return isinstance(first, Table) and len({*first.seats}) == len(self._stage.seats)

    def _paint_scores(self, canvas: Canvas) -> None:
        draw_scores(canvas, self._scores, self.poller.theme())

    def _paint_banner(self, canvas: Canvas) -> None:
        if self._announcement:
            draw_banner(canvas, self._announcement, self.poller.theme())

    def _paint_caption(self, canvas: Canvas) -> None:
        theme, spans = self.poller.theme(), []
        if match := self.live or self.replay:
            spans.append(("● live", theme.alert) if self.live else ("► replay", theme.accent))
            if rounds := self._order.bracket(self.poller.state):
                spans.append((round_name(len(rounds[-1])), BOLD))
            step = match.view.frames[-1 if self.live else self.frame].time
            spans.append((f"step {step:,}", theme.faint))
        if self.paused:
            spans.append(("‖ paused", theme.accent))
        elif self.speed != 1:
            spans.append((f"{self.speed:g}×", theme.faint))
        x = (canvas.width - sum(len(text) + 3 for text, _ in spans) + 3) // 2
        canvas.spans(x, 0, [(f"{text}   ", style) for text, style in spans])


def _table(state: State) -> Scene:
    """Draw the standings, with the entrants who have no rank yet at the end."""
    columns, names = standings_columns(state.standings), ["entrant", "#", "score", "95%", "wins"]
    rows = [list(row) for row in zip(*(columns[name] for name in names), strict=True)]
    rows += [[line.entrant, "-", "-", "-", "-"] for line in state.provisional]
    title = "Final standings" if state.finished else "Standings so far"
    if not all(line.separated for line in state.standings):
        title += f" ({NOT_SEPARATED})"
    return [Table(title, names, rows)] if rows else []
