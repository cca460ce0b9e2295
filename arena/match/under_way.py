"""A match while it is played, as far as viewers may see it."""

from collections.abc import Callable
from functools import cached_property

from arena.game import Game
from arena.hosting.hosts import Hosts
from arena.hosting.players import Players
from arena.plans.plan import MatchPlan
from arena.records.frames import FrameSampler
from arena.records.view import Frame, LiveMatch, Notes, View


class MatchUnderWay:
    """Another thread may use it. It reads the frames that are kept anyway, and never the game."""

    def __init__(
        self, plan: MatchPlan, hosts: Hosts, game: Game, players: Players, frames: FrameSampler
    ) -> None:
        self._plan, self._hosts, self._players, self._frames = plan, hosts, players, frames
        self._backdrop, self._public = game.backdrop(), game.public

    @cached_property
    def id(self) -> str:
        return self._plan.id

    @property
    def time(self) -> int | None:
        """The time of the newest frame, or None before the first."""
        return self._frames.items[-1].time if self._frames.items else None

    def for_viewers(self) -> LiveMatch:
        """The match so far. Where a seat could be among the viewers, only what is public of it."""
        labels, frames = [each.label for each in self._plan.entrants()], self._frames.items.copy()
        if not _reaches_network(self._plan, self._hosts):
            notes = [self._players.by_seat[seat].note_log.notes() for seat in range(len(labels))]
            return LiveMatch(self.id, View(labels, self._backdrop, frames, notes), "everything")
        backdrop = None
        if self._public == "snapshots":
            backdrop = self._backdrop
        elif self._public == "scores":
            frames = [Frame(frame.time, frame.scores, None) for frame in frames]
        else:
            frames = [Frame(frames[-1].time, (), None)]
        no_notes: list[Notes] = [{} for _ in labels]
        return LiveMatch(self.id, View(labels, backdrop, frames, no_notes), self._public)


Watch = Callable[[MatchUnderWay | None], None]
"""It hears of a match when its agents have started, and then None when the match has ended."""


def _reaches_network(plan: MatchPlan, hosts: Hosts) -> bool:
    """Whether any seat is held by somebody's code that is not confined here."""
    for entrant in plan.entrants():
        source = entrant.source
        if source.kind == "remote":
            return True
        runs_foreign_code = not source.is_own and source.kind != "broken"
        if runs_foreign_code and hosts.host_for(plan.conditions, entrant) != "confined":
            return True
    return False
