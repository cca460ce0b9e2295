"""Two poles on a cart, with the constants of Kenneth Stanley's and Faustino Gomez's simulator.

The state is (x, v, θ1, ω1, θ2, ω2). All that a step calls is inlined arithmetic without branches,
so the compiler moves several carts with each instruction.
"""

import math

import numpy as np

from arena.kernels import kernel
from arena.task import RESET, STEP, Flags, Floats, Ints, Luck
from arena_control.dynamics import Dynamics
from arena_control.rules import HALF_LENGTHS, TRACK

CART_MASS = 1.0
M1, M2 = 0.1, 0.01
L1, L2 = HALF_LENGTHS
GRAVITY = 9.8
FRICTION = 0.000002
FORCE = 10.0
TICK = 0.01
"""A step is two Runge-Kutta steps of this many seconds."""
FALLEN = math.pi / 5
SCALE = (TRACK, 10.0, FALLEN, 5.0, FALLEN, 16.0)
PER_SCALE = 1 / np.array(SCALE)
VECTOR = 4
"""The lanes that one instruction moves."""

State = tuple[float, float, float, float, float, float]
_SIN = tuple((-1) ** k / math.factorial(2 * k + 1) for k in range(7))
_COS = tuple((-1) ** k / math.factorial(2 * k) for k in range(7))
_arithmetic = kernel(error_model="numpy", fastmath={"contract"}, forceinline=True)


@_arithmetic
def _series(c: tuple[float, ...], s: float) -> float:
    """c[0] + c[1] s + ... + c[6] s⁶ by Estrin's scheme, whose terms do not wait for each other."""
    s2 = s * s
    return c[0] + c[1] * s + s2 * (c[2] + c[3] * s) + s2 * s2 * (c[4] + c[5] * s + c[6] * s2)


@_arithmetic
def _pole(mass: float, length: float, angle: float, spin: float) -> tuple[float, ...]:
    """One pole's cos θ, its u, and its terms above and below the line in dv/dt."""
    # The library's sine cannot be vectorised. Until a pole falls, these are within 2e-14 of it.
    sin, cos = angle * _series(_SIN, angle * angle), _series(_COS, angle * angle)
    u = FRICTION / (mass * length) * spin - GRAVITY * sin
    push = mass * length * sin * (spin * spin) + 0.75 * mass * cos * u
    return cos, u, push, mass - 0.75 * mass * (cos * cos)


@_arithmetic
def _rates(s: State, force: float) -> State:
    cos1, u1, push1, mass1 = _pole(M1, L1, s[2], s[3])
    cos2, u2, push2, mass2 = _pole(M2, L2, s[4], s[5])
    dv = (force + push1 + push2) / (CART_MASS + mass1 + mass2)
    return s[1], dv, s[3], -0.75 / L1 * (cos1 * dv + u1), s[5], -0.75 / L2 * (cos2 * dv + u2)


@_arithmetic
def _add(s: State, h: float, k: State) -> State:
    x, v, angle1 = s[0] + h * k[0], s[1] + h * k[1], s[2] + h * k[2]
    return x, v, angle1, s[3] + h * k[3], s[4] + h * k[4], s[5] + h * k[5]


@_arithmetic
def _runge_kutta(s: State, force: float) -> State:
    k1 = _rates(s, force)
    k2 = _rates(_add(s, TICK / 2, k1), force)
    k3 = _rates(_add(s, TICK / 2, k2), force)
    k4 = _rates(_add(s, TICK, k3), force)
    return _add(_add(_add(_add(s, TICK / 6, k1), TICK / 3, k2), TICK / 3, k3), TICK / 6, k4)


@kernel(RESET, error_model="numpy")
def reset(
    starts: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for k in range(len(lanes)):
        start = 6 * episodes[k]
        for row in range(6):
            state[row, lanes[k]] = starts[start + row]
            features[row, lanes[k]] = starts[start + row] * PER_SCALE[row]


@kernel(STEP, error_model="numpy")
def step(
    starts: Floats,
    state: Floats,
    luck: Luck,
    features: Floats,
    actions: Ints,
    rewards: Floats,
    ended: Flags,
    count: int,
) -> None:
    # A whole vector takes no longer than one leftover lane, so spare lanes fill the last one.
    for i in range(min(count + -count % VECTOR, len(actions))):
        s = state[0, i], state[1, i], state[2, i], state[3, i], state[4, i], state[5, i]
        force = FORCE * (actions[i] - 1)
        s = _runge_kutta(_runge_kutta(s, force), force)
        state[0, i], state[1, i], state[2, i], state[3, i], state[4, i], state[5, i] = s
    for row in range(6):
        for i in range(count):
            features[row, i] = state[row, i] * PER_SCALE[row]
    for i in range(count):
        ended[i] = (abs(state[0, i]) > TRACK) | (max(abs(state[2, i]), abs(state[4, i])) > FALLEN)
        rewards[i] = -1.0 if ended[i] else 0.0


START_RANGES = ((-0.5, 0.5), (-0.1, 0.1), (-0.05, 0.05), (-0.05, 0.05))
POLE = Dynamics(reset, step, START_RANGES, (0.0,) * 6, SCALE)
