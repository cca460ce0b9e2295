"""How a learner sees the market: a row for each rival and era, with a weight and a service each."""

import math

import numpy as np

from arena import Seat
from arena.adapter import Adapter
from arena.arrays import Floats, Ints
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.buying import Explore, with_trials
from arena_appraisal.observations import AskOpinions, Observation, Requests, Results

NOISES = np.array([math.inf, 1.0, 0.65, 0.45, 0.3, 0.2])
"""A weight is 1 over the square of one of these, which are shares of `worst_expertise`."""
SERVICES = np.array([0.1, 0.2, 0.4])
"""The effort that goes into an opinion, as a share of its price."""
FEATURES = 7

WILD = 6.0
"""An error of more than this many times the worst expertise counts as this many."""
MEMORY = 0.98
"""The share of the evidence that each step keeps."""
PRIOR = 5
"""A claimed certainty counts as this many opinions."""
TRIALS = 4
"""A seller gets this many requests in each step until it has had as many in all."""
BUYING = Explore(power=1, least=0.25, rate=0.05)


class Trader(Inquirer):
    """Keeps the evidence about each seller, and trades by the tables that it is given.

    It asks for certainties, states its own truly, and delivers its opinions as they are.
    """

    efforts: Floats
    """By buyer and era. The weights are in `trust`."""

    def start(self) -> None:
        self.counts, self.squares = np.zeros((2, self.seat.count, self.rules.eras))
        self.asked, self.wild = np.zeros((2, self.seat.count))

    def review(self, results: Results) -> None:
        opinions, seats = results.opinions, self.seat.count
        errors = self.relative(opinions.errors)
        for evidence in self.counts, self.squares, self.wild:
            evidence *= MEMORY
        np.add.at(self.counts, (opinions.sellers, opinions.eras), 1.0)
        np.add.at(self.squares, (opinions.sellers, opinions.eras), errors**2)
        self.asked += np.bincount(opinions.sellers, minlength=seats)
        self.wild += np.bincount(opinions.sellers[errors == WILD], minlength=seats)

    def relative(self, errors: Floats) -> Floats:
        """Errors or noise levels as shares of the worst expertise."""
        return np.minimum(errors / self.rules.worst_expertise, WILD)

    def describe(self) -> Floats:
        """The features, by rival and then by era."""
        claimed = (self.relative(1 - self.claims) + 0.1) ** 2
        # What a seller's claims are worth shows across all its eras.
        excess = (self.squares.sum(axis=1) + 1) / ((self.counts * claimed).sum(axis=1) + 1)
        variance = (self.squares + PRIOR * claimed * excess[:, None]) / (self.counts + PRIOR)
        columns = (
            np.log(2 * np.sqrt(variance)) / 1.5,
            2 * self.counts / (self.counts + PRIOR) - 1,
            2 * self.relative(1 - self.claims) - 1,
            np.log(excess)[:, None] / 3,
            2 * self.wild[:, None] / (self.wild[:, None] + 1) - 1,
            2 * np.minimum(self.asked / TRIALS, 1)[:, None] - 1,
            2 * self.relative(self.expertise) - 1,
        )
        table = np.stack(np.broadcast_arrays(*columns), axis=-1)
        return np.asarray(table[self.others].reshape(-1, FEATURES).clip(-1, 1))

    def ask_opinions(self) -> Ints:
        untried = [seat for seat in self.others if self.asked[seat] < TRIALS]
        if not untried:
            return np.asarray(BUYING.ask(self))
        trials = self.seat.rng.permutation(np.repeat(untried, TRIALS))
        return with_trials(self, self.best_sellers(self.weigh()), trials)

    def choose_efforts(self, requests: Requests) -> Floats:
        return self.efforts[requests.buyers, requests.eras]

    def weigh(self) -> Floats:
        return BUYING.weigh(self)


class AppraisalAdapter(Adapter):
    """One decision a step, once the certainties are in. Index 3 w + s is weight w and service s."""

    features = FEATURES
    actions = len(NOISES) * len(SERVICES)

    def __init__(self, seat: Seat) -> None:
        self.trader = Trader()
        self.trader.seat = seat
        self.trader.start()

    def to_features(self, observation: Observation) -> Floats:
        self._observation = observation
        if not isinstance(observation, AskOpinions):
            return np.zeros((0, FEATURES))
        if observation.certainties is not None:
            self.trader.hear_certainties(observation.certainties)
        return self.trader.describe()

    def to_action(self, indices: Ints) -> object:
        trader = self.trader
        if len(indices):
            weights, services = np.divmod(indices.reshape(-1, trader.rules.eras), len(SERVICES))
            trader.trust, trader.efforts = np.zeros((2, *trader.counts.shape))
            trader.trust[trader.others] = (NOISES.min() / NOISES[weights]) ** 2
            trader.efforts[trader.others] = trader.rules.opinion_price * SERVICES[services]
        return trader.act(self._observation)
