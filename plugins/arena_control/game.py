"""The game of both arenas: one seat drives a batch of bodies."""

from collections.abc import Mapping

import numpy as np

from arena import Choices, Game, stream
from arena.arrays import Floats, Ints
from arena_control.dynamics import Dynamics
from arena_control.rules import (
    ACTIONS,
    CAR_SOLVED,
    CAR_STEPS,
    TRAINING,
    CarObservation,
    ControlRules,
    PoleObservation,
    PoleRules,
)

COAST = 1
SHOWN = 8
"""The running bodies that a snapshot holds."""


def starts(dynamics: Dynamics, rules: ControlRules, seed: int) -> Floats:
    """Where the scored bodies begin."""
    if rules.starts == "fixed":
        return dynamics.fixed_starts(rules.bodies)
    return dynamics.random_starts(rules.bodies, stream(seed, "starts"))


class ControlGame(Game):
    """Moves every body until it ends, and leaves it there."""

    observation: type[CarObservation | PoleObservation]
    public = "snapshots"

    def __init__(self, dynamics: Dynamics, state: Floats, scored: int, cap: int) -> None:
        self.dynamics, self.scored, self.cap = dynamics, scored, cap
        count = len(state)
        self.choices = Choices(ACTIONS, (count,))
        self.state = state.T.copy()
        self.running = np.ones(count, np.bool_)
        self.left = count
        self.lengths = np.zeros(count, np.int64)
        """The steps of each body that has ended."""
        self.actions = np.full(count, COAST)
        self._luck, self._features = np.zeros(count, np.uint64), np.zeros_like(self.state)
        self._constants = dynamics.constants()
        self._rewards, self._ended = np.zeros(count), np.zeros(count, np.bool_)

    def observe(self) -> dict[int, CarObservation | PoleObservation]:
        if self.time == self.cap or not self.left:
            return {}
        return {0: self.observation(self.time, self.state.T.copy(), self.running.copy())}

    def idle(self, seat: int) -> Ints:
        return np.full(len(self.running), COAST)

    def step(self, actions: Mapping[int, Ints]) -> None:
        self.time += 1
        self.actions = actions[0]
        moved, ended = self.state.copy(), self._ended
        arrays = moved, self._luck, self._features, self.actions, self._rewards, ended
        self.dynamics.step(self._constants, *arrays, len(ended))
        np.copyto(self.state, moved, where=self.running)
        ended &= self.running
        if count := np.count_nonzero(ended):
            self.lengths[ended] = self.time
            self.running[ended] = False
            self.left -= int(count)

    def truncated(self) -> bool:
        return self.left > 0

    def steps(self) -> Ints:
        """The steps that each body has taken."""
        return np.where(self.running, self.time, self.lengths)

    def backdrop(self) -> object:
        return {"bodies": self.scored, "steps": self.cap}

    def snapshot(self) -> object:
        """Show the scored bodies that still run, or else the unscored ones that do."""
        running = np.flatnonzero(self.running[: self.scored])
        moving = running if len(running) else np.flatnonzero(self.running)
        shown = moving[:SHOWN] if len(moving) else [self.lengths.argmax()]
        return {
            "running": len(running),
            "unscored": self.left - len(running),
            "state": self.state.T[shown].round(4).tolist(),
            "action": int(self.actions[shown[0]]),
        }


class CarGame(ControlGame):
    """The training set rides along behind the scored cars, since `solved` is defined on it."""

    observation = CarObservation

    def __init__(self, car: Dynamics, rules: ControlRules, seed: int) -> None:
        state, training = starts(car, rules, seed), car.fixed_starts(TRAINING)
        if not np.array_equal(state, training):
            state = np.vstack([state, training])
        super().__init__(car, state, rules.bodies, CAR_STEPS)

    def scores(self) -> list[float]:
        return [-float(self.steps()[: self.scored].mean())]

    def metrics(self, seat: int) -> dict[str, float]:
        return {
            "solved": float(self.steps()[-TRAINING:].mean() <= CAR_SOLVED),
            "arrived": 1 - float(self.running[: self.scored].mean()),
        }


class PoleGame(ControlGame):
    observation = PoleObservation

    def __init__(self, pole: Dynamics, rules: PoleRules, seed: int) -> None:
        super().__init__(pole, starts(pole, rules, seed), rules.bodies, rules.steps)

    def scores(self) -> list[float]:
        return [float(self.steps().mean())]

    def metrics(self, seat: int) -> dict[str, float]:
        lasted = self.steps() == self.cap
        return {"solved": float(lasted.all()), "lasted": float(lasted.mean())}
