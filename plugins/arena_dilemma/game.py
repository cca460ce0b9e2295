"""One match of the dilemma."""

from collections.abc import Mapping

from arena import Choices, Game, stream
from arena_dilemma.rules import DEFECT, DilemmaRules, Observation


class DilemmaGame(Game):
    choices = Choices(2)
    public = "snapshots"

    def __init__(self, rules: DilemmaRules, seed: int = 0) -> None:
        self.rules, self.rounds, self.payoffs = rules, rules.rounds, rules.payoffs
        self.has_luck = bool(rules.noise or rules.prob_end)
        if self.has_luck:
            self.rng = stream(seed, "luck")
        self.moves: tuple[int | None, int | None] = (None, None)
        self.totals = (0.0, 0.0)
        self.defections = (0, 0)

    def observe(self) -> dict[int, Observation]:
        if self.time == self.rounds:
            return {}
        first, second = self.moves
        return {0: Observation(self.time, first, second), 1: Observation(self.time, second, first)}

    def idle(self, seat: int) -> int:
        return DEFECT

    def step(self, actions: Mapping[int, int]) -> None:
        first, second = actions[0], actions[1]
        self.time += 1
        if self.has_luck:
            first, second = self._draw_luck(first, second)
        self.moves = first, second
        totals, defections, payoffs = self.totals, self.defections, self.payoffs
        self.totals = totals[0] + payoffs[first][second], totals[1] + payoffs[second][first]
        self.defections = defections[0] + first, defections[1] + second

    def _draw_luck(self, first: int, second: int) -> tuple[int, int]:
        """Give the moves after noise, and end the match by chance. Every round draws alike."""
        first_draw, second_draw, end_draw = self.rng.random(3).tolist()
        if end_draw < self.rules.prob_end:
            self.rounds = self.time
        noise = self.rules.noise
        return first ^ (first_draw < noise), second ^ (second_draw < noise)

    def scores(self) -> tuple[float, float]:
        return self.totals

    def metrics(self, seat: int) -> dict[str, float]:
        return {"cooperation": 1 - self.defections[seat] / self.rounds}

    def snapshot(self) -> object:
        return self.moves
