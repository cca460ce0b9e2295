"""What practice produces: a policy that no longer learns, its test, and its bytes."""

import io
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from numba import types

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Reset, Step
from arena_learners.lanes import DYNAMICS, LANES, Lanes, advance, begin, earned, retire


class Policy(NamedTuple):
    """The numbers that a learner's `choose` kernel reads. Each learner gives them a meaning."""

    weights: Floats
    """Two-dimensional."""
    table: Ints
    layout: Floats

    def to_bytes(self) -> bytes:
        buffer = io.BytesIO()
        for array in self:
            np.save(buffer, array)
        return buffer.getvalue()

    @classmethod
    def from_bytes(cls, product: bytes) -> "Policy":
        buffer = io.BytesIO(product)
        return cls._make(np.load(buffer) for _ in cls._fields)


POLICY = (types.float64[:, ::1], types.int64[::1], types.float64[::1])
CHOOSE = types.void(*POLICY, types.float64[:, ::1], types.int64[::1], types.int64)
Choose = Callable[[Floats, Ints, Floats, Floats, Ints, int], None]
"""`choose(*policy, features, actions, count)` writes an action for each of the first lanes."""


@kernel(
    types.Tuple((types.float64, types.int64))(
        *DYNAMICS, LANES, types.FunctionType(CHOOSE), *POLICY, *[types.int64] * 3, types.float64
    ),
    error_model="numpy",
    _nrt=False,
)
def play(
    reset: Reset,
    step: Step,
    lanes: Lanes,
    choose: Choose,
    weights: Floats,
    table: Ints,
    layout: Floats,
    first: int,
    horizon: int,
    cap: int,
    needed: float,
) -> tuple[float, int]:
    """A policy's mean score on one episode per lane, and the steps that it took.

    A survival task stops early, with the score so far: at `horizon` if any episode fell short of
    it, and from then on once the mean cannot reach `needed`.
    """
    count = episodes = len(lanes.ages)
    for lane in range(count):
        begin(reset, lanes, lane, first + lane)
    total, steps, age = 0.0, 0, 0
    while count and age < cap:
        choose(weights, table, layout, lanes.features, lanes.actions, count)
        advance(step, lanes, count)
        steps, age = steps + count, age + 1
        for lane in range(count - 1, -1, -1):
            total += earned(lanes, lane)
            if lanes.ended[lane]:
                count = retire(lanes, lane, count)
        if lanes.survival and age >= horizon:
            at_best = total + count * (cap - age)
            if total < horizon * episodes or at_best < needed * episodes:
                break
    return total / episodes, steps
