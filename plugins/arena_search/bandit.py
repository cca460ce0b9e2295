"""Choosing one number of an action, at one node of a search tree."""

import math
from collections.abc import Sequence

import numpy as np


class Bandit:
    """UCB1, from Auer, Cesa-Bianchi and Fischer, "Finite-time Analysis of the Multiarmed Bandit".

    Scores have no stated range, so exploration is scaled by the range of those seen here.
    """

    __slots__ = ("high", "low", "totals", "trials", "visits")

    def __init__(self) -> None:
        self.visits: dict[int, int] = {}
        self.totals: dict[int, float] = {}
        self.trials = 0
        self.low, self.high = math.inf, -math.inf

    def select(self, options: Sequence[int], exploration: float, rng: np.random.Generator) -> int:
        """Give an option that has not been tried, or else the one with the highest upper bound."""
        visits, totals = self.visits, self.totals
        if untried := [option for option in options if option not in visits]:
            return untried[int(rng.random() * len(untried))]
        bonus = exploration * ((self.high - self.low) or 1.0) * math.sqrt(math.log(self.trials))
        # Bandits that choose at the same time would otherwise explore in step, and never learn
        # what their other pairings are worth.
        bonus *= 2 * rng.random()
        return max(options, key=lambda o: totals[o] / visits[o] + bonus / math.sqrt(visits[o]))

    def update(self, option: int, score: float) -> None:
        self.visits[option] = self.visits.get(option, 0) + 1
        self.totals[option] = self.totals.get(option, 0.0) + score
        self.trials += 1
        self.low, self.high = min(self.low, score), max(self.high, score)

    def best(self) -> int:
        """Give the option with the highest mean among those tried at least half as much as any.

        Equals are taken in the order in which they were first tried, which is random.
        """
        enough = max(self.visits.values()) / 2
        trusted = [option for option, visits in self.visits.items() if visits >= enough]
        return max(trusted, key=lambda option: self.totals[option] / self.visits[option])
