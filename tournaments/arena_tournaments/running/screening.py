"""Finding, before the rest is played, the entrants that never finish a match.

Such an entrant must change nothing for the others, so the schedule is then made without it. The
matches that are tried belong to the first round, so in a sound field none is played in vain.
Who is left out depends on the field and the seed alone.
"""

from collections import defaultdict
from collections.abc import Callable, Sequence
from itertools import islice

from msgspec import structs

from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena_tournaments.formats.format import Round
from arena_tournaments.formats.schedule import format_of, next_round, placed
from arena_tournaments.ranking.scores import SCREENING
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.writer import Store

MOST_ON_FIRST_SEED = 50
MOST_SEEDS = 20
LOADING_TRIES = 3
"""An agent that fails to load on so many seeds is not tried further."""

Play = Callable[[Sequence[MatchPlan], Round], None]
"""Plays those of some matches that are missing. It is told the round that they belong to."""


def screen(store: Store, settings: Settings, play: Play, width: int) -> list[int]:
    """The nonfinishers' numbers. Their matches get places in the screening's own round.

    `width` is how many matches can be played at once.
    """
    left_out: list[int] = []
    evidence: dict[str, MatchPlan] = {}
    while True:
        field = structs.replace(settings, nonfinishers=tuple(left_out))
        store.clear_schedule()
        if (tried := format_of(field).screening_round()) is None:
            break
        first = placed(tried, 0)
        store.place(first.plans())
        found = _Screening(store, field, first, play).nonfinishers(width)
        if not found:
            scheduled = next_round(field, [])
            if not scheduled or scheduled.size != first.size:
                store.clear_schedule()
            break
        left_out += found
        evidence |= {plan.id: plan for plans in found.values() for plan in plans}
    store.place(
        structs.replace(plan, round=SCREENING, position=position)
        for position, plan in enumerate(evidence.values())
    )
    return sorted(left_out)


class _Screening:
    """One pass over one field."""

    def __init__(self, store: Store, field: Settings, first: Round, play: Play) -> None:
        self._store, self._field, self._first, self._play = store, field, first, play
        self._entrants = {each.number: each for each in field.entrants}
        self._finished: set[int] = set()
        self._loaded: set[int] = set()
        self._faulted: set[int] = set()

    def nonfinishers(self, width: int) -> dict[int, list[MatchPlan]]:
        """Those to leave out next, each with the matches that it failed."""
        openers = self._openers()
        self._play([*islice(self._first.plans(), width), *openers], self._first)
        self._judge(openers)
        everyone = {each.number for plan in openers for each in plan.entrants()}
        if not (suspects := everyone - self._finished):
            return {}
        tries = self._tries(suspects)
        # Those that do not load go first, since they may be why another has not finished.
        loading = {number: tries[number][:1] for number in suspects - self._loaded}
        for number in loading:
            if self._entrants[number].source.kind != "broken":
                loading[number] = _one_a_seed(tries[number])[:LOADING_TRIES]
        self._try([plan for plans in loading.values() for plan in plans])
        if found := self._can_spare({n: loading[n] for n in loading if n not in self._loaded}):
            return found
        for step in range(max(map(len, tries.values()))):
            waiting = suspects - self._finished
            self._try([plan for number in waiting for plan in tries[number][step : step + 1]])
        return self._can_spare({n: tries[n] for n in (suspects & self._faulted) - self._finished})

    def _openers(self) -> list[MatchPlan]:
        """The first match of each entrant."""
        unseen, openers = {each.number for each in self._field.playing}, []
        for plan in self._first.plans():
            if seated := unseen.intersection(seat.entrant.number for seat in plan.seats):
                openers.append(plan)
                if not (unseen := unseen - seated):
                    break
        return openers

    def _tries(self, suspects: set[int]) -> dict[int, list[MatchPlan]]:
        """Each one's matches on its first seed, then one on each of the next seeds."""
        by_seed: dict[int, dict[int, list[MatchPlan]]] = {n: defaultdict(list) for n in suspects}
        for plan in self._first.plans():
            for number in suspects.intersection(seat.entrant.number for seat in plan.seats):
                if plan.trial in by_seed[number] or len(by_seed[number]) < MOST_SEEDS:
                    by_seed[number][plan.trial].append(plan)
        tries = {}
        for number, seeds in by_seed.items():
            first, *later = seeds.values()
            stride = -(-len(first) // MOST_ON_FIRST_SEED)
            others = [plans[place % len(plans)] for place, plans in enumerate(later, 1)]
            tries[number] = first[::stride] + others
        return tries

    def _try(self, plans: Sequence[MatchPlan]) -> None:
        if plans:
            self._play(plans, self._first)
            self._judge(plans)

    def _judge(self, plans: Sequence[MatchPlan]) -> None:
        """To survive a rival's fault in a walkover is not to finish a match."""
        for plan in plans:
            match = self._store.number_of(plan.id)
            assert match is not None
            walkover = self._store.is_walkover(match)
            for seat in self._store.results(match):
                if seat.fault:
                    self._faulted.add(seat.entrant)
                elif not walkover:
                    self._finished.add(seat.entrant)
                if not seat.fault or seat.fault.stage != "loading":
                    self._loaded.add(seat.entrant)

    def _can_spare(self, failed: dict[int, list[MatchPlan]]) -> dict[int, list[MatchPlan]]:
        """Those of `failed` without whom enough entrants remain to play, point by point."""
        spared: list[int] = []
        for own in self._field.tournaments():
            if numbers := [each.number for each in own.entrants if each.number in failed]:
                without = (*(own.nonfinishers or ()), *numbers)
                try:
                    next_round(structs.replace(own, nonfinishers=without), [])
                except InputError:
                    continue
                spared += numbers
        spared.sort(key=lambda number: self._entrants[number].label)
        return {number: failed[number] for number in spared}


def _one_a_seed(plans: Sequence[MatchPlan]) -> list[MatchPlan]:
    firsts: dict[int, MatchPlan] = {}
    for plan in plans:
        firsts.setdefault(plan.trial, plan)
    return list(firsts.values())
