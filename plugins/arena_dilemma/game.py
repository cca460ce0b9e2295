"""One match of the dilemma."""

from collections.abc import Mapping

from arena import Choices, Game
from arena_dilemma.rules import DEFECT, PAYOFFS, DilemmaRules, Observation


class DilemmaGame(Game):
    choices = Choices(2)

    def __init__(self, rules: DilemmaRules) -> None:
        self.rounds = rules.rounds
        self.moves: tuple[int | None, int | None] = (None, None)
        self.totals = (0, 0)
        self.defections = (0, 0)

    def observe(self) -> dict[int, Observation]:
        if self.time == self.rounds:
            return {}
        first, second = self.moves
        return {0: Observation(self.time, first, second), 1: Observation(self.time, second, first)}

    def idle(self, seat: int) -> int:
        return DEFECT

    def step(self, actions: Mapping[int, int]) -> None:
        self.moves = first, second = actions[0], actions[1]
        totals, defections = self.totals, self.defections
        self.totals = totals[0] + PAYOFFS[first][second], totals[1] + PAYOFFS[second][first]
        self.defections = defections[0] + first, defections[1] + second
        self.time += 1

    def scores(self) -> tuple[int, int]:
        return self.totals

    def metrics(self, seat: int) -> dict[str, float]:
        return {"cooperation": 1 - self.defections[seat] / self.rounds}

    def snapshot(self) -> object:
        return self.moves
