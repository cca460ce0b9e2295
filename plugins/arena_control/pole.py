"""Two poles on a cart, with the constants of Kenneth Stanley's and Faustino Gomez's simulator.

The state is (x, v, θ1, ω1, θ2, ω2). All that a step calls is inlined arithmetic without branches,
so the compiler moves several carts with each instruction. A Runge-Kutta stage is taken for a block
of carts before the next begins, since one cart's stages must wait for each other.
"""

import math

import numpy as np
from numba.np.numpy_support import carray

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, whole_vectors
from arena_control.dynamics import Dynamics
from arena_control.rules import HALF_LENGTHS, TRACK
from arena_control.stack import floats_on_stack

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

BLOCK = 104
"""The carts that move together. Their work array has a column for each, and stays in the cache."""
NOW, TRIAL, SUM, LONG, SHORT, PUSH, ROWS = 0, 6, 12, 18, 20, 22, 23
"""Where its rows begin: three states, each pole's sine and cosine, and the force."""
WORK_SIZE = ROWS * BLOCK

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
def _sin_cos(angle: float) -> tuple[float, float]:
    """The library's cannot be vectorised. Until a pole falls, these are within 2e-14 of them."""
    return angle * _series(_SIN, angle * angle), _series(_COS, angle * angle)


@_arithmetic
def _pole(mass: float, length: float, sin: float, cos: float, spin: float) -> tuple[float, ...]:
    """One pole's cos θ, its u, and its terms above and below the line in dv/dt."""
    u = FRICTION / (mass * length) * spin - GRAVITY * sin
    push = mass * length * sin * (spin * spin) + 0.75 * mass * cos * u
    return cos, u, push, mass - 0.75 * mass * (cos * cos)


@_arithmetic
def _rates(s: State, work: Floats, i: int) -> State:
    cos1, u1, push1, mass1 = _pole(M1, L1, work[LONG, i], work[LONG + 1, i], s[3])
    cos2, u2, push2, mass2 = _pole(M2, L2, work[SHORT, i], work[SHORT + 1, i], s[5])
    dv = (work[PUSH, i] + push1 + push2) / (CART_MASS + mass1 + mass2)
    return s[1], dv, s[3], -0.75 / L1 * (cos1 * dv + u1), s[5], -0.75 / L2 * (cos2 * dv + u2)


@_arithmetic
def _add(s: State, h: float, k: State) -> State:
    x, v, angle1 = s[0] + h * k[0], s[1] + h * k[1], s[2] + h * k[2]
    return x, v, angle1, s[3] + h * k[3], s[4] + h * k[4], s[5] + h * k[5]


@_arithmetic
def _read(a: Floats, r: int, i: int | np.uint64) -> State:
    return a[r, i], a[r + 1, i], a[r + 2, i], a[r + 3, i], a[r + 4, i], a[r + 5, i]


@_arithmetic
def _write(a: Floats, r: int, i: int, s: State) -> None:
    a[r, i], a[r + 1, i], a[r + 2, i], a[r + 3, i], a[r + 4, i], a[r + 5, i] = s


@kernel(inline="always")
def _stage(work: Floats, carts: int, first: bool, weight: float, ahead: float) -> None:
    """Add `weight` times the rates k to the sum. The next stage is taken at NOW + `ahead` k.

    The last stage has nothing ahead, and its sum is the new state.
    """
    at, so_far = (NOW, NOW) if first else (TRIAL, SUM)
    for i in range(carts):
        work[LONG, i], work[LONG + 1, i] = _sin_cos(work[at + 2, i])
        work[SHORT, i], work[SHORT + 1, i] = _sin_cos(work[at + 4, i])
    for i in range(carts):
        k = _rates(_read(work, at, i), work, i)
        if ahead:
            _write(work, TRIAL, i, _add(_read(work, NOW, i), ahead, k))
        _write(work, SUM if ahead else NOW, i, _add(_read(work, so_far, i), weight, k))


@kernel(inline="always")
def _runge_kutta(work: Floats, carts: int) -> None:
    _stage(work, carts, True, TICK / 6, TICK / 2)
    _stage(work, carts, False, TICK / 3, TICK / 2)
    _stage(work, carts, False, TICK / 3, TICK)
    _stage(work, carts, False, TICK / 6, 0.0)


@kernel(RESET, error_model="numpy")
def reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for k in range(len(lanes)):
        start = 6 * (2 + episodes[k])
        for row in range(6):
            state[row, lanes[k]] = constants[start + row]
            features[row, lanes[k]] = constants[start + row] * (1 / constants[6 + row])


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
    work = carray(floats_on_stack(WORK_SIZE), (ROWS, BLOCK))
    for first in range(0, count, BLOCK):
        carts = min(BLOCK, whole_vectors(count, len(actions)) - first)
        # Unsigned lanes, and actions of 32 bits, let these loops be vectorised too.
        for i in range(carts):
            lane = np.uint64(first + i)
            _write(work, NOW, i, _read(state, 0, lane))
            work[PUSH, i] = FORCE * np.int32(actions[lane] - 1)
        for _tick in range(2):
            _runge_kutta(work, carts)
        for row in range(6):
            per_scale = 1 / constants[6 + row]  # the centre is always 0
            for i in range(carts):
                lane, value = np.uint64(first + i), work[NOW + row, i]
                state[row, lane], features[row, lane] = value, value * per_scale
        for i in range(carts):
            lane = np.uint64(first + i)
            x, _, angle1, _, angle2, _ = _read(work, NOW, i)
            failed = (abs(x) > TRACK) | (max(abs(angle1), abs(angle2)) > FALLEN)
            ended[lane], rewards[lane] = failed, -1.0 if failed else 0.0


START_RANGES = ((-0.5, 0.5), (-0.1, 0.1), (-0.05, 0.05), (-0.05, 0.05))
POLE = Dynamics(reset, step, START_RANGES, (0.0,) * 6, SCALE)
