"""All that pairing may know, and what both of its methods share."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

from arena.entrants.entrant import Entrant
from arena_tournaments.formats.ladder import Ladder
from arena_tournaments.server.ladder.history import Group, History, Played
from arena_tournaments.settings.ladder import Failures, LadderRound, LadderState
from arena_tournaments.settings.settings import Settings


class Need(NamedTuple):
    """A group that has yet to play some matches of these trials, in round `since` or later."""

    group: Group
    trials: range
    since: int


Step = tuple[LadderState, list[Need]]
"""A ladder's next state, and what is to be played, with the most urgent first."""


@dataclass(frozen=True)
class Situation:
    settings: Settings
    history: History
    online: Collection[int]
    """The remote entrants that can play now."""
    away: Collection[int]
    """The remote entrants that nobody waits for. One that has only just left is in neither."""
    fresh_seed: str
    """A secret for the next round, should one begin."""

    @cached_property
    def ladder(self) -> Ladder:
        return Ladder(self.settings)

    @cached_property
    def current(self) -> dict[int, Entrant]:
        """The entrants that have been neither replaced nor withdrawn, in order of entry."""
        return {each.number: each for each in self.settings.entrants if not each.house}

    @cached_property
    def listed(self) -> set[int]:
        """Those who may have a line. A replaced agent keeps its own until its successor is away."""
        coming = {each.label for number, each in self.current.items() if number not in self.away}
        replaced = {each.number for each in self.settings.replaced if each.label in coming}
        return replaced | self.current.keys()

    @cached_property
    def gone(self) -> set[int]:
        """Those who cannot be waited for: players who are away, and agents that play no more."""
        successors = {each.label: each for each in self.current.values()}
        gone = set(self.away)
        for old in self.settings.replaced:
            new = successors[old.label]
            # A match is named by its agents, so the two could not both play one seed.
            returned = (old.source, old.parameters) == (new.source, new.parameters)
            if returned or old.source.kind == "remote":
                gone.add(old.number)
        return gone

    @property
    def next_depth(self) -> int:
        """The seeds that the standings are to rest on next. They grow by a tenth at a time."""
        depth = len(self.settings.ladder.settled.seeds)
        return min(self.settings.seeds, depth + max(1, depth // 10))

    def entrants(self, numbers: Iterable[int]) -> list[Entrant]:
        return [self.ladder.entrants[number] for number in numbers]

    def is_remote(self, number: int) -> bool:
        return self.ladder.entrants[number].source.kind == "remote"

    def can_play(self, number: int) -> bool:
        return number in self.online or not self.is_remote(number)

    def next_round(self, field: Iterable[int], nonfinishers: Failures) -> LadderRound:
        state = self.settings.ladder
        number = max(state.round.number + 1, state.first_round)
        return LadderRound(number, self.fresh_seed, tuple(field), nonfinishers)

    def nonfinishers(self, field: Sequence[int], matches: Sequence[Played]) -> Failures:
        """Those who faulted and finished none of these matches, if the rest can play without."""
        faulted = {number for match in matches for number in match.faulted}
        if not faulted:
            return {}
        failing = faulted - {number for match in matches for number in match.finished}
        rest = self.entrants(number for number in field if number not in failing)
        if not self.ladder.group_size(rest):
            return {}
        return {
            number: tuple(match.number for match in matches if number in match.group)
            for number in sorted(failing)
        }
