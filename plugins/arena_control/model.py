"""The forward models of both arenas: the games themselves, taken up at an observation."""

from collections.abc import Sequence

import numpy as np

from arena import ForwardModel
from arena.arrays import Floats, Ints
from arena_control.car import CAR
from arena_control.dynamics import Dynamics
from arena_control.game import COAST, CarGame, ControlGame, PoleGame
from arena_control.pole import POLE
from arena_control.rules import (
    ACTIONS,
    CAR_STEPS,
    CarObservation,
    ControlRules,
    PoleObservation,
    PoleRules,
)

ANY, NONE = range(ACTIONS), (COAST,)


class ControlModel(ControlGame, ForwardModel):
    exact = True
    changes: float
    """The chance that a body draws a new action, in a step of a playout."""

    def _take_up(
        self,
        dynamics: Dynamics,
        scored: int,
        cap: int,
        observation: CarObservation | PoleObservation,
    ) -> None:
        ControlGame.__init__(self, dynamics, observation.state, scored, cap)
        self.time = observation.time
        self.running = observation.running.copy()
        self.left = int(self.running.sum())
        self.lengths[:] = self.time  # when a body ended is not observed, and changes no gain
        self.step_time = 30e-6 + 0.1e-6 * len(self.running)

    def unshare(self) -> None:
        self.state, self.running = self.state.copy(), self.running.copy()
        self.lengths = self.lengths.copy()

    def acting(self) -> Sequence[int]:
        return (0,) if self.left and self.time < self.cap else ()

    def options(self, seat: int) -> Sequence[Sequence[int]]:
        """A body that has ended ignores its action, so it is offered only one."""
        return [ANY if running else NONE for running in self.running.tolist()]

    def sample(self, seat: int) -> Ints:
        drawn = (self.rng.random(len(self.running)) * (ACTIONS / self.changes)).astype(np.int64)
        return np.where(drawn < ACTIONS, drawn, self.actions)

    def moves_left(self) -> int:
        """Most matches end long before their cap, so a search need not save for all of it."""
        return min(self.cap - self.time, 1000)


class CarModel(ControlModel, CarGame):
    """A playout holds each action for a while, since quick changes leave a car where it is."""

    horizon, changes = 100, 0.05

    def __init__(
        self, rules: ControlRules, rng: np.random.Generator, observation: CarObservation
    ) -> None:
        self.rng = rng
        self._take_up(CAR, rules.bodies, CAR_STEPS, observation)

    def body_scores(self) -> Floats:
        return -self.steps().astype(np.float64)


class PoleModel(ControlModel, PoleGame):
    horizon, changes = 30, 1.0

    def __init__(
        self, rules: PoleRules, rng: np.random.Generator, observation: PoleObservation
    ) -> None:
        self.rng = rng
        self._take_up(POLE, rules.bodies, rules.steps, observation)

    def body_scores(self) -> Floats:
        return self.steps().astype(np.float64)
