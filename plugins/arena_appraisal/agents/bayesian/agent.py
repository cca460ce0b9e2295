"""The careful honest Bayesian."""

from dataclasses import dataclass

import numpy as np

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.bayesian.beliefs import PROBATION, Beliefs
from arena_appraisal.agents.bayesian.panel import choose_panels
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.appraiser import Answers
from arena_appraisal.buying import with_trials
from arena_appraisal.observations import Certainties, Questions, Requests, Results

OPTIMISM = 0.7
"""Standard deviations in a seller's favour, so that little-known ones get tried."""

FREE_EFFORT = 0.01
USUAL_EFFORT_FACTOR = 0.5
"""ART's alpha, which the rules hide."""


@dataclass
class Bayesian(Inquirer):
    """Estimates each seller's noise, bias and silence, and buys the best mix for its price.

    It gives no weight to a suspect until that has proved itself. All that it says is true, and it
    delivers its opinions unchanged, at an effort of a quarter of their price.
    """

    refresh = 8

    def start(self) -> None:
        rules, seats = self.rules, self.seat.count
        self.beliefs = Beliefs(seats, rules.eras, rules.worst_expertise)
        self.stated, self.caught = np.zeros((2, seats), np.bool_)
        self.drifting = False
        self.alpha = USUAL_EFFORT_FACTOR
        self.cheapest = max(FREE_EFFORT, rules.least_effort)
        """The least effort whose opinion says anything about the value."""
        self.client_worth = max(rules.fee - 1.7 * rules.opinion_price, 0.2 * rules.fee, 1e-9)
        """A fee, less the opinions that a painting usually needs."""

    def review(self, results: Results) -> None:
        self.drifting |= not np.array_equal(self.expertise, self.first_expertise)
        truths = results.paintings.values[results.opinions.paintings]
        keep = 0.95 if self.drifting else 0.98
        self.beliefs.learn(self.step, results.opinions, truths, 1 - self.claims, keep)

    def answer_reputations(self, questions: Questions) -> Answers:
        own = 1 / (1 + 4 * self.expertise[questions.eras] ** 2)
        believed = self.trust[questions.subjects, questions.eras]
        return np.where(questions.subjects == self.seat.index, own, believed)

    def shunned(self) -> Flags:
        return self.caught | (self.beliefs.banned_until > self.step)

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
            self.first_expertise = self.expertise
        beliefs = self.beliefs
        plausible = self.stated & ~self.caught
        allowed = (beliefs.banned_until <= self.step) & ~self.unavailable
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
        worth = self.client_worth * (1 - rules.names / self.seat.count)
        if rules.own_opinions:
            alpha = self.alpha
            best = np.sqrt(0.4 * alpha * worth / (self.expertise + 0.1))
            self.own_efforts = prices[own] = np.clip(best, self.cheapest, 1e6)
            variance[own], bias[own] = (self.expertise + alpha / self.own_efforts) ** 2, 0
        costs = np.minimum(prices / worth, 5)
        return choose_panels(variance, bias, costs, rules.opinion_cap, own)

    def choose_efforts(self, requests: Requests) -> float | Floats:
        return max(self.rules.opinion_price / 4, self.cheapest)

    def choose_own_efforts(self) -> Floats:
        wanted = self.weights[self.seat.index] > 0
        return np.where(wanted, self.own_efforts, np.nan)[self.paintings]

    def weigh(self) -> Floats:
        return self.weights
