"""The two ends of the scale: chance and the optimum."""

from arena import Agent
from arena_uav.exact import Solution
from arena_uav.rules import Observation


class Random(Agent):
    """Picks among the legal joint actions uniformly, and so nearly always crashes."""

    def act(self, observation: Observation) -> list[int]:
        options = map(self.seat.setup.moves, observation.nodes, observation.fuel)
        return [moves[int(self.seat.rng.random() * len(moves))] for moves in options]


class Optimal(Agent):
    """Plays the exact solution of the solo mission. In a duel it takes no notice of rivals."""

    def start(self) -> None:
        self.solution = Solution(self.seat.setup)

    def act(self, observation: Observation) -> list[int]:
        return self.solution.action(observation)
