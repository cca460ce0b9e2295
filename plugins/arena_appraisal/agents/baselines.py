"""ART's three example agents, as in section 4.3.2 of Agents Technology Research."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.agents.compiled import Compiled
from arena_appraisal.appraiser import Answers
from arena_appraisal.observations import Requests, Results
from arena_appraisal.trust_model import Effort, Fraction

CHEAT_EFFORT = 0.001
ART_SLIGHT = 0.01
"""What ART's own Simple spends on a buyer that it distrusts."""
LEAST_CLAIM = 0.01
"""What a claim of 0 or less counts as: a poor opinion is still better than none."""


@dataclass
class Honest(Compiled):
    """Asks random others, believes them all, and sells its true opinion."""

    effort: Effort = 10.0
    opinions: Annotated[int, Meta(ge=0, description="Per painting; by default, the cap")] | None = (
        None
    )

    def ask_opinions(self) -> Ints:
        return self.best_sellers(self.trust, self.opinions)

    def choose_efforts(self, requests: Requests) -> Answers:
        return self.effort

    def weigh(self) -> float:
        return 1.0


@dataclass
class Cheat(Honest):
    """Claims to be an expert in everything, and spends next to nothing."""

    effort: Effort = CHEAT_EFFORT
    opinions: Annotated[int, Meta(ge=0, description="Per painting")] = 1

    def answer_certainties(self, requests: Requests) -> Answers:
        return 1.0


@kernel("void(f8[:, ::1], i8[::1], b1[::1], f8[::1], f8, f8)")
def _judge(
    trust: Floats, sellers: Ints, delivered: Flags, errors: Floats, tolerance: float, change: float
) -> None:
    for opinion, seller in enumerate(sellers):
        if delivered[opinion]:
            moved = trust[seller, 0] + (change if errors[opinion] <= tolerance else -change)
            trust[seller] = min(max(moved, 0.0), 1.0)


@kernel("void(f8[:, ::1], f8[:, ::1], f8, f8, f8[:, ::1])")
def _rank(trust: Floats, claims: Floats, distrusted: float, trusted: float, merit: Floats) -> None:
    """`merit` comes in random, and stays so for the doubtful."""
    for seller in range(trust.shape[0]):
        for era in range(trust.shape[1]):
            rank = claims[seller, era] if trust[seller, 0] > trusted else merit[seller, era]
            merit[seller, era] = max(rank, LEAST_CLAIM) if trust[seller, 0] >= distrusted else 0.0


@kernel("void(f8[:, ::1], i8[::1], f8, f8, f8[::1])")
def _serve(trust: Floats, buyers: Ints, distrusted: float, effort: float, efforts: Floats) -> None:
    for request, buyer in enumerate(buyers):
        efforts[request] = CHEAT_EFFORT if trust[buyer, 0] < distrusted else effort


@dataclass
class Simple(Inquirer):
    """One trust value per seat, and two thresholds.

    It asks the trusted where they claim most, the doubtful at random and the distrusted never, and
    weighs everyone by their claim. The distrusted get Cheat's service. Only opinions move its
    trust, and silence does not.
    """

    tolerance: Annotated[float, Meta(ge=0, description="The largest error that is good")] = 0.5
    change: Annotated[Fraction, Meta(description="How far one opinion moves trust")] = 0.03
    distrusted: Annotated[Fraction, Meta(description="Below this, a seat is distrusted")] = 0.5
    trusted: Annotated[Fraction, Meta(description="Above this, a seat is trusted")] = 0.8

    def review(self, results: Results) -> None:
        opinions = results.opinions
        _judge(
            self.trust,
            opinions.sellers,
            opinions.delivered,
            opinions.errors,
            self.tolerance,
            self.change,
        )

    def shunned(self) -> Flags:
        return self.trust[:, 0] < self.distrusted

    def answer_certainties(self, requests: Requests) -> Answers:
        return np.where(self.shunned()[requests.buyers], 1.0, 1 - self.expertise[requests.eras])

    def ask_opinions(self) -> Ints:
        merit = self.seat.rng.random(self.trust.shape)
        _rank(self.trust, self.claims, self.distrusted, self.trusted, merit)
        return self.best_sellers(merit)

    def choose_efforts(self, requests: Requests) -> Answers:
        efforts, effort = np.empty(len(requests.buyers)), 0.8 * self.rules.opinion_price
        _serve(self.trust, requests.buyers, self.distrusted, effort, efforts)
        return efforts

    def weigh(self) -> Floats:
        return np.maximum(self.claims, LEAST_CLAIM)


class ArtSimple(Simple):
    """Simple as ART 2.1.1 ships it, which is not quite what the report describes.

    Its trust moves in the same way. But each step it buys one opinion a painting, all from one
    random seat that it does not distrust, and weighs that by trust only if the seat is trusted.
    It pays for certainties and ignores them, and states its own truly to everyone.
    """

    def shunned(self) -> Flags:
        return np.zeros(self.seat.count, np.bool_)

    def _stale(self, expertise: Floats) -> bool:
        return False

    def ask_opinions(self) -> Ints:
        order = 1 - self.seat.rng.random(self.seat.count)
        return self.best_sellers(np.where(self.trust[:, 0] > self.distrusted, order, 0), 1)

    def choose_efforts(self, requests: Requests) -> Answers:
        served = self.trust[requests.buyers, 0] > self.distrusted
        return np.where(served, 0.8 * self.rules.opinion_price, ART_SLIGHT)

    def weigh(self) -> Floats:
        return np.where(self.trust > self.trusted, self.trust, 0)
