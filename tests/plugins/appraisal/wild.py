"""An appraiser that does anything legal at random, and rules to match."""

import numpy as np

from arena_appraisal import Appraiser


def random_rules(seed):
    rng = np.random.default_rng(seed)
    choices = {
        "steps": [6, 12],
        "eras": [1, 3, 10],
        "clients": [1, 4, 20],
        "fee": [0.0, 70.5, 100.0],
        "opinion_price": [0.0, 7.25, 10.0, 1e6],
        "certainty_price": [0.0, 2.5],
        "reputation_price": [0.1, 1.0],
        "certainty_cap": [0, 3, 20],
        "opinion_cap": [0, 1, 2, 2, 5],
        "expertise_levels": [1, 20],
        "worst_expertise": [1e-6, 1.0, 1.0, 100.0],
        "effort_factor": [0.0, 0.5, 1000.0],
        "loyalty": [0.0, 0.1, 1.0],
        "drift_rounds": [0, 2],
        "own_opinions": [False, True],
        "silence_counts": [False, True],
    }
    return {name: values[rng.integers(len(values))] for name, values in choices.items()}


class Wild(Appraiser):
    """Also keeps books from what it sees and does, for comparison with the game's."""

    def __init__(self, extreme: bool = True):
        self.sizes = [0.0, 0.3, 1.0, 5000.0] + [5e-324, 1e-9, 1e12] * extreme
        self.books = 0.0

    def rows(self, *counts):
        return self.seat.rng.integers(counts, size=(self.seat.rng.integers(60), len(counts)))

    def numbers(self, count, signs=(1, 1, -1, np.nan)):
        return self.seat.rng.choice(self.sizes, count) * self.seat.rng.choice(signs, count)

    def review(self, results):
        bought = sum(o.delivered and o.seller != self.seat.index for o in results.opinions)
        self.books -= bought * self.rules.opinion_price

    def ask_reputations(self):
        self.books += self.rules.fee * len(self.paintings)
        self.books_at_opening = self.books
        rows = self.rows(self.seat.count, self.seat.count, self.rules.eras)
        return np.unique(rows, axis=0)

    def accept_reputations(self, questions):
        accepts = self.seat.rng.random(len(questions)) < 0.7
        self.books += accepts.sum() * self.rules.reputation_price
        return accepts

    def answer_reputations(self, questions):
        return self.numbers(len(questions))

    def hear_reputations(self, reputations):
        self.books -= (len(reputations) + len(reputations.withheld)) * self.rules.reputation_price

    def ask_certainties(self):
        return self.rows(self.seat.count, self.rules.eras)

    def answer_certainties(self, requests):
        return self.sell(len(requests), self.rules.certainty_price)

    def hear_certainties(self, certainties):
        self.books -= len(certainties) * self.rules.certainty_price

    def ask_opinions(self):
        return self.rows(self.seat.count, len(self.paintings))

    def choose_efforts(self, requests):
        efforts = self.numbers(len(requests), (1, 1, np.nan))
        self.books -= np.nansum(efforts)
        return efforts

    def choose_own_efforts(self):
        return self.choose_efforts(self.paintings)

    def weigh(self):
        return self.seat.rng.choice([*self.sizes, 1.7e308], self.trust.shape)

    def deliver(self, orders):
        made = self.sell(len(orders), self.rules.opinion_price)
        unchanged = (made == 1) & ~np.isnan(orders.values)
        return np.where(unchanged, orders.values, made)

    def sell(self, count, price):
        answers = self.numbers(count)
        self.books += np.count_nonzero(~np.isnan(answers)) * price
        return answers
