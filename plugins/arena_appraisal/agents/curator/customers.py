"""What the curator can tell about its buyers from their requests alone."""

import numpy as np

from arena.arrays import Flags, Floats
from arena_appraisal.observations import Requests

KEEP = 0.95
"""The share of the record that is kept each step."""
SETTLED = 10
"""By this step, a choosy buyer has tried its sellers and begun to choose."""


class Customers:
    """A fading record of requests, by buyer and era."""

    def __init__(self, seats: int, eras: int) -> None:
        self.requests = np.zeros((seats, eras))
        self.presence = np.zeros(seats)
        """The recent share of steps in which each seat asked."""
        self.latest = np.zeros(seats, np.int64)
        """Each seat's requests in `step`, the last in which there were any."""
        self.step = -1
        self.captivity, self.records = np.zeros(seats), 0
        """In how many of all the recorded steps each seat seemed captive."""

    def record(self, step: int, requests: Requests) -> None:
        """Take in this step's opinion requests."""
        self.requests *= KEEP
        np.add.at(self.requests, (requests.buyers, requests.eras), 1.0)
        self.step, self.latest = step, np.bincount(requests.buyers, minlength=len(self.latest))
        self.presence += (1 - KEEP) * ((self.latest > 0) - self.presence)
        if step >= SETTLED:
            self.captivity += self.captive()
            self.records += 1

    def demand(self) -> Floats:
        """Each seat's requests a step."""
        demand: Floats = (1 - KEEP) * self.requests.sum(axis=1)
        return demand

    def captive(self) -> Flags:
        """Who buys evenly across the eras, and so cannot be comparing us with other sellers."""
        mean = self.requests.mean(axis=1)
        # Chance alone gives faded counts a variance of half their mean.
        even = self.requests.var(axis=1) < mean + (0.3 * mean) ** 2
        captive: Flags = even & (mean > 1)
        return captive

    def blind(self) -> Flags:
        """Who has been captive all along. A choosy buyer also is, but only while we are best."""
        blind: Flags = self.captivity > 0.9 * self.records
        return blind
