"""Which matches a ladder has played, in the form that pairing asks about."""

from collections.abc import Collection, Iterable
from itertools import groupby
from typing import NamedTuple

from arena_tournaments.formats.ladder import MOST_SEATINGS
from arena_tournaments.ranking.scores import Scores

Group = tuple[int, ...]
"""The numbers of the ranked entrants in a match, in rising order."""


class Played(NamedTuple):
    number: int
    round: int
    group: Group
    faulted: frozenset[int]
    finished: frozenset[int]
    """Those who played it to its end. To survive a rival's fault in a walkover is not that."""


class History:
    """It keeps the match of the latest round for each group, trial and seating.

    A match's seating is what remains of its position after division by `MOST_SEATINGS`.
    """

    def __init__(self, house: Collection[int], first_round: int = 0) -> None:
        self._house, self._first_round = set(house), first_round
        self._matches: dict[tuple[Group, int, int], Played] = {}
        self._depths: dict[tuple[Group, bool], tuple[int, int]] = {}
        self.latest = self.next_position = 0
        """The highest number of a match, and a position above all that have been used."""

    def add(self, scores: Scores, walkovers: Collection[int] = ()) -> None:
        """Take in more matches. `walkovers` are the numbers of those that a fault ended."""
        rows = scores[["match", "round", "position", "trial", "entrant", "fault"]].tolist()
        for (number, round, position, trial), seats in groupby(rows, lambda row: row[:4]):
            self.latest = max(self.latest, number)
            self.next_position = max(self.next_position, position + 1)
            ranked = [row[4:] for row in seats if row[4] not in self._house]
            group = tuple(sorted({entrant for entrant, _ in ranked}))
            faulted = frozenset(entrant for entrant, fault in ranked if fault)
            sound = frozenset(entrant for entrant, fault in ranked if not fault)
            key = group, trial, position % MOST_SEATINGS
            if round >= self._first_round and not self.has(*key, since=round):
                finished = frozenset() if number in walkovers else sound
                self._matches[key] = Played(number, round, group, faulted, finished)

    def has(self, group: Group, trial: int, seating: int, since: int = 0) -> bool:
        """Whether this match has been played in the round `since`, or in a later one."""
        played = self._matches.get((group, trial, seating))
        return played is not None and played.round >= since

    def depth(self, group: Group, seatings: int, since: int = 0) -> int:
        """How many trials, from the first on, a group has played in all its seatings."""
        asked, depth = self._depths.get((group, since > 0), (since, 0))
        if asked != since:
            depth = 0
        while all(self.has(group, depth, seating, since) for seating in range(seatings)):
            depth += 1
        self._depths[group, since > 0] = since, depth
        return depth

    def matches(self, groups: Iterable[Group], trial: int, seatings: int) -> list[Played]:
        """The matches of a trial that these groups have played in full."""
        return [self._matches[group, trial, each] for group in groups for each in range(seatings)]
