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
        arena = registry().arenas[terms.arena]
        self.practice_seed = derive(master, "practice", number if arena.practice == "seed" else 0)

    def plan(
        self, seating: Sequence[Entrant], draws: int = 0, round: int = 0, position: int = 0
    ) -> MatchPlan:
        """A match. Those with the same `draws` give each seat's agent the same seed."""
        seats = [
            SeatPlan(
                entrant,
                derive(self.master, "agent", self.number, draws, seat),
                self.practice_seed if practises(self.terms, entrant) else None,
            )
            for seat, entrant in enumerate(seating)
        ]
        return MatchPlan(self.terms, self.seed, seats, round, position, self.number)
