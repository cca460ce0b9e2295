"""`kalman-plus`: each walker learns the map, follows its best loop, and explores only in doubt.

Time passes in blocks. In each, a walker either explores at random, and gives what it saw to its
filter, or follows its plan and learns nothing: on a loop its own reward is in step with everyone
else's, and no filter can tell them apart. Between blocks it draws a reward map from its posterior,
as in Thompson sampling. The more its plan would lose on that map, and the more of the match is
left, the likelier it is to explore.

Walkers that have settled make predictable noise, so the last ones to learn hear their own reward
clearly. A walker uses the global reward and its own moves. It knows neither the map nor the size
of the crowd, but it assumes that moves are deterministic and that few states pay.
"""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numba import from_dtype, types
from numpy.typing import NDArray

from arena import Agent
from arena.arrays import Floats
from arena.kernels import kernel
from arena_gridworld.agents.kalman_plus.best_loop import gain, plan
from arena_gridworld.agents.kalman_plus.posterior import absorb, sample, whiten
from arena_gridworld.agents.notes import reward_map
from arena_gridworld.agents.q_learning import dice
from arena_gridworld.rules import ACTIONS, STATES, Observation

SHORTEST_BLOCK, LONGEST_BLOCK = 100, 1000
"""In between, a block is a sixteenth of the steps so far."""
SWEEPS = 6
"""Of the Gibbs sampler, after each block."""

_WALKER = np.dtype(
    [
        ("leads_to", np.uint8, (STATES, ACTIONS)),
        ("tried", np.uint8, STATES),  # actions are first tried in order, so a count says which
        ("policy", np.uint8, STATES),
        ("exploring", np.bool_),
        ("path", np.uint8, LONGEST_BLOCK),  # the states of this block
        ("state", np.int64),  # -1 before the first move
    ],
    align=True,
)
_WALKERS = from_dtype(_WALKER)[::1]


@kernel(
    types.void(_WALKERS, types.int64[::1], types.int64, types.float64[::1], types.uint8[::1]),
    error_model="numpy",
)
def _choose(
    walkers: NDArray[np.void],
    states: NDArray[np.int64],
    moment: int,
    dice: Floats,
    actions: NDArray[np.uint8],
) -> None:
    """Learn where each walker's last action led, and replace it with its next one."""
    for walker in range(len(walkers)):
        own, state = walkers[walker], states[walker]
        if own["state"] >= 0:
            own["leads_to"][own["state"], actions[walker]] = state
        own["state"] = own["path"][moment] = state
        if own["tried"][state] < ACTIONS:
            actions[walker] = own["tried"][state]
            own["tried"][state] += 1
        elif own["exploring"]:
            actions[walker] = int(dice[walker] * ACTIONS)
        else:
            actions[walker] = own["policy"][state]


@kernel(types.void(_WALKERS, types.float64[:, ::1], types.float64[:, ::1], types.float64[::1]))
def _decide(walkers: NDArray[np.void], means: Floats, draws: Floats, bars: Floats) -> None:
    """Have each walker explore next if its plan's relative regret on its draw clears its bar."""
    rival = np.zeros(STATES, np.uint8)
    for walker in range(len(walkers)):
        own, drawn = walkers[walker], draws[walker]
        leads_to, policy, state = own["leads_to"], own["policy"], own["state"]
        if own["exploring"]:
            plan(leads_to, means[walker], policy)
        plan(leads_to, drawn, rival)
        earns = gain(leads_to, drawn, policy, state)
        regret = gain(leads_to, drawn, rival, state) - earns
        # The margin is for rounding: one loop's rewards may be added up in two orders.
        doubts = regret > 1e-9 + bars[walker] * max(earns, 0)
        own["exploring"] = doubts or own["tried"].min() < ACTIONS


@dataclass
class KalmanPlus(Agent):
    density: Annotated[
        float, Meta(gt=0, le=1, description="The prior chance that a state pays anything")
    ] = 0.1
    covariance: Annotated[
        float, Meta(ge=1e-3, le=1e6, description="The prior variance of a reward that is not 0")
    ] = 100.0
    caution: Annotated[
        float, Meta(ge=0, le=1e6, description="Reluctance to leave a loop that pays; 0 is none")
    ] = 1.0

    def start(self) -> None:
        count = self.seat.rules.walkers
        self._walkers = np.zeros(count, _WALKER)
        self._walkers["exploring"], self._walkers["state"] = True, -1
        self._information = np.zeros((count, STATES, STATES))
        self._evidence = np.zeros((count, STATES))
        self.means, self._draws = np.zeros((2, count, STATES))
        self._actions = np.zeros(count, np.uint8)
        self._dice = dice(self.seat)
        self._rewards: list[float] = []
        self._block = SHORTEST_BLOCK

    def act(self, observation: Observation) -> NDArray[np.uint8]:
        if len(self._rewards) == self._block:
            self._reflect(1 - observation.step / self.seat.rules.steps)
            self._rewards.clear()
            self._block = min(max(observation.step // 16, SHORTEST_BLOCK), LONGEST_BLOCK)
        moment = len(self._rewards)
        self._rewards.append(observation.reward)
        _choose(self._walkers, observation.states, moment, next(self._dice), self._actions)
        return self._actions

    def _reflect(self, share_left: float) -> None:
        """Learn from the block that has ended, and settle what each walker does in the next."""
        information, evidence, paths = self._information, self._evidence, self._walkers["path"]
        # A small crowd's noise comes in rare spikes. Without a floor under its variance, a walker
        # whose one visit to a state met such a spike would be sure of a wrong reward for good.
        block = whiten(np.array(self._rewards), floor=self.covariance / 2)
        for walker in np.flatnonzero(self._walkers["exploring"]):
            absorb(information[walker], evidence[walker], paths[walker], *block)

        rng, size = self.seat.rng, (len(paths), SWEEPS, STATES)
        luck = rng.random(size), rng.standard_normal(size)
        sample(information, evidence, self.density, self.covariance, *luck, self._draws, self.means)
        bars = rng.random(len(paths)) * self.caution / share_left
        _decide(self._walkers, self.means, self._draws, bars)
        self.note(rewards=reward_map(self.means), exploring=self._walkers["exploring"].mean())
