"""From chosen entrants and a master seed to a match plan."""

from collections.abc import Sequence

from arena.catalogue.registry import registry
from arena.entrants.entrant import Entrant
from arena.inputs.rules import has_task
from arena.plans.conditions import Conditions
from arena.plans.plan import MatchPlan, SeatPlan
from arena.seeds import derive


def practises(terms: Conditions, entrant: Entrant) -> bool:
    """Whether an entrant is asked to practise before its matches."""
    arena = registry().arenas[terms.arena]
    return bool(arena.practice or entrant.source.learner) and has_task(arena, terms.rules)


class Trial:
    """One seed's worth of luck, shared by all the matches that are planned from it."""

    def __init__(self, terms: Conditions, master: str, number: int) -> None:
        self.terms, self.master, self.number = terms, master, number
        self.seed = derive(master, "game", number)
        self._fewest_seats = terms.seat_range()[0]
        arena = registry().arenas[terms.arena]
        self.practice_seed = derive(master, "practice", number if arena.practice == "seed" else 0)
        self._seat_seeds: list[int] = []
        self._practice_seeds: dict[bool, int | None] = {}

    def plan(self, seating: Sequence[Entrant]) -> MatchPlan:
        """A match. An agent's own seed depends on the trial and its seat alone.

        So identical agents meet identical luck, whatever they are called and whoever else enters.

        If there are more seats than entrants, each entrant has an agent in every seat of its side.
        """
        if len(seating) < self._fewest_seats:
            seating = [seating[place] for place in self.terms.holders(len(seating))]
        for seat in range(len(self._seat_seeds), len(seating)):
            self._seat_seeds.append(derive(self.master, "agent", self.number, 0, seat))
        seats = [
            SeatPlan(entrant, seed, self._practice_seed_of(entrant))
            for entrant, seed in zip(seating, self._seat_seeds, strict=False)
        ]
        return MatchPlan(self.terms, self.seed, seats, trial=self.number)

    def _practice_seed_of(self, entrant: Entrant) -> int | None:
        learner = entrant.source.learner
        if learner not in self._practice_seeds:
            asked = practises(self.terms, entrant)
            self._practice_seeds[learner] = self.practice_seed if asked else None
        return self._practice_seeds[learner]
