"""How a learner sees the market: a row for each rival and era, with a weight and a service each."""

import math

import numpy as np

from arena import Seat
from arena.adapter import Adapter
from arena.arrays import Floats, Ints
from arena_appraisal.agents.certainties import Inquirer
from arena_appraisal.appraiser import Asks
from arena_appraisal.buying import Explore, with_trials
from arena_appraisal.observations import AskReputations, Observation, Requests, Results

NOISES = np.array([math.inf, 1.0, 0.75, 0.58, 0.45, 0.35, 0.28, 0.22, 0.17])
"""A weight is 1 over the square of one of these, which are shares of `worst_expertise`."""
EFFORTS = np.array([0.1, 0.2, 0.4, 0.2])
"""By service, the effort that goes into an opinion, as a share of its price."""
ADMITTED = np.array([1.0, 1.0, 1.0, 0.1])
"""By service, the share of its noise that the seat admits to. The last service boasts."""
SERVICES = len(EFFORTS)
FEATURES = 7

WILD = 6.0
"""An error of more than this many times the worst expertise counts as this many."""
MEMORY = 0.98
"""The share of the evidence that each step keeps."""
PRIOR = 5
"""A claimed certainty counts as this many opinions."""
TRIALS = 4
"""A seller gets this many requests in each step until it has had as many in all."""
BUYING = Explore(power=1, least=0.33, rate=0.02)


class Trader(Inquirer):
    """Keeps the evidence about each seller, and trades by the tables that it is given.

    It asks for certainties, tries each seller, and delivers its opinions as they are.
    """

    services: Ints
    """By buyer and era. The weights are in `trust`."""

    def start(self) -> None:
        self.counts, self.squares = np.zeros((2, self.seat.count, self.rules.eras))
        self.asked, self.wild = np.zeros((2, self.seat.count))
        self.services = np.zeros(self.counts.shape, np.int64)
        self.rivals = np.delete(np.arange(self.seat.count), self.seat.index)
        """In an open market these are all possible names, so that the rows never change."""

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
        return np.asarray(table[self.rivals].reshape(-1, FEATURES).clip(-1, 1))

    def answer_certainties(self, requests: Requests) -> Floats:
        admitted = ADMITTED[self.services[requests.buyers, requests.eras]]
        return np.asarray(1 - admitted * self.expertise[requests.eras])

    def ask_opinions(self) -> Asks:
        untried = [seat for seat in self.others if self.asked[seat] < TRIALS]
        if not untried:
            return BUYING.ask(self)
        trials = self.seat.rng.permutation(np.repeat(untried, TRIALS))
        return with_trials(self, self.best_sellers(self.weigh()), trials)

    def choose_efforts(self, requests: Requests) -> Floats:
        shares: Floats = EFFORTS[self.services[requests.buyers, requests.eras]]
        return self.rules.opinion_price * shares

    def weigh(self) -> Floats:
        return BUYING.weigh(self)


class AppraisalAdapter(Adapter):
    """There is one decision, as a step opens. Index 4 w + s is weight w and service s."""

    features = FEATURES
    actions = len(NOISES) * SERVICES

    def __init__(self, seat: Seat) -> None:
        self.trader = Trader()
        self.trader.seat = seat
        self.trader.start()

    def to_features(self, observation: Observation) -> Floats:
        # As a step opens the trader only reviews and asks for certainties, so it can answer now.
        self._action = self.trader.act(observation)
        if isinstance(observation, AskReputations):
            return self.trader.describe()
        return np.zeros((0, FEATURES))

    def to_action(self, indices: Ints) -> object:
        trader = self.trader
        if len(indices):
            weights, services = np.divmod(indices.reshape(-1, trader.rules.eras), SERVICES)
            trader.trust[trader.rivals] = (NOISES.min() / NOISES[weights]) ** 2
            trader.services[trader.rivals] = services
        return self._action
