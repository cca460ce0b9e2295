"""An arena in one file. Try it with `arena run examples/race_to_20.py`."""

from collections.abc import Mapping, Set
from typing import Annotated

from msgspec import Meta, Struct

from arena import Agent, Arena, Choices, Game, Rules, stream


class RaceRules(Rules, frozen=True):
    goal: Annotated[int, Meta(ge=10, le=1000, description="Whoever reaches it wins")] = 20


class Observation(Struct, frozen=True):
    total: int


class RaceGame(Game):
    """Two seats take turns to add 1, 2 or 3 to a total, which starts at random."""

    choices = Choices(3, first=1)

    def __init__(self, rules: RaceRules, seed: int) -> None:
        self.goal, self.total = rules.goal, int(stream(seed, "start").integers(4))

    def observe(self) -> dict[int, Observation]:
        return {self.time % 2: Observation(self.total)} if self.total < self.goal else {}

    def idle(self, seat: int) -> int:
        return 1

    def step(self, actions: Mapping[int, int]) -> None:
        self.total += actions[self.time % 2]
        self.time += 1

    def scores(self) -> list[float]:
        return [float(self.total >= self.goal and seat != self.time % 2) for seat in (0, 1)]

    def walkover(self, faulted: Set[int]) -> list[float]:
        return [float(seat not in faulted) for seat in (0, 1)]


class Race(Arena[RaceRules]):
    name = "race-to-20"
    summary = "Add 1, 2 or 3, and be the one to reach the goal"
    rules = RaceRules
    observation = Observation
    action = Annotated[int, Meta(description="1, 2 or 3")]
    seats = (2, 2)

    def game(self, rules: RaceRules, seats: int, seed: int) -> RaceGame:
        return RaceGame(rules, seed)


class AlwaysOne(Agent):
    """Adds 1."""

    def act(self, observation: Observation) -> int:
        return 1


class Perfect(Agent):
    """Leaves a multiple of 4 to go."""

    def act(self, observation: Observation) -> int:
        return (self.seat.rules.goal - observation.total) % 4 or 1
