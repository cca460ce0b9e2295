"""The curator's moves."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.bayesian.agent import Bayesian
from arena_appraisal.agents.curator.customers import Customers
from arena_appraisal.agents.curator.selling import (
    RUINOUS,
    EffortFactor,
    effort_to_match,
    estimate_values,
)
from arena_appraisal.appraiser import Answers
from arena_appraisal.observations import Certainties, Orders, Questions, Requests
from arena_appraisal.rules import AppraisalRules

LAST_STEP = AppraisalRules().steps - 1
"""The length of a match is hidden, so this is a guess: the last step of a default one."""

EDGE = 0.8
"""It aims for this share of the noise of the seller whose place it wants."""

EFFORTS = (0.05, 0.25)
"""The least and the most that a choosy buyer gets, as shares of the price."""

GRUDGE = 20
"""What losing a buyer costs, in steps of its custom. It is few, as the buyer loses too."""


@dataclass
class Curator(Bayesian):
    """Buys as the Bayesian does, and spends on each buyer just what it takes to win its custom.

    Unless it is truthful, it claims to be an expert, replaces each opinion by an estimate from the
    known spread of values, slanders, and betrays all its buyers in one step when that pays.
    """

    truthful: Annotated[
        bool, Meta(description="Answer what it believes, and deliver opinions unchanged")
    ] = False
    patience: Annotated[
        int, Meta(ge=0, description="The fewest steps before each betrayal; 0 never betrays")
    ] = LAST_STEP - 1

    def start(self) -> None:
        super().start()
        self.customers = Customers(self.seat.count, self.rules.eras)
        self.effort_factor = EffortFactor()
        self.heard = np.zeros(self.claims.shape, np.bool_)
        self.betrayed_at = 0

    def answer_reputations(self, questions: Questions) -> Answers:
        if self.truthful:
            return super().answer_reputations(questions)
        believed = self.trust[questions.subjects, questions.eras]
        return np.where(questions.subjects == self.seat.index, 1.0, 1 - believed)

    def answer_certainties(self, requests: Requests) -> Answers:
        if self.truthful:
            return super().answer_certainties(requests)
        return (
            1 - self.rules.worst_expertise / self.rules.expertise_levels
        )  # the best that is possible

    def hear_certainties(self, certainties: Certainties) -> None:
        """Every seat has the same levels in some order, so true claims have the mean of its own."""
        super().hear_certainties(certainties)
        self.heard[certainties.sellers, certainties.eras] = True
        mean = self.expertise.mean()
        gaps = np.abs(1 - self.claims.mean(axis=1) - mean)
        self.caught |= self.heard.all(axis=1) & (gaps > 0.1 * self.rules.worst_expertise)
        self.claims[self.caught] = 1 - mean

    def ask_opinions(self) -> Ints:
        if self.step == 0:
            self.market = len(self.paintings) * self.seat.count // self.rules.names
        requests = super().ask_opinions()
        if self._expects_the_end(after=0):  # no clients are left to win
            return requests[:0]
        return requests

    def _choose_panels(self, noise: Floats, bias: Floats, cleared: Flags) -> Floats:
        # This is the best step for anyone to betray in, so it keeps away from known liars.
        if self.step == LAST_STEP - 1 and (cleared & ~self.caught).any():
            cleared = cleared & ~self.caught
        return super()._choose_panels(noise, bias, cleared)

    def choose_efforts(self, requests: Requests) -> Floats:
        self.customers.record(self.step, requests)
        self.efforts = np.empty(len(requests))
        self.efforts[:] = super().choose_efforts(requests) if self.truthful else self._bid(requests)
        return self.efforts

    def _bid(self, requests: Requests) -> Floats:
        """The efforts that just beat the last seller whom each buyer would otherwise ask."""
        rivals = self.noise.T[requests.eras]
        rivals[np.arange(len(rivals)), requests.buyers] = np.inf
        rivals.sort(axis=1)
        last = rivals[:, min(self.rules.opinion_cap, self.seat.count) - 1]
        efforts = effort_to_match(EDGE * last, self.expertise[requests.eras], self.alpha)
        efforts = np.clip(efforts, *np.multiply(EFFORTS, self.rules.opinion_price))
        efforts[self.customers.blind()[requests.buyers]] = 0
        return np.maximum(efforts, self.cheapest)

    def weigh(self) -> Floats:
        # If every rival is about to be ruined, no appraisal at all wins, and cannot be betrayed.
        if self._time_to_betray() and (self.customers.latest[self.others] > 1).all():
            return np.zeros_like(self.weights)
        return self.weights

    def deliver(self, orders: Orders) -> Floats:
        expertise = self.expertise[orders.eras]
        self.effort_factor.learn(orders.values, expertise, self.efforts)
        self.alpha = self.effort_factor.value
        if self.truthful:
            return orders.values
        values = estimate_values(orders.values, expertise + self.alpha / self.efforts)
        if self._time_to_betray():
            self.betrayed_at = self.step
            values[:] = RUINOUS
        return values

    def _expects_the_end(self, after: int) -> bool:
        """Whether it takes the match to have so many steps after this one."""
        return self.step + after == LAST_STEP and not self.rules.random_length

    def _time_to_betray(self) -> bool:
        """If every rival errs wildly in one step, the whole market comes here in the next.

        Just before the end that costs nothing. Earlier it pays only if no rival escapes, and if it
        outweighs the custom of those who will notice.
        """
        customers = self.customers
        if self.truthful or not self.patience or self.step < self.betrayed_at + self.patience:
            return False
        if customers.step != self.step:  # nobody has asked for an opinion
            return False
        if self._expects_the_end(after=1):
            return True
        captive = customers.captive()
        # A buyer that does not choose its sellers, and seldom comes, has few clients anyway.
        caught = (customers.latest > 0) | (captive & (customers.presence < 0.7))
        windfall = (self.market - len(self.paintings)) * self.client_worth
        at_risk = GRUDGE * customers.demand()[~captive].sum() * self.rules.opinion_price
        return bool(caught[self.others].all() and windfall > at_risk)
