"""Buying rules: from a table of trust by seller and era to requests and weights."""

from dataclasses import dataclass

import numpy as np

from arena.arrays import Floats, Ints
from arena_appraisal.appraiser import Appraiser, Asks


def with_trials(buyer: Appraiser, rows: Ints, sellers: Ints) -> Ints:
    """`rows` from `best_sellers`, with a request to each of `sellers` for some painting.

    Trials go where the cap leaves room, and then take the place of a painting's last request.
    Where the cap is 1 it takes the whole appraisal, so a third of the paintings at most are used.
    """
    if not len(sellers):
        return rows
    count, cap = len(buyer.paintings), buyer.rules.opinion_cap
    room = count * cap if not len(rows) else count if cap > 1 else count // 3 + 1
    full = np.bincount(rows[:, 1], minlength=count) >= cap
    paintings = np.resize(full.argsort(kind="stable"), min(len(sellers), room))
    trials = np.column_stack((sellers[: len(paintings)], paintings))
    # `best_sellers` lists last requests last, one for each painting that fills the cap.
    kept = len(rows) - np.count_nonzero(full)
    return np.concatenate((rows[:kept], trials, rows[kept:]))


@dataclass(frozen=True)
class BuyingRule:
    """Asks the most trusted, up to the cap, and weighs them by trust to the given power.

    A seller with less than `least` of the heaviest weight in its era is not worth its price.
    Subclasses override `merit`, `ask` or `weigh`.
    """

    power: float = 3.0
    least: float = 0.05

    def merit(self, trust: Floats) -> Floats:
        """The weight that each trust between 0 and 1 deserves."""
        return trust**self.power

    def ask(self, buyer: Appraiser) -> Asks:
        """This step's opinion requests."""
        return buyer.best_sellers(self.weigh(buyer))

    def weigh(self, buyer: Appraiser) -> Floats:
        """The merit of each era's best sellers, ties included, and 0 for the rest."""
        merit = self.merits(buyer)
        ranked = np.sort(merit, axis=0)
        last = ranked[-min(max(buyer.rules.opinion_cap, 1), len(ranked))]
        return np.where(merit >= np.maximum(last, self.least * ranked[-1]), merit, 0)

    def merits(self, buyer: Appraiser) -> Floats:
        """The merit of every seller that can be asked, in every era."""
        merit = self.merit(np.clip(buyer.trust, 0, 1))
        merit[buyer.unavailable] = 0
        return merit


@dataclass(frozen=True)
class Explore(BuyingRule):
    """Gives the last request of some paintings to a random seller, which gets no weight."""

    rate: float = 0.15

    def ask(self, buyer: Appraiser) -> Asks:
        if not buyer.others:
            return None
        rng = buyer.seat.rng
        rate = self.rate if buyer.rules.opinion_cap > 1 else self.rate / 5
        picks = rng.integers(len(buyer.others), size=rng.binomial(len(buyer.paintings), rate))
        return with_trials(
            buyer, buyer.best_sellers(self.weigh(buyer)), np.take(buyer.others, picks)
        )


@dataclass(frozen=True)
class Lottery(BuyingRule):
    """Draws each era's sellers anew every step, with chances in proportion to their merit."""

    def ask(self, buyer: Appraiser) -> Asks:
        weights = self.weigh(buyer)
        # The largest values of weight / exponential noise are a weighted draw without replacement.
        return buyer.best_sellers(
            weights / (buyer.seat.rng.exponential(size=weights.shape) + 1e-12)
        )

    def weigh(self, buyer: Appraiser) -> Floats:
        merit = self.merits(buyer)
        return np.where(merit >= self.least * merit.max(axis=0), merit, 0)


@dataclass(frozen=True)
class Precision(Explore):
    """Weighs by the odds of trust: the inverse variance, if trust is 1 / (1 + k variance).

    As in IAM, a further opinion must cut the variance by 15%.
    """

    least: float = 0.15 / 0.85
    rate: float = 0.05

    def merit(self, trust: Floats) -> Floats:
        return trust / (1 + 1e-9 - trust)


BUYING_RULES = {
    "greedy": BuyingRule(),
    "explore": Explore(),
    "lottery": Lottery(),
    "precision": Precision(),
}
