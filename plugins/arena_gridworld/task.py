"""The practice task: one walker in each lane, which sees its row and column and its own reward."""

import numpy as np

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, Task
from arena_gridworld.dynamics import chart, move
from arena_gridworld.rules import ACTIONS, PRIZES, SIDE, STATES

EPISODE = 60
"""Steps: whole laps of both loops that pay, and long enough that the better one always wins."""
SOLVED = 235.0
"""The best mean score is 238.8. A policy that keeps the short loop scores at most 234."""

_COLUMNS, _ROWS = np.divmod(np.arange(STATES), SIDE)
FEATURES = np.column_stack([_ROWS, _COLUMNS]) * 2 / (SIDE - 1) - 1


@kernel()
def _place(state: Floats, features: Floats, lane: int, cell: int) -> None:
    state[0, lane] = cell
    features[0, lane], features[1, lane] = FEATURES[cell, 0], FEATURES[cell, 1]


@kernel(RESET)
def _reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for k in range(len(lanes)):
        _place(state, features, lanes[k], episodes[k] % STATES)


@kernel(STEP)
def _step(
    constants: Floats,
    state: Floats,
    luck: Luck,
    features: Floats,
    actions: Ints,
    rewards: Floats,
    ended: Flags,
    count: int,
) -> None:
    for lane in range(count):
        cell, rewards[lane] = move(constants, int(state[0, lane]), actions[lane])
        ended[lane] = False
        _place(state, features, lane, cell)


def walker_task(seed: int) -> Task:
    """Episode n starts in cell n, so the training set holds every start."""
    return Task(
        reset=_reset,
        step=_step,
        state_size=1,
        constants=chart(np.arange(STATES), np.arange(ACTIONS)),
        seed=seed,
        features=[(-1, 1), (-1, 1)],
        actions=ACTIONS,
        cap=EPISODE,
        largest_reward=max(PRIZES.values()),
        discount=0.9,
        starts=STATES,
        solved=SOLVED,
        to_features=lambda observation: FEATURES.take(observation.states, axis=0),
        to_action=lambda indices: indices,
    )
