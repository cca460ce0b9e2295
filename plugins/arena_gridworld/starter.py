"""An agent for the grid world. Try it with `arena run gridworld THIS_FILE --set steps=20000`."""

import numpy as np
from numpy.typing import NDArray

from arena import Agent
from arena_gridworld import ACTIONS, STATES, Observation


class Averager(Agent):
    """Wanders while it averages the global reward by state, then follows the best plan.

    All its walkers share what they learn. To beat it, stop wandering as soon as you are sure.
    """

    def __init__(self, wander: int = 5000) -> None:  # set it with THIS_FILE,wander=2000
        self.wander = wander
        self.leads_to = np.zeros((STATES, ACTIONS), int)  # the labels differ from seed to seed
        self.totals = np.zeros(STATES)
        self.visits = np.ones(STATES)
        self.policy = np.zeros(STATES, int)

    def act(self, observation: Observation) -> NDArray[np.int64]:
        states = observation.states  # one for each of this seat's walkers
        if 0 < observation.step <= self.wander:
            self.leads_to[self.states, self.actions] = states
            np.add.at(self.totals, states, observation.reward)  # everyone's reward, added up
            np.add.at(self.visits, states, 1)
        if observation.step == self.wander:
            self.plan()
        if observation.step >= self.wander:
            return self.policy[states]
        self.states: NDArray[np.int64] = states
        self.actions: NDArray[np.int64] = self.seat.rng.integers(ACTIONS, size=len(states))
        return self.actions

    def plan(self) -> None:
        rewards = self.totals / self.visits
        self.note(rewards=rewards - np.median(rewards))  # `arena watch` draws this on the map
        values = np.zeros(STATES)
        for _ in range(200):
            q = (rewards + 0.95 * values)[self.leads_to]
            values = q.max(axis=1)
        self.policy = q.argmax(axis=1)
