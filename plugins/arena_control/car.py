"""The mountain car, as in Richard Sutton and Andrew Barto, Reinforcement Learning."""

import math

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck
from arena_control.dynamics import Dynamics
from arena_control.rules import VALLEY

WALL, GOAL = VALLEY
TOP_SPEED = 0.07
CENTRE, SCALE = (-0.3, 0.0), (0.9, TOP_SPEED)


@kernel(inline="always")
def _place(
    constants: Floats, state: Floats, features: Floats, lane: int, x: float, v: float
) -> None:
    state[0, lane], features[0, lane] = x, (x - constants[0]) / constants[2]
    state[1, lane], features[1, lane] = v, (v - constants[1]) / constants[3]


@kernel(RESET, error_model="numpy")
def reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for k in range(len(lanes)):
        start = 2 * (2 + episodes[k])
        _place(constants, state, features, lanes[k], constants[start], constants[start + 1])


@kernel(STEP, error_model="numpy")
def step(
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
        x, v = state[0, lane], state[1, lane]
        v += 0.001 * (actions[lane] - 1) - 0.0025 * math.cos(3 * x)
        v = min(max(v, -TOP_SPEED), TOP_SPEED)
        x += v
        if x <= WALL:
            x, v = WALL, 0.0
        _place(constants, state, features, lane, x, v)
        rewards[lane] = -1.0
        ended[lane] = x >= GOAL


CAR = Dynamics(reset, step, (VALLEY, (-TOP_SPEED, TOP_SPEED)), CENTRE, SCALE)
