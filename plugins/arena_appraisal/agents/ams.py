"""The Affinity Management System: section 3.3.3 of Agents Technology Research.

The report gives equations 3.3 to 3.5 and leaves out the parameters, v(t) and the buying rule.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.observations import Questions, Requests, Results
from arena_appraisal.trust_model import Effort, Fraction

FORGIVEN = -0.2
"""A seller whose affinity is between this and 0 is tried again, like a stranger."""


@kernel("void(f8[::1], f8[::1], i8[::1], b1[::1], f8[::1], f8, f8)")
def receive(
    actual: Floats,
    favours: Floats,
    sellers: Ints,
    delivered: Flags,
    errors: Floats,
    alpha: float,
    cost: float,
) -> None:
    """Equation 3.3 for each opinion, with v(t) = 1 - error, at least -1, and -1 for silence."""
    for opinion, seller in enumerate(sellers):
        value = max(1 - errors[opinion], -1.0) if delivered[opinion] else -1.0
        actual[seller] = alpha * actual[seller] + (1 - alpha) * value
        if value > -1:
            favours[seller] -= cost


@kernel("f8[::1](f8[::1], f8[::1], f8[::1], i8[::1], f8[::1], f8, f8, f8)")
def serve(
    actual: Floats,
    perceived: Floats,
    favours: Floats,
    buyers: Ints,
    luck: Floats,
    alpha: float,
    tau: float,
    cost: float,
) -> Floats:
    """The effort for each request in turn, or NaN to decline it."""
    efforts = np.full(len(buyers), np.nan)
    for request, buyer in enumerate(buyers):
        gain = (1 - alpha) * (1 - perceived[buyer])
        utility = (gain + actual[buyer]) * cost - cost  # equation 3.5
        exponent = min((favours[buyer] - utility) / tau, 700.0)
        accepted = luck[request] < 1 / (1 + np.exp(exponent))  # equation 3.4
        # Equation 3.3, as the buyer would apply it to us.
        perceived[buyer] = alpha * perceived[buyer] + (1 - alpha) * (1 if accepted else -1)
        if accepted:
            favours[buyer] += cost
            efforts[request] = cost
    return efforts


@dataclass
class Ams(Inquirer):
    """Keeps an actual affinity for each seat, and the one that it perceives the seat has for it."""

    alpha: Annotated[Fraction, Meta(description="The weight of the past in equation 3.3")] = 0.9
    tau: Annotated[float, Meta(ge=1e-6, le=1e12, description="The scale of equation 3.4")] = 10.0
    ageing: Annotated[Fraction, Meta(description="How far affinities fade each step")] = 0.01
    effort: Effort = 4.0

    def start(self) -> None:
        self.actual, self.perceived, self.favours = np.zeros((3, self.seat.count))
        """Favours are B: the cost of what it did for a seat, less what the seat did for it."""

    def review(self, results: Results) -> None:
        opinions = results.opinions
        self.actual *= 1 - self.ageing
        self.perceived *= 1 - self.ageing
        receive(
            self.actual,
            self.favours,
            opinions.sellers,
            opinions.delivered,
            opinions.errors,
            self.alpha,
            self.effort,
        )
        self.note(actual=self.actual, perceived=self.perceived)

    def shunned(self) -> Flags:
        return self.actual < FORGIVEN

    def answer_reputations(self, questions: Questions) -> Floats:
        return (1 + self.actual[questions.subjects]) / 2

    def ask_opinions(self) -> Ints:
        # A stranger is tried first, with a weight of 0. Its favours start the cooperation.
        strangers = (self.actual <= 0) & ~self.shunned()
        return self.best_sellers(self._merit(np.where(strangers, 1.0, self.actual)))

    def choose_efforts(self, requests: Requests) -> Floats:
        luck = self.seat.rng.random(len(requests))
        state = self.actual, self.perceived, self.favours
        return serve(*state, requests.buyers, luck, self.alpha, self.tau, self.effort)

    def weigh(self) -> Floats:
        return self._merit(self.actual)

    def _merit(self, affinities: Floats) -> Floats:
        merit: Floats = np.maximum(affinities, 0)[:, None] / (1.1 - self.claims) ** 2
        return merit
