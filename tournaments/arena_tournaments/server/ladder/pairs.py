"""Pairing where two entrants meet at a time.

A newcomer plays only its own matches, and is ranked once it has met the whole ranked field. When
nobody is waiting, the local entrants play each other again on the latest round's seeds. That gives
all of them the same luck, and takes away any that a repeated upload has found.
"""

from collections.abc import Iterable, Sequence
from itertools import combinations

from msgspec import structs

from arena_tournaments.server.ladder.history import Group
from arena_tournaments.server.ladder.situation import Need, Situation, Step
from arena_tournaments.settings.ladder import Settled


def step(now: Situation) -> Step:
    """Give a changed state if there is one to move to, and otherwise what has to be played."""
    state, settled = now.settings.ladder, now.settings.ladder.settled
    local = [number for number in now.current if not now.is_remote(number)]
    before = [number for number in settled.field if number in now.listed]
    arrived = any(number not in before and now.can_play(number) for number in now.current)
    if settled.format_1 and not arrived and len(settled.seeds) >= now.settings.seeds:
        return state, []
    if state.round.number < state.first_round or not set(local) <= set(state.round.field):
        return structs.replace(state, round=now.next_round(local, {})), []
    if not now.ladder.group_size(list(now.ladder.entrants.values())):
        return structs.replace(state, settled=Settled()), []

    pairs, seeds = _Pairs(now), now.ladder.seeds_needed
    ranked = pairs.admit([] if settled.format_1 else before, seeds)
    needs = pairs.needs_of_newcomers(ranked, seeds)
    if settled.format_1 and (needs or len(ranked) < 2):
        return state, needs
    if settled.format_1 or set(ranked) != set(settled.field):
        return structs.replace(state, settled=pairs.settle(ranked, seeds, settled.round)), []
    if needs or len(ranked) < 2:
        return state, needs

    if len(settled.seeds) < now.settings.seeds:
        seeds, present = now.next_depth, [each for each in ranked if each not in now.gone]
        for field in (ranked, present):
            needs = pairs.needs(combinations(field, 2), seeds)
            if len(field) > 1 and not needs:
                return structs.replace(state, settled=pairs.settle(field, seeds, settled.round)), []
    elif settled.round < (round := state.round.number):
        needs = pairs.needs(combinations(set(local) & set(ranked), 2), seeds, round)
        if not needs:
            return structs.replace(state, settled=pairs.settle(ranked, seeds, round)), []
    return state, needs


class _Pairs:
    def __init__(self, now: Situation) -> None:
        self._now = now
        self._seatings = now.ladder.seatings(list(now.ladder.entrants.values())[:2])

    def admit(self, ranked: list[int], seeds: int) -> list[int]:
        """Add each newcomer that has met all the ranked who can be waited for. The rest leave."""
        now, changed = self._now, True
        while changed:
            changed = False
            for newcomer in self._newcomers(ranked):
                rivals = self._rivals(newcomer, ranked)
                met = [rival for rival in rivals if self._depth((newcomer, rival)) >= seeds]
                excused = set() if newcomer in now.gone else now.gone
                if set(rivals) <= {*met, *excused} and (met or len(ranked) < 2):
                    ranked, changed = [*met, newcomer], True
        return ranked

    def needs_of_newcomers(self, ranked: Sequence[int], seeds: int) -> list[Need]:
        """Each newcomer meets the ranked, and then the newcomers who will be ranked before it."""
        now, needs = self._now, []
        field = [number for number in ranked if number not in now.gone]
        for newcomer in filter(now.can_play, self._newcomers(ranked)):
            rivals = self._rivals(newcomer, field)
            own = self.needs(((newcomer, rival) for rival in rivals), seeds)
            needs += sorted(own, key=lambda need: need.trials.start)
            field.append(newcomer)
        return needs

    def needs(self, pairs: Iterable[tuple[int, int]], seeds: int, since: int = 0) -> list[Need]:
        depths = {_group(pair): self._depth(pair, since) for pair in pairs}
        return [
            Need(group, range(depth, seeds), since)
            for group, depth in depths.items()
            if depth < seeds
        ]

    def settle(self, field: Sequence[int], seeds: int, round: int) -> Settled:
        if len(field) < 2:
            return Settled(field=tuple(field))
        groups = list(combinations(sorted(field), 2))
        trials = [self._now.history.matches(groups, each, self._seatings) for each in range(seeds)]
        failed = self._now.nonfinishers(field, [match for trial in trials for match in trial])
        counted = tuple(
            tuple(match.number for match in trial if failed.keys().isdisjoint(match.group))
            for trial in trials
        )
        return Settled(round, tuple(sorted(field)), counted, failed)

    def _newcomers(self, ranked: Sequence[int]) -> list[int]:
        """Local entrants come first, since they never keep another waiting."""
        return sorted(self._now.current.keys() - set(ranked), key=self._order)

    def _order(self, number: int) -> tuple[bool, int]:
        return self._now.is_remote(number), number

    def _rivals(self, newcomer: int, field: Sequence[int]) -> list[int]:
        """A newcomer does not meet the agent that it replaces."""
        entrants = self._now.ladder.entrants
        return [number for number in field if entrants[number].label != entrants[newcomer].label]

    def _depth(self, pair: tuple[int, int], since: int = 0) -> int:
        return self._now.history.depth(_group(pair), self._seatings, since)


def _group(pair: tuple[int, int]) -> Group:
    return min(pair), max(pair)
