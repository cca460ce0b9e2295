"""AMS with the report's future work: a test for retaliation, by way of perceived affinity."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Floats
from arena_appraisal.agents.ams import Ams
from arena_appraisal.observations import Requests, Results
from arena_appraisal.trust_model import Effort

UNTESTED, SLIGHTED, RETALIATES, MEEK = range(4)

SLIGHT_EFFORT = 0.3

WARM = 0.6
"""The perceived affinity from which a fall can be noticed."""


@dataclass
class AmsPlus(Ams):
    """Slights each seat once, and watches whether that seat turns against it.

    It sells poor opinions until its perceived affinity falls to `depth`. The report's sign of
    retaliation is a fall in actual affinity. We also count a fall in the seat's requests, since
    most trust models only stop buying. A retaliator is served well from then on. The rest get
    cheaper opinions, for as long as they do not react.
    """

    depth: Annotated[float, Meta(gt=-1, lt=WARM, description="Where a slight ends")] = 0.3
    watch: Annotated[int, Meta(ge=1, description="Steps to settle, and to await a reaction")] = 8
    thrift: Annotated[Effort, Meta(description="Spent on those who do not retaliate")] = 2.5

    def start(self) -> None:
        super().start()
        seats = self.seat.count
        self.stance = np.full(seats, UNTESTED)
        self.slighted_at, self.demand = np.zeros((2, seats))
        self.actual_before, self.demand_before = np.zeros((2, seats))
        self.owed_slight = np.zeros(seats, np.bool_)

    def review(self, results: Results) -> None:
        super().review(results)
        stance = self.stance
        ready = (stance == UNTESTED) & (self.perceived > WARM) & (self.step >= self.watch)
        stance[ready], self.owed_slight[ready] = SLIGHTED, True
        self.actual_before[ready], self.demand_before[ready] = (
            self.actual[ready],
            self.demand[ready],
        )
        self.slighted_at[self.owed_slight] = self.step
        colder = self.actual < self.actual_before - 0.6
        stance[(stance != UNTESTED) & (colder | (self.demand < self.demand_before / 2))] = (
            RETALIATES
        )
        stance[(stance == SLIGHTED) & (self.step >= self.slighted_at + self.watch)] = MEEK
        self.demand *= 0.9
        self.note(retaliates=(stance == RETALIATES).astype(np.float64))

    def choose_efforts(self, requests: Requests) -> Floats:
        self.demand += np.bincount(requests.buyers, minlength=self.seat.count)
        untested = self.stance[requests.buyers] == UNTESTED
        efforts = np.empty(len(requests))
        efforts[untested] = super().choose_efforts(
            Requests(requests.buyers[untested], requests.eras[untested])
        )
        efforts[~untested] = [self._serve(buyer) for buyer in requests.buyers[~untested].tolist()]
        return efforts

    def _serve(self, buyer: int) -> float:
        self.owed_slight[buyer] &= self.perceived[buyer] > self.depth
        if self.owed_slight[buyer]:
            effort, value = SLIGHT_EFFORT, -1.0
        elif self.stance[buyer] == MEEK:
            effort, value = self.thrift, 0.0
        else:
            effort, value = self.effort, 1.0
        self.perceived[buyer] += (1 - self.alpha) * (value - self.perceived[buyer])
        return effort
