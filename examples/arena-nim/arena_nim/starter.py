"""An agent for Nim. Try it with `arena run nim THIS_FILE`."""

from arena import Agent
from arena_nim import Observation


class Nibbler(Agent):
    """Takes one counter from the largest heap."""

    def act(self, observation: Observation) -> int:
        heap = observation.heaps.argmax()
        return int(heap * self.seat.rules.size + observation.heaps[heap] - 1)
