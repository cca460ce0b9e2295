"""A flock member. Try it with `arena run flocking THIS_FILE`."""

import numpy as np
from numpy.typing import NDArray

from arena import Agent
from arena_flocking import Observation


class Follower(Agent):
    """Drifts after the leader. It ignores the other members, so there is room to improve."""

    def __init__(self, slack: float = 2.0) -> None:  # set it with THIS_FILE,slack=3
        self.slack = slack

    def start(self) -> None:
        # Until the leader comes into view, the centre is the best guess.
        self.target = np.full(2, float(self.seat.rules.centre))

    def act(self, observation: Observation) -> NDArray[np.int64]:
        reading = observation.leader  # a noisy (x, y), or None when it is out of view
        if reading is not None:
            self.target += (reading - self.target) / (1 + observation.noise / 2)
        # Speed costs more than distance, so move slowly, and only along an axis that lags.
        offset = self.target - observation.position
        wanted = np.where(np.abs(offset) > self.slack, np.sign(offset), 0)
        # The action is an acceleration of -1, 0 or 1 along each axis.
        return np.sign(wanted - observation.velocity).astype(np.int64)
