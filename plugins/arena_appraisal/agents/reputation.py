"""Classic trust models that count good and bad opinions, and hear witnesses.

An ART report is one number, where these models exchange counts. So a report of r stands for
`REPORT_SIZE` opinions, of which the share r were good.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

import numpy as np
from msgspec import Meta
from scipy.special import betainc

from arena.arrays import Floats, Ints
from arena_appraisal.agents.compiled import Compiled
from arena_appraisal.observations import Opinions, Questions, Reputation, Reputations, Results
from arena_appraisal.trust_model import Fraction, TrustModel

REPORT_SIZE = 6.0
MOST_REPORTS = 500
BINS = 5
"""TRAVOS judges a witness separately in each of these ranges of what it reports."""


def expected(good: Floats, bad: Floats) -> Floats:
    """The mean of Beta(good + 1, bad + 1)."""
    return (good + 1) / (good + bad + 2)


@dataclass(kw_only=True)
class Counting(Compiled, TrustModel):
    """Keeps `counts`: the good and the bad opinions by seller and era. Silence is bad."""

    tolerance: Annotated[float, Meta(ge=0, description="The largest error that is good")] = 0.5
    forgetting: Annotated[Fraction, Meta(description="The share of evidence kept a step")] = 0.95
    questions: Annotated[
        int, Meta(ge=0, le=10_000, description="The most reputation requests a step")
    ] = 10

    def start(self) -> None:
        self.counts = np.zeros((2, *self.trust.shape))
        self.trust[:] = 0.5
        self.reports: dict[tuple[int, int, int], float] = {}
        self.remember(())

    def count(self, opinions: Opinions) -> Floats:
        """Add last step's opinions to `counts`, and return them in the same form."""
        bad = (opinions.errors > self.tolerance) | ~opinions.delivered
        fresh = np.zeros_like(self.counts)
        np.add.at(fresh, (bad.astype(np.int64), opinions.sellers, opinions.eras), 1.0)
        self.counts = self.forgetting * self.counts + fresh
        return fresh

    def remember(self, reputations: Iterable[Reputation]) -> None:
        """Keep each witness's latest word on each subject and era, and the same as columns."""
        for witness, subject, era, value in reputations:
            self.reports.pop((witness, subject, era), None)
            self.reports[witness, subject, era] = min(max(value, 0.0), 1.0)
        while len(self.reports) > MOST_REPORTS:
            del self.reports[next(iter(self.reports))]
        keys = np.fromiter(chain.from_iterable(self.reports), np.int64).reshape(-1, 3)
        self.witnesses, self.cells = keys[:, 0], (keys[:, 1], keys[:, 2])
        self.shares = np.fromiter(self.reports.values(), np.float64)

    def trust_with(self, good: Floats, bad: Floats) -> Floats:
        """The trust from its own counts, and these for each report that it keeps."""
        counts = self.counts.copy()
        np.add.at(counts[0], self.cells, good)
        np.add.at(counts[1], self.cells, bad)
        return expected(*counts)

    def ask_reputations(self) -> Ints:
        return self.random_questions(self.questions)

    def answer_reputations(self, questions: Questions) -> Floats:
        """Only its own experience, so that no report is counted twice."""
        return expected(*self.counts[:, questions.subjects, questions.eras])


@dataclass(kw_only=True)
class Beta(Counting):
    """Jøsang and Ismail's Beta reputation, with forgetting and discounting."""

    def review(self, results: Results) -> None:
        self.count(results.opinions)
        self._rate()

    def hear_reputations(self, reputations: Reputations) -> None:
        self.remember(reputations)
        self._rate()

    def _rate(self) -> None:
        good, bad = self.counts.sum(axis=2)[:, self.witnesses]
        # Reputation discounting: a report counts as far as the witness has itself been good.
        size = REPORT_SIZE * 2 * good / ((bad + 2) * (REPORT_SIZE + 2) + 2 * good)
        self.trust = self.trust_with(size * self.shares, size * (1 - self.shares))


def beta_mass(good: Floats, bad: Floats, low: Floats, high: Floats) -> Floats:
    """The probability that Beta(good + 1, bad + 1) puts between `low` and `high`."""
    mass: Floats = betainc(good + 1, bad + 1, np.minimum(high, 1))
    mass -= betainc(good + 1, bad + 1, np.maximum(low, 0))
    return mass


@dataclass(kw_only=True)
class Travos(Counting):
    """TRAVOS, by Teacy, Patel, Jennings and Luck.

    Witnesses are heard only while its own confidence is low. A report is shrunk towards the
    uniform distribution as far as that witness's similar reports have turned out wrong.
    """

    forgetting: Annotated[Fraction, Meta(description="The share of evidence kept a step")] = 1.0
    margin: Annotated[Fraction, Meta(description="The error of trust that it accepts")] = 0.2
    confidence: Annotated[Fraction, Meta(description="From here on, it hears nobody")] = 0.95

    def start(self) -> None:
        super().start()
        self.record = np.zeros((2, self.seat.count, BINS))
        """The good and bad opinions that followed each witness's reports in each bin."""
        self.unsure = np.ones(self.trust.shape, np.bool_)

    def review(self, results: Results) -> None:
        for record, outcomes in zip(self.record, self.count(results.opinions), strict=True):
            np.add.at(record, (self.witnesses, self._bins()), outcomes[self.cells])
        good, bad = self.counts
        self.trust = mean = expected(good, bad)
        self.unsure = beta_mass(good, bad, mean - self.margin, mean + self.margin) < self.confidence

    def ask_reputations(self) -> Ints:
        return self.random_questions(self.questions, self.unsure)

    def hear_reputations(self, reputations: Reputations) -> None:
        self.remember(reputations)
        bins, edges = self._bins(), np.arange(BINS + 1) / BINS
        accuracy = beta_mass(self.record[0], self.record[1], edges[:-1], edges[1:])
        good, bad = adjust_report(self.shares, accuracy[self.witnesses, bins])
        self.trust = self.trust_with(good * self.unsure[self.cells], bad * self.unsure[self.cells])

    def _bins(self) -> Ints:
        return np.minimum(self.shares * BINS, BINS - 1).astype(np.int64)


def adjust_report(shares: Floats, accuracy: Floats) -> tuple[Floats, Floats]:
    """Good and bad counts, once a report's mean and deviation have moved towards the uniform's."""
    mean = expected(REPORT_SIZE * shares, REPORT_SIZE * (1 - shares))
    deviation, uniform = np.sqrt(mean * (1 - mean) / (REPORT_SIZE + 3)), np.sqrt(1 / 12)
    mean = 0.5 + accuracy * (mean - 0.5)
    deviation = uniform + accuracy * (deviation - uniform)
    size = mean * (1 - mean) / deviation**2 - 1
    return np.maximum(size * mean - 1, 0), np.maximum(size * (1 - mean) - 1, 0)


def global_trust(local: Floats, pretrusted: Floats, a: float) -> Floats:
    """The fixed point of t = (1 - a) C't + a p. A row that trusts nobody counts as p."""
    sums = local.sum(axis=1, keepdims=True)
    normalised = np.where(sums > 0, local / np.maximum(sums, 1e-300), pretrusted)
    system = np.eye(len(local)) - (1 - a) * normalised.T
    return np.asarray(np.linalg.solve(system, a * pretrusted), np.float64)


@dataclass(kw_only=True)
class EigenTrust(Counting):
    """EigenTrust, by Kamvar, Schlosser and Garcia-Molina. It pre-trusts only itself.

    The paper's local trust is good - bad. Ours is the share of good opinions, because the other
    rows of C are bought reports, which are on that scale.
    """

    a: Annotated[float, Meta(ge=0.001, le=1, description="The pull of the pre-trusted")] = 0.5

    def start(self) -> None:
        super().start()
        self.local = np.zeros((self.seat.count, self.seat.count))
        self.heard = np.zeros_like(self.local)

    def review(self, results: Results) -> None:
        self.count(results.opinions)
        own = self.seat.index
        self.local[own] = expected(*self.counts.sum(axis=2))
        self.local[own, own] = 0
        shares = global_trust(self.local, np.eye(self.seat.count)[own], self.a)
        self.trust[:] = np.clip(shares / shares[self.others].max(initial=1e-300), 0, 1)[:, None]

    def hear_reputations(self, reputations: Reputations) -> None:
        for witness, subject, _, value in reputations:
            # A running mean over eras, which follows the latest few reports.
            self.heard[witness, subject] = count = min(self.heard[witness, subject] + 1, 4)
            error = min(max(value, 0.0), 1.0) - self.local[witness, subject]
            self.local[witness, subject] += error / count
