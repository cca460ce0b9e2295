"""Baselines that play any OpenSpiel game."""

from arena import Agent
from arena_openspiel.rules import Observation


class Random(Agent):
    def act(self, observation: Observation) -> int:
        legal = observation.legal
        return legal[int(self.seat.rng.random() * len(legal))]


class First(Agent):
    def act(self, observation: Observation) -> int:
        return observation.legal[0]
