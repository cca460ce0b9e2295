"""An agent for PettingZoo's games. Try it with `arena run pettingzoo THIS_FILE`."""

from typing import Any

from arena import Agent
from arena_pettingzoo import Observation, Setup


class WinStay(Agent):
    """Repeats an action that paid, and otherwise plays any legal one."""

    def start(self) -> None:
        setup: Setup = self.seat.setup  # this seat's name in the game, and its action space
        self.actions = setup.actions
        self.last: Any = None

    def act(self, observation: Observation) -> Any:
        # observation.observation is what PettingZoo's env.last() gives this seat.
        paid = self.last is not None and observation.reward > 0
        if not paid or observation.mask is not None:  # under a mask it may no longer be legal
            self.last = self.actions.sample(self.seat.rng, observation.mask)
        return self.last
