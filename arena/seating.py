"""From chosen entrants and a master seed to a match plan."""

from collections.abc import Mapping, Sequence
from typing import Any

from arena.definition import Arena, TimeLimits
from arena.entrants import Entrant
from arena.plans import Conditions, Host, MatchPlan, SeatPlan
from arena.registry import registry
from arena.rules import has_task, typed_rules
from arena.seeds import derive


def conditions(
    arena: Arena[Any],
    rules: Mapping[str, Any],
    host: Host = "auto",
    *,
    move: float | None = None,
    match: float | None = None,
    start: float | None = None,
    practice: float | None = None,
) -> Conditions:
    """Resolved rules with their time limits. Longer moves stretch the match's total with them."""
    usual = arena.time_limits(typed_rules(arena, rules))
    move = move or usual.move
    match = match or usual.match * max(1, move / usual.move)
    times = TimeLimits(start or usual.start, move, match, practice or usual.practice)
    return Conditions(arena.name, arena.version, dict(rules), times, host)


class Trial:
    """One seed's worth of luck, shared by all the matches that are planned from it."""

    def __init__(self, terms: Conditions, master: str, number: int) -> None:
        self.terms, self.master, self.number = terms, master, number
        self.seed = derive(master, "game", number)
        arena = registry().arenas[terms.arena]
        self.practice_seed = None
        if has_task(arena, terms.rules):
            self.practice_seed = derive(master, "practice", number * (arena.practice == "seed"))

    def plan(
        self, seating: Sequence[Entrant], draws: int = 0, round: int = 0, position: int = 0
    ) -> MatchPlan:
        """A match. Those with the same `draws` give each seat's agent the same seed."""
        seats = [
            SeatPlan(
                entrant, derive(self.master, "agent", self.number, draws, seat), self.practice_seed
            )
            for seat, entrant in enumerate(seating)
        ]
        return MatchPlan(self.terms, self.seed, seats, round, position, self.number)
