"""Free riders, which buy with the Bayesian's care and sell next to nothing."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Floats
from arena_appraisal.agents.bayesian.agent import FREE_EFFORT, Bayesian
from arena_appraisal.agents.curator.selling import RUINOUS, estimate_values
from arena_appraisal.observations import Orders, Requests
from arena_appraisal.rules import LARGEST

Effort = Annotated[float, Meta(gt=0, le=LARGEST, description="Spent on each opinion sold")]


@dataclass
class Rider(Bayesian):
    """Claims to be an expert, and sells cheap opinions that it shrinks towards the prior."""

    effort: Effort = FREE_EFFORT
    certainty: Annotated[float, Meta(ge=0, le=1, description="What it always claims")] = 0.95

    def answer_certainties(self, requests: Requests) -> float:
        return self.certainty

    def choose_efforts(self, requests: Requests) -> float:
        return self.effort

    def deliver(self, orders: Orders) -> Floats:
        noises = self.expertise[orders.eras] + self.alpha / self.effort
        return estimate_values(orders.values, noises)


@dataclass
class LateBetrayer(Rider):
    """A rider that ruins all its buyers once, when it expects them to have no time to react.

    It never spends less than the rule `least_effort`, so that it is still trusted by then.
    """

    at: Annotated[int, Meta(ge=0, description="The step of the betrayal")] = 98

    def start(self) -> None:
        super().start()
        self.effort = max(self.effort, self.cheapest)

    def deliver(self, orders: Orders) -> Floats:
        return np.full(len(orders), RUINOUS) if self.step == self.at else super().deliver(orders)
