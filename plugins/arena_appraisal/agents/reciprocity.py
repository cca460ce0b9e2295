"""Sen's probabilistic reciprocity, as in section 3.3.3.4 of Agents Technology Research."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena_appraisal.agents.compiled import Compiled
from arena_appraisal.observations import Requests, Results
from arena_appraisal.trust_model import TrustModel


@dataclass(kw_only=True)
class Reciprocity(Compiled, TrustModel):
    """Helps with probability 1 / (1 + exp((cost + balance - beta cost) / tau)).

    The balance is what it has spent on a seat, less what that seat has saved it. An opinion saves
    one effort if it is better than none. The model has no measure of trust, so for buying we use
    the share of requests that saved something.
    """

    beta: Annotated[float, Meta(ge=0, le=1e12, description="Favours that it will advance")] = 20.0
    tau: Annotated[float, Meta(ge=1e-6, le=1e12, description="How soft that limit is")] = 10.0

    def start(self) -> None:
        self.asked, self.saved, self.served = np.zeros((3, self.seat.count))
        self.trust[:] = 0.5

    def review(self, results: Results) -> None:
        opinions, seats = results.opinions, self.seat.count
        self.asked += np.bincount(opinions.sellers, minlength=seats)
        self.saved += np.bincount(opinions.sellers[opinions.errors < 1], minlength=seats)
        self.trust[:] = ((self.saved + 1) / (self.asked + 2))[:, None]

    def choose_efforts(self, requests: Requests) -> list[float | None]:
        efforts: list[float | None] = []
        for request, luck in zip(requests, self.seat.rng.random(len(requests)), strict=True):
            favours = self.served[request.buyer] - self.saved[request.buyer]
            exponent = self.effort * (1 + favours - self.beta) / self.tau
            helps = luck < 1 / (1 + math.exp(min(exponent, 700)))
            self.served[request.buyer] += helps
            efforts.append(self.effort if helps else None)
        return efforts
