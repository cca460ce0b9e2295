"""The curator's moves."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.agents.curator.beliefs import PROBATION, Beliefs
from arena_appraisal.agents.curator.customers import Customers
from arena_appraisal.agents.curator.panel import choose_panels
from arena_appraisal.agents.curator.selling import (
    FREE_EFFORT,
    EffortFactor,
    effort_to_match,
    estimate_values,
)
from arena_appraisal.appraiser import Answers
from arena_appraisal.buying import with_trials
from arena_appraisal.observations import Certainties, Orders, Questions, Requests, Results

OPTIMISM = 0.7
"""Standard deviations in a seller's favour, so that little-known ones get tried."""

RUINOUS = 1e8
"""One opinion of this value, at any real weight, costs its buyer nearly all its next clients."""

GRUDGE = 20
"""What losing a buyer costs, in steps of its custom. It is few, as the buyer loses too."""


@dataclass
class Curator(Inquirer):
    """Buys the best mix of opinions for their price, and sells cheap ones that pass for good.

    Unless it is truthful, it claims certainty 1, replaces each opinion by an estimate from the
    known spread of values, slanders, and now and then betrays all its buyers in one step.
    """

    truthful: Annotated[
        bool, Meta(description="Answer what it believes, and deliver opinions unchanged")
    ] = False
    patience: Annotated[
        int, Meta(ge=0, description="The fewest steps before each betrayal; 0 never betrays")
    ] = 50

    refresh = 8

    def start(self) -> None:
        rules, seats = self.rules, self.seat.count
        self.beliefs = Beliefs(seats, rules.eras, rules.worst_expertise)
        self.customers = Customers(seats, rules.eras)
        self.effort_factor = EffortFactor()
        self.stated, self.caught = np.zeros((2, seats), np.bool_)
        self.drifting = False
        self.betrayed_at = 0
        self.client_worth = max(rules.fee - 1.7 * rules.opinion_price, 0.2 * rules.fee, 1e-9)
        """A fee, less the opinions that a painting usually needs."""

    def review(self, results: Results) -> None:
        self.drifting |= not np.array_equal(self.expertise, self.first_expertise)
        truths = results.paintings.values[results.opinions.paintings]
        keep = 0.95 if self.drifting else 0.98
        self.beliefs.learn(self.step, results.opinions, truths, 1 - self.claims, keep)

    def answer_reputations(self, questions: Questions) -> Answers:
        believed = self.trust[questions.subjects, questions.eras]
        itself = questions.subjects == self.seat.index
        if self.truthful:
            return np.where(itself, 1 / (1 + 4 * self.expertise[questions.eras] ** 2), believed)
        return np.where(itself, 1.0, 1 - believed)

    def shunned(self) -> Flags:
        return self.caught | (self.beliefs.banned_until > self.step)

    def answer_certainties(self, requests: Requests) -> Answers:
        return super().answer_certainties(requests) if self.truthful else 1.0

    def hear_certainties(self, certainties: Certainties) -> None:
        """A claim that no level of expertise would give marks a liar, whose claims are ignored."""
        super().hear_certainties(certainties)
        worst, noise = self.rules.worst_expertise, 1 - certainties.values
        impossible = (noise < 0.999 * worst / self.rules.expertise_levels) | (noise > 1.001 * worst)
        self.stated[certainties.sellers] = True
        self.caught[certainties.sellers[impossible]] = True
        self.claims[self.caught] = 1 - self.expertise.mean()

    def ask_opinions(self) -> Ints:
        if self.step == 0:
            self.first_expertise, self.market = (
                self.expertise,
                len(self.paintings) * self.seat.count,
            )
        own, beliefs = self.seat.index, self.beliefs
        plausible = self.stated & ~self.caught
        allowed = beliefs.banned_until <= self.step
        allowed[own] = False
        cleared = beliefs.cleared(plausible) & allowed
        noise, doubt, bias = beliefs.expect(1 - self.claims, plausible)
        self.noise = np.where(cleared[:, None], noise, np.inf)
        self.trust = 1 / (1 + 4 * self.noise**2)
        self.weights = self._choose_panels(noise * np.exp(-OPTIMISM * doubt), bias, cleared)
        rows = self.best_sellers(self.weights)
        # Trials get no weight. They clear suspects, and show when a silent seller serves again.
        neglected = np.bincount(rows[:, 0], minlength=self.seat.count) < 3
        trials = np.where(cleared, 2 * (neglected & (beliefs.silence > 0.02)), PROBATION * allowed)
        trials = np.where(beliefs.silence > 0.9, np.minimum(trials, 1), trials)
        sellers = self.seat.rng.permutation(np.arange(self.seat.count).repeat(trials))
        return with_trials(self, rows, sellers)

    def _choose_panels(self, noise: Floats, bias: Floats, cleared: Flags) -> Floats:
        rules, own, silence = self.rules, self.seat.index, self.beliefs.silence[:, None]
        if rules.silence_counts:
            square, bias = (1 - silence) * noise**2 + silence, (1 - silence) * bias - silence
        else:
            square = noise**2 / np.maximum(1 - silence, 1e-3)
        variance = np.where(cleared[:, None], np.maximum(square - bias**2, 0.05 * square), np.inf)
        prices = np.repeat(rules.opinion_price * (1 - silence), rules.eras, axis=1)
        # An error that is 1% lower brings 1% more clients, less the share that it has already.
        worth = self.client_worth * (1 - 1 / self.seat.count)
        if rules.own_opinions:
            alpha = self.effort_factor.value
            best = np.sqrt(0.4 * alpha * worth / (self.expertise + 0.1))
            self.own_efforts = prices[own] = np.clip(best, FREE_EFFORT, 1e6)
            variance[own], bias[own] = (self.expertise + alpha / self.own_efforts) ** 2, 0
        costs = np.minimum(prices / worth, 5)
        return choose_panels(variance, bias, costs, rules.opinion_cap, own)

    def choose_efforts(self, requests: Requests) -> Floats:
        self.customers.record(requests)
        price, alpha = self.rules.opinion_price, self.effort_factor.value
        if self.truthful:
            self.efforts = np.full(len(requests), max(price / 4, FREE_EFFORT))
            return self.efforts
        # A choosy buyer gets what just matches the last seller that it would otherwise ask,
        # or the worst opinion that is still worth adding to the best one.
        rivals = self.noise.T[requests.eras]
        rivals[np.arange(len(rivals)), requests.buyers] = np.inf
        rivals.sort(axis=1)
        last = rivals[:, min(self.rules.opinion_cap, self.seat.count) - 1]
        to_beat = np.minimum(last, 1.8 * rivals[:, 0])
        efforts = effort_to_match(to_beat, self.expertise[requests.eras], alpha)
        free = self.customers.captive()[requests.buyers] | (efforts > 0.6 * price)
        self.efforts = np.where(free, FREE_EFFORT, efforts)
        return self.efforts

    def choose_own_efforts(self) -> Floats:
        wanted = self.weights[self.seat.index] > 0
        return np.where(wanted, self.own_efforts, np.nan)[self.paintings]

    def weigh(self) -> Floats:
        return self.weights

    def deliver(self, orders: Orders) -> Floats:
        expertise = self.expertise[orders.eras]
        self.effort_factor.learn(orders.values, expertise, self.efforts)
        if self.truthful:
            return orders.values
        values = estimate_values(orders.values, expertise + self.effort_factor.value / self.efforts)
        if self._time_to_betray():
            self.betrayed_at = self.step
            values[np.unique(orders.buyers, return_index=True)[1]] = RUINOUS
        return values

    def _time_to_betray(self) -> bool:
        """If every rival errs wildly in one step, the whole market comes here in the next.

        That pays if no rival escapes, and if it outweighs the custom of those who will notice.
        """
        if not self.patience or self.step < self.betrayed_at + self.patience:
            return False
        customers = self.customers
        captive = customers.captive()
        # A buyer that does not choose its sellers, and seldom comes, has few clients anyway.
        caught = customers.present | (captive & (customers.presence < 0.7))
        windfall = (self.market - len(self.paintings)) * self.client_worth
        at_risk = GRUDGE * customers.demand()[~captive].sum() * self.rules.opinion_price
        return bool(caught[self.others].all() and windfall > at_risk)
