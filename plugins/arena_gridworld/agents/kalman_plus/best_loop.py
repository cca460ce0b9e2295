"""Finding the best loop on a map that a walker has learnt."""

import numpy as np
from numpy.typing import NDArray

from arena.arrays import Floats
from arena.kernels import kernel
from arena_gridworld.rules import ACTIONS, STATES

Bytes = NDArray[np.uint8]

_DISCOUNT = 0.97
_SWEEPS = 80


@kernel(error_model="numpy")
def plan(leads_to: Bytes, rewards: Floats, policy: Bytes) -> None:
    """Write the best action for each state into `policy`, by value iteration."""
    worth = rewards.copy()  # of entering each state
    for _ in range(_SWEEPS):
        before = worth.copy()
        for state in range(STATES):
            best = before[leads_to[state, 0]]
            for action in range(1, ACTIONS):
                best = max(best, before[leads_to[state, action]])
            # Half steps, because whole ones swing for ever round a loop.
            worth[state] = (before[state] + rewards[state] + _DISCOUNT * best) / 2
    for state in range(STATES):
        policy[state] = 0
        for action in range(1, ACTIONS):
            if worth[leads_to[state, action]] > worth[leads_to[state, policy[state]]]:
                policy[state] = action


@kernel(error_model="numpy")
def gain(leads_to: Bytes, rewards: Floats, policy: Bytes, state: int) -> float:
    """The mean reward per step of the loop that `policy` leads to from `state`."""
    for _ in range(STATES):
        state = leads_to[state, policy[state]]
    start, total, length = state, 0.0, 0
    while length == 0 or state != start:
        state = leads_to[state, policy[state]]
        total += rewards[state]
        length += 1
    return total / length
