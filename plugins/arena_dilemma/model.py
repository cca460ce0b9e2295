"""The forward model: the game itself, taken up at an observation."""

from collections.abc import Sequence

import numpy as np

from arena import ForwardModel
from arena_dilemma.game import DilemmaGame
from arena_dilemma.rules import DilemmaRules, Observation


class DilemmaModel(DilemmaGame, ForwardModel):
    """All of its state is immutable, so a copy has nothing to unshare."""

    horizon = 10
    step_time = 15e-6

    def __init__(
        self, rules: DilemmaRules, seat: int, rng: np.random.Generator, observation: Observation
    ) -> None:
        super().__init__(rules)
        self.rng, self.exact = rng, not self.has_luck
        self.time = observation.round
        mine, theirs = observation.mine, observation.theirs
        self.moves = (mine, theirs) if seat == 0 else (theirs, mine)

    def acting(self) -> Sequence[int]:
        return (0, 1) if self.time < self.rounds else ()

    def moves_left(self) -> int:
        left = self.rounds - self.time
        return round(min(left, 3 / self.rules.prob_end)) if self.rules.prob_end else left
