"""Episodes in lock-step, for kernels: what `arena.task.Batch` is for plain Python."""

from collections.abc import Callable
from typing import NamedTuple, cast

import numpy as np
from numba import typeof, types
from numpy.typing import NDArray

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, Reset, Step, Task, episode_luck

Indices = NDArray[np.uint32]
"""Unsigned, which spares numba its test for a negative index."""

unsigned = cast("Callable[[int], int]", np.uint32)

DYNAMICS = (types.FunctionType(RESET), types.FunctionType(STEP))
"""The types of a task's kernels. Taken as function pointers, one cached loop serves every task."""

compiled_part = kernel(error_model="numpy", fastmath={"contract"}, forceinline=True, _nrt=False)
"""For a piece of a hot loop. It counts no references, so it must not make or return an array."""


class Lanes(NamedTuple):
    """The arrays that a task's kernels take, and each lane's place in its episode."""

    constants: Floats
    state: Floats
    luck: Luck
    features: Floats
    actions: Ints
    rewards: Floats
    ended: Flags
    numbers: Ints
    """0, 1, 2, ...: a slice of it names one lane to `reset`."""
    episodes: Ints
    ages: Ints
    seed: int
    starts: int
    """Episode numbers wrap around here."""
    survival: bool


def _lanes(count: int, state_size: int, features: int) -> tuple[object, ...]:
    state, columns = np.zeros((state_size, count)), np.zeros((features, count))
    actions, episodes, ages = np.zeros((3, count), np.int64)
    outcome = np.zeros(count), np.zeros(count, np.bool_)
    places = np.arange(count), episodes, ages
    return state, np.zeros(count, np.uint64), columns, actions, *outcome, *places


def new_lanes(task: Task, count: int) -> Lanes:
    """Room for `count` episodes of the task."""
    arrays = task.loaded_constants, *_lanes(count, task.state_size, len(task.features))
    return Lanes._make((*arrays, task.seed, task.starts or 2**62, task.survival))


LANES = typeof(Lanes._make((np.zeros(0), *_lanes(2, 2, 2), 0, 0, False)))


@compiled_part
def begin(reset: Reset, lanes: Lanes, lane: int, episode: int) -> None:
    """Start an episode in one lane."""
    episode %= lanes.starts
    lanes.luck[lane] = episode_luck(lanes.seed, episode)
    lanes.episodes[lane], lanes.ages[lane] = episode, 0
    which, episodes = lanes.numbers[lane : lane + 1], lanes.episodes[lane : lane + 1]
    reset(lanes.constants, lanes.state, lanes.luck, lanes.features, which, episodes)


@compiled_part
def advance(step: Step, lanes: Lanes, count: int) -> None:
    """Take the chosen action in each of the first `count` lanes."""
    constants, state, luck, features, actions, rewards, ended = lanes[:7]
    step(constants, state, luck, features, actions, rewards, ended, count)
    for lane in range(count):
        lanes.ages[lane] += 1


@compiled_part
def earned(lanes: Lanes, lane: int) -> float:
    """What the last step added to its episode's score."""
    return 1.0 if lanes.survival else lanes.rewards[lane]


@compiled_part
def retire(lanes: Lanes, lane: int, count: int) -> int:
    """Fill a finished lane with the last running one, and return how many still run.

    A caller that goes through the lanes backwards has dealt with that one already.
    """
    last = count - 1
    for row in range(len(lanes.state)):
        lanes.state[row, lane] = lanes.state[row, last]
    for row in range(len(lanes.features)):
        lanes.features[row, lane] = lanes.features[row, last]
    lanes.luck[lane] = lanes.luck[last]
    for values in lanes.actions, lanes.ages:
        values[lane] = values[last]
    return last
