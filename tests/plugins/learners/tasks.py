"""A third party's task, about which the learners know nothing."""

import numpy as np

from arena import Seat
from arena.kernels import kernel
from arena.task import RESET, STEP, Task, uniform


@kernel(RESET)
def reset(constants, state, luck, features, lanes, episodes):
    for lane in lanes:
        state[0, lane] = features[0, lane] = uniform(luck, lane) - 0.5


@kernel(STEP)
def step(constants, state, luck, features, actions, rewards, ended, count):
    for lane in range(count):
        x = state[0, lane] + 0.2 * actions[lane] - 0.1 + 0.1 * (uniform(luck, lane) - 0.5)
        state[0, lane] = features[0, lane] = x
        rewards[lane], ended[lane] = constants[0], abs(x) > 1


def tightrope(**changes):
    """Step left (0) or right (1) in a wind. Each step pays 1 until the walker is past ±1."""
    fields = {
        "reset": reset,
        "step": step,
        "state_size": 1,
        "constants": [1.0],
        "seed": 7,
        "features": [(-1, 1)],
        "actions": 2,
        "cap": 50,
        "largest_reward": 1.0,
        "discount": 0.9,
        "to_features": lambda observation: observation,
        "to_action": lambda indices: indices,
    }
    return Task(**fields | changes)


def practise(learner, task, seed=0):
    """Seats the learner with its product, and returns the last value of each note."""
    notes = {}
    rng = np.random.default_rng(seed)
    learner.seat = Seat(0, 1, None, None, rng, None, notes.__setitem__, lambda: task)
    learner.seat.product = learner.practise(task)
    return notes
