"""Baselines that play any PettingZoo game."""

from typing import Any

from arena import Agent
from arena_pettingzoo.games.rules import Observation


class Random(Agent):
    def act(self, observation: Observation) -> Any:
        return self.seat.setup.actions.sample(self.seat.rng, observation.mask)


class First(Agent):
    def act(self, observation: Observation) -> Any:
        return self.seat.setup.actions.idle(observation.mask)
