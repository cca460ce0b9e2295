"""Classic strategies, as in Robert Axelrod, The Evolution of Cooperation."""

from dataclasses import dataclass
from typing import Annotated

from msgspec import Meta

from arena import Agent
from arena_dilemma.rules import COOPERATE, DEFECT, Observation


class Cooperator(Agent):
    def act(self, observation: Observation) -> int:
        return COOPERATE


class Defector(Agent):
    def act(self, observation: Observation) -> int:
        return DEFECT


class TitForTat(Agent):
    def act(self, observation: Observation) -> int:
        return COOPERATE if observation.theirs is None else observation.theirs


@dataclass
class Random(Agent):
    p: Annotated[float, Meta(ge=0, le=1)] = 0.5

    def act(self, observation: Observation) -> int:
        return DEFECT if self.seat.rng.random() < self.p else COOPERATE
