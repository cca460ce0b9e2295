"""The practice tasks: one body in each lane, which begins at a start of the training set."""

from functools import partial

import numpy as np

from arena.task import Task
from arena_control.dynamics import Dynamics
from arena_control.rules import ACTIONS, CAR_SOLVED, CAR_STEPS, TRAINING


def _task(dynamics: Dynamics, seed: int) -> partial[Task]:
    return partial(
        Task,
        reset=dynamics.reset,
        step=dynamics.step,
        state_size=len(dynamics.scale),
        constants=dynamics.constants(TRAINING),
        starts=TRAINING,
        seed=seed,
        actions=ACTIONS,
        to_features=lambda observation: dynamics.features(observation.state),
        to_action=lambda indices: indices,
    )


def car_task(car: Dynamics, seed: int, raw: bool = False) -> Task:
    if raw:
        car = car.raw()
    ranges = car.features(np.array(car.start_ranges).T).T.tolist()
    return _task(car, seed)(
        features=ranges, cap=CAR_STEPS, largest_reward=-1.0, discount=1.0, solved=-CAR_SOLVED
    )


def pole_task(pole: Dynamics, steps: int, seed: int, raw: bool = False) -> Task:
    ranges = [(-1.0, 1.0)] * 6
    if raw:
        pole, ranges = pole.raw(), [(-scale, scale) for scale in pole.scale]
    return _task(pole, seed)(
        features=ranges, cap=steps, largest_reward=0.0, survival=True, solved=steps
    )
