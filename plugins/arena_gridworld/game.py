"""A match in the grid world. Wright and others, Agents Technology Research, section 4.2.1."""

from collections.abc import Mapping
from math import ceil

import numpy as np
from numba import typeof, types
from numpy.typing import NDArray

from arena import Choices, Game, stream
from arena.kernels import kernel
from arena_gridworld.dynamics import chart, move
from arena_gridworld.rules import ACTIONS, STATES, GridRules, Observation

FOLLOWED = 10
"""How many of a seat's walkers a snapshot reports on one by one."""

_STATE, _REWARD, _EARNED = range(3)
"""The rows of a squad, which has a column for each of a seat's walkers."""
_LEGAL = bytes(range(ACTIONS))
_BYTE = np.dtype(np.uint8)


@kernel(types.int64(types.float64[::1], types.int64[:, ::1], typeof(_LEGAL)))
def _walk(world: NDArray[np.float64], squad: NDArray[np.int64], actions: bytes) -> int:
    """Move a seat's walkers, and return what they earned together."""
    total = 0
    for walker in range(squad.shape[1]):
        squad[_STATE, walker], paid = move(world, squad[_STATE, walker], actions[walker])
        reward = int(paid)
        squad[_REWARD, walker] = reward
        squad[_EARNED, walker] += reward
        total += reward
    return total


class GridGame(Game):
    def __init__(self, rules: GridRules, seats: int, seed: int) -> None:
        self.rules = rules
        self.choices = Choices(ACTIONS, (rules.walkers,))
        labels, directions = np.arange(STATES), np.arange(ACTIONS)
        if rules.shuffle:
            stream(seed, "states").shuffle(labels)
            stream(seed, "actions").shuffle(directions)
        self.labels = labels
        """The state that each cell is shown as."""
        self.world = chart(labels, directions)

        self.squads = [np.zeros((3, rules.walkers), np.int64) for _ in range(seats)]
        for seat, squad in enumerate(self.squads):
            cells = stream(seed, "starts", seat).integers(STATES, size=rules.walkers)
            squad[_STATE] = labels[cells]
        self.states = [squad[_STATE] for squad in self.squads]
        self.reward = 0.0
        self.totals = [0] * seats
        self.final_steps = ceil(rules.steps / 10)
        self.final_start = rules.steps - self.final_steps
        self.totals_before_final = [0] * seats

    def observe(self) -> dict[int, Observation]:
        observations: dict[int, Observation] = {}
        if self.time < self.rules.steps:
            for seat, states in enumerate(self.states):
                own = self.squads[seat][_REWARD].astype(float) if self.rules.local_rewards else None
                observations[seat] = Observation(self.time, states.copy(), self.reward, own)
        return observations

    def check(self, seat: int, action: object) -> bytes:
        """A byte for each walker, which is the quickest form to check, hash and store."""
        packed = action
        if type(action) is np.ndarray and action.dtype is _BYTE and action.ndim == 1:
            packed = action.tobytes()
        if type(packed) is bytes:
            if len(packed) == self.rules.walkers and not packed.translate(None, _LEGAL):
                return packed
            action = list(packed)
        return bytes(self.choices.check(action).astype(_BYTE).tobytes())

    def idle(self, seat: int) -> bytes:
        return bytes(self.rules.walkers)

    def step(self, actions: Mapping[int, bytes]) -> None:
        reward = 0.0
        for seat, action in actions.items():
            earned = _walk(self.world, self.squads[seat], action)
            self.totals[seat] += earned
            reward += earned
        self.reward = reward
        self.time += 1
        if self.time == self.final_start:
            self.totals_before_final = self.totals.copy()

    def truncated(self) -> bool:
        return True

    def scores(self) -> list[float]:
        return [total / (self.rules.walkers * max(self.time, 1)) for total in self.totals]

    def metrics(self, seat: int) -> dict[str, float]:
        earned = self.totals[seat] - self.totals_before_final[seat]
        return {"final_reward": earned / (self.rules.walkers * self.final_steps)}

    def backdrop(self) -> object:
        return {"states": self.labels.tolist()}

    def snapshot(self) -> object:
        return [
            {
                "crowds": np.bincount(squad[_STATE], minlength=STATES)[self.labels].tolist(),
                "earned": squad[_EARNED, :FOLLOWED].tolist(),
            }
            for squad in self.squads
        ]
