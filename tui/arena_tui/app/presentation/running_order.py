"""What a presentation has shown, what it may show of a bracket, and what comes next."""

from contextlib import suppress
from typing import NamedTuple

from arena.errors import InputError
from arena_tournaments.feed import Feed, Query, Replay, State
from arena_tournaments.views.bracket import Tie, decided, first_decided
from arena_tui.app.presentation.announcements import Announcement, tie_result, tournament_result


class Item(NamedTuple):
    """This is a match to replay, a tie to reveal, or the one and then the other."""

    replay: Replay | None
    tie: Tie | None
    state: State
    """This is the tournament as it was when the item was chosen."""


class RunningOrder:
    """A finished knockout is presented from its first tie, and a running one from where it is."""

    def __init__(self, state: State) -> None:
        self._revealed = 0 if state.finished else len(decided(state.bracket))
        self._newest_seen = 0
        self._known: State | None = None
        self._seen_live: set[frozenset[str]] = set()

    def bracket(self, state: State) -> list[list[Tie]]:
        """Give the bracket as far as the audience knows it."""
        return first_decided(state.bracket, self._revealed)

    def known(self, state: State) -> State | None:
        """Give the latest state whose standings do not hold the next match to be replayed."""
        if not self.has_next(state):
            self._known = state
        return self._known

    def is_due(self, labels: list[str], state: State) -> bool:
        """A match of a knockout is due if it belongs to a tie that the audience knows is open."""
        if not state.bracket:
            return True
        field = {label for tie in state.bracket[0] for label in tie.labels}
        ties = self.bracket(state)[-1]
        return any(field & {*labels} <= {*tie.labels} for tie in ties if not tie.winner)

    def next_tie(self, state: State) -> Tie | None:
        """Give the first tie that is decided and has not been revealed."""
        return next(iter(decided(state.bracket)[self._revealed :]), None)

    def has_next(self, state: State) -> bool:
        if state.bracket:
            return self.next_tie(state) is not None
        return (state.latest or 0) > self._newest_seen

    def fetch_next(self, feed: Feed, state: State) -> Item:
        """Find the next tie's last match, or else the newest match. Ask `has_next` first."""
        tie = self.next_tie(state)
        with suppress(InputError):  # a match that cannot be shown is skipped
            if tie is None:
                return Item(feed.match(state.latest or 0), None, state)
            if frozenset(tie.labels) not in self._seen_live:
                return Item(_last_meeting(feed, *tie.labels), tie, state)
        return Item(None, tie, state)

    def catch_up(self, state: State) -> None:
        """No match that this state holds will be replayed from now on."""
        self._known, self._newest_seen = state, max(self._newest_seen, state.latest or 0)

    def saw_live(self, replay: Replay, state: State) -> None:
        self.catch_up(state)
        self._newest_seen = max(self._newest_seen, replay.number)
        for tie in state.bracket[-1] if state.bracket else ():
            if {*tie.labels} <= {*replay.view.labels}:
                self._seen_live.add(frozenset(tie.labels))

    def reveal(self) -> None:
        self._revealed += 1

    def announcement(self, state: State) -> Announcement | None:
        """Say how the tie that was revealed last went, or who has won the tournament."""
        if not state.bracket:
            return None if self.has_next(state) else tournament_result(state)
        rounds = self.bracket(state)
        if not (ties := decided(rounds)):
            return None
        return tie_result(ties[-1], final=rounds[-1] == ties[-1:])


def _last_meeting(feed: Feed, first: str, second: str) -> Replay | None:
    """There is none in an arena that is played alone."""
    for line in feed.matches(Query(second[:200], first, limit=500)).lines:
        if second in line.labels:
            return feed.match(line.number)
    return None
