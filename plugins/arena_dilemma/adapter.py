"""How a learner sees the dilemma. Its task comes from the game and this."""

from arena import Seat
from arena.adapter import Adapter
from arena.arrays import Ints
from arena_dilemma.rules import COOPERATE, DEFECT, Observation

SIGNS = {None: 0.0, COOPERATE: 1.0, DEFECT: -1.0}
ENDING = 10
"""The last feature rises over this many rounds before the end."""


class DilemmaAdapter(Adapter):
    """One row: the two last moves, how the rival has answered each move, and the end's nearness."""

    features = 5
    actions = 2

    def __init__(self, seat: Seat) -> None:
        self._rounds = seat.rules.rounds
        self._earlier: int | None = None
        """This seat's move before the last, which the rival's last move answered."""
        self._answers, self._counts = [0.0, 0.0], [0, 0]

    def to_features(self, observation: Observation) -> list[list[float]]:
        if self._earlier is not None:
            self._answers[self._earlier] += SIGNS[observation.theirs]
            self._counts[self._earlier] += 1
        self._earlier = observation.mine
        # One imagined neutral answer to each move makes a mean also show how often it was tried.
        answers = [self._answers[move] / (self._counts[move] + 1) for move in (COOPERATE, DEFECT)]
        ending = max(1 - (self._rounds - 1 - observation.round) / ENDING, 0.0)
        return [[SIGNS[observation.mine], SIGNS[observation.theirs], *answers, ending]]

    def to_action(self, indices: Ints) -> int:
        return int(indices[0])
