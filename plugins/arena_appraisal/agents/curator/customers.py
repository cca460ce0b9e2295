"""What the curator can tell about its buyers from their requests alone."""

import numpy as np

from arena.arrays import Flags, Floats
from arena_appraisal.observations import Requests

KEEP = 0.95
"""The share of the record that is kept each step."""


class Customers:
    """A fading record of requests, by buyer and era."""

    def __init__(self, seats: int, eras: int) -> None:
        self.requests = np.zeros((seats, eras))
        self.presence = np.zeros(seats)
        """The recent share of steps in which each seat asked."""
        self.present = np.zeros(seats, np.bool_)

    def record(self, requests: Requests) -> None:
        """Take in this step's opinion requests."""
        self.requests *= KEEP
        np.add.at(self.requests, (requests.buyers, requests.eras), 1.0)
        self.present = np.bincount(requests.buyers, minlength=len(self.present)) > 0
        self.presence += (1 - KEEP) * (self.present - self.presence)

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
