"""Two ways to play Nim."""

from arena import Agent
from arena_nim.game import Observation, nim_sum


class Greedy(Agent):
    def act(self, observation: Observation) -> int:
        return int(observation.heaps.argmax() * self.seat.rules.size)


class Perfect(Greedy):
    def act(self, observation: Observation) -> int:
        total = nim_sum(observation.heaps)
        for heap, counters in enumerate(observation.heaps.tolist()):
            if (left := counters ^ total) < counters:
                return int(heap * self.seat.rules.size + left)
        return super().act(observation)  # there is no winning move
