"""An agent for the double pole. Try it with `arena run double-pole THIS_FILE`."""

import numpy as np
from numpy.typing import NDArray

from arena import Agent
from arena_control import PoleObservation

LEFT, REST, RIGHT = 0, 1, 2


class Catcher(Agent):
    """Moves the cart under the short pole, which falls first. The long one is left to you."""

    def __init__(self, lead: float = 0.1) -> None:  # set it with THIS_FILE,lead=0.05
        self.lead = lead

    def act(self, observation: PoleObservation) -> NDArray[np.int64]:
        # One seat drives many carts. The columns: x, v, then angle and spin of each pole.
        angle, spin = observation.state[:, 4], observation.state[:, 5]
        return np.where(angle + self.lead * spin > 0, RIGHT, LEFT)  # an action for each cart
