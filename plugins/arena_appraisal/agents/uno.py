"""An agent in the manner of UNO, a winner of the ART competition.

The real one's parameters were never published. This one follows its outline, and what it is seen
to do in logs: certainties at the start, reputations later, true answers, and an effort of about 4.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.appraiser import note_trust
from arena_appraisal.buying import with_trials
from arena_appraisal.observations import Reputations, Requests, Results
from arena_appraisal.trust_model import Effort, Fraction, Noting

WILD = 8.0
"""An error of this many times the worst expertise is no accident."""

REPUTATION_PERIOD = 15
"""Steps between purchases of reputations."""

KNOWN = 0.6
"""The confidence from which a seller counts as known in an era."""

PROVEN = 3
"""Opinions that a seller must have delivered, in any era, before it gets a weight."""


@dataclass
class Uno(Inquirer):
    """Keeps a trust and a confidence by seller and era, from a recent window of opinions.

    Trust is 1 / (1 + the mean error). Where confidence is low, the seller's certainty and others'
    reports fill the gap.
    """

    window: Annotated[int, Meta(ge=1, le=1000, description="Steps that it remembers")] = 30
    threshold: Annotated[
        Fraction, Meta(description="The share of the best seller's weight that earns a request")
    ] = 0.3
    effort: Effort = 4.0
    noting: Noting = False

    def start(self) -> None:
        shape = self.seat.count, self.rules.eras
        self.history: list[tuple[Ints, Floats]] = []
        self.counts, self.sums = np.zeros(shape), np.zeros(shape)
        self.reports = np.full(shape, np.nan)
        self.confidence = np.zeros(shape)
        self.delivered = np.zeros(self.seat.count)
        self.dropped_until = np.zeros(self.seat.count)
        self.offences = np.zeros(self.seat.count)
        self.weights = np.zeros(shape)

    def review(self, results: Results) -> None:
        opinions, seats = results.opinions, self.seat.count
        limit = WILD * max(self.rules.worst_expertise, 1)
        wild = opinions.errors > limit
        if wild.any():
            # A bad seller is dropped in all eras at once, and for longer with each wild opinion.
            offences = np.bincount(opinions.sellers[wild], minlength=seats)
            self.offences += offences
            until = self.step + self.window * self.offences
            self.dropped_until = np.where(offences, until, self.dropped_until)
            self.delivered[offences > 0] = -np.bincount(opinions.sellers, None, seats)[offences > 0]
        self.delivered += np.bincount(opinions.sellers, opinions.delivered, seats)
        cells = opinions.sellers * self.rules.eras + opinions.eras
        self.history.append((cells, np.minimum(opinions.errors, limit)))
        self._count(*self.history[-1], 1)
        if len(self.history) > self.window:
            self._count(*self.history.pop(0), -1)

    def _count(self, cells: Ints, errors: Floats, sign: int) -> None:
        np.add.at(self.counts.ravel(), cells, float(sign))
        np.add.at(self.sums.ravel(), cells, sign * errors)

    def shunned(self) -> Flags:
        return self.dropped_until > self.step

    def ask_reputations(self) -> Ints | None:
        """Now and then, ask the most trusted seat about the gaps."""
        if not self.step or self.step % REPUTATION_PERIOD or not self.others:
            return None
        witness = max(self.others, key=lambda seat: self.trust[seat].mean())
        gaps = (self.confidence < KNOWN) & ~(self.shunned() | self.unavailable)[:, None]
        gaps[witness] = False
        cells = self.seat.rng.permutation(np.argwhere(gaps))[: 2 * self.rules.eras]
        return np.column_stack((np.full(len(cells), witness), cells))

    def hear_reputations(self, reputations: Reputations) -> None:
        self.reports[reputations.subjects, reputations.eras] = np.clip(reputations.values, 0.2, 1)

    def ask_opinions(self) -> Ints:
        errors = self._estimate_errors()
        usable = ~(self.shunned() | self.unavailable)
        self.trust = usable[:, None] / (1 + errors)
        if self.noting:
            note_trust(self)
        proven = (usable & (self.delivered >= PROVEN))[:, None]
        weights = proven / errors**2
        self.weights = np.where(weights >= self.threshold * weights.max(axis=0), weights, 0)
        # Known good sellers come first, then promising ones, which a doubt may lift above them.
        hopeful = proven / (errors * (0.8 + 0.2 * self.confidence)) ** 2
        merit = np.where(hopeful >= self.threshold * weights.max(axis=0), hopeful, 0)
        rows = self.best_sellers(merit)
        unknown = np.flatnonzero(usable & ~proven[:, 0])
        return with_trials(self, rows, self.seat.rng.permutation(unknown.repeat(PROVEN + 1)))

    def _estimate_errors(self) -> Floats:
        """The mean error by seller and era: seen, and as confidence falls, expected."""
        claimed = np.sqrt(2 / np.pi) * (1.1 - self.claims)
        # What a seller's claims are worth shows across all its eras.
        excess = (self.sums.sum(axis=1) + 2) / ((self.counts * claimed).sum(axis=1) + 2)
        expected = claimed * excess[:, None]
        reported = 0.8 * expected + 0.2 * (1 / self.reports - 1)
        expected = np.where(np.isnan(reported), expected, reported)
        self.confidence = self.counts / (self.counts + 5)
        errors: Floats = np.maximum((self.sums + 5 * expected) / (self.counts + 5), 1e-3)
        return errors

    def choose_efforts(self, requests: Requests) -> float:
        return self.effort

    def weigh(self) -> Floats:
        return self.weights
