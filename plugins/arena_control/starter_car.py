"""An agent for the mountain car. Try it with `arena run mountain-car THIS_FILE`."""

import numpy as np
from numpy.typing import NDArray

from arena import Agent
from arena_control import CarObservation

REVERSE, COAST, FORWARD = 0, 1, 2


class Swinger(Agent):
    """Drives whichever way the car already rolls, and so gains height with every swing."""

    def __init__(self, turn_at: float = 0.0) -> None:  # set it with THIS_FILE,turn_at=-0.002
        self.turn_at = turn_at

    def act(self, observation: CarObservation) -> NDArray[np.int64]:
        velocity = observation.state[:, 1]  # one seat drives many cars; column 0 is the position
        return np.where(velocity >= self.turn_at, FORWARD, REVERSE)  # an action for each car
