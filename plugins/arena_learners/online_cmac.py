"""CMAC for bodies that learn during a match, each from a reward of its own, with no practice."""

from collections.abc import Sequence

import numpy as np
from numba import types

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Luck, uniform
from arena_learners.cmac import add_up, slots_for, tile_layout, visit
from arena_learners.policy import POLICY
from arena_learners.sarsa import SARSA, TRACES, Sarsa, Traces, epsilon_greedy, mark, refresh, update

TIE = 1e-12


@kernel(
    types.int64[::1](
        *POLICY,
        TRACES,
        SARSA,
        types.uint64[::1],
        types.float64[::1],
        types.float64[:, ::1],
        types.float64[::1],
    ),
    error_model="numpy",
)
def _learn_and_choose(
    weights: Floats,
    keys: Ints,
    layout: Floats,
    traces: Traces,
    sarsa: Sarsa,
    luck: Luck,
    last_values: Floats,
    features: Floats,
    rewards: Floats,
) -> Ints:
    """Take a step of Sarsa(λ) for each body. They share the keys, and each has its own weights."""
    active, values = np.empty(int(layout[1]), np.int64), np.empty(weights.shape[1])
    actions = np.empty(len(rewards), np.int64)
    for body in range(len(rewards)):
        visit(keys, layout, features, body, active)
        active += body * len(keys)
        for row in active:
            refresh(weights, traces, body, int(row))
        add_up(weights, active, values)
        for action in range(len(values)):
            # Nothing is optimistic here, so ties must fall at random or a body never leaves a wall.
            values[action] += TIE * uniform(luck, body)
        action = actions[body] = epsilon_greedy(sarsa, values, luck, body)
        # Before the first move there are no traces, so this changes nothing.
        delta = rewards[body] + sarsa.gamma * values[action] - last_values[body]
        update(weights, traces, body, sarsa.alpha / len(active) * delta, sarsa.decay)
        last_values[body] = 0.0
        for row in active:
            last_values[body] += mark(weights, traces, body, int(row), action)
    return actions


class OnlineCmac:
    """A separate CMAC for each body, in an episode that never ends. It has room for every tile."""

    def __init__(
        self,
        bodies: int,
        features: Sequence[tuple[float, float]],
        actions: int,
        rng: np.random.Generator,
        *,
        tiles: int,
        tilings: int,
        alpha: float,
        gamma: float,
        lam: float,
        epsilon: float,
    ) -> None:
        slots = slots_for(tilings * (tiles + 1) ** len(features))
        self._state = (
            np.zeros((bodies * slots, actions)),
            np.zeros(slots, np.int64),
            tile_layout(features, tiles, tilings),
            Traces.blank(bodies, slots),
            Sarsa._make(map(float, (alpha, gamma, gamma * lam, epsilon, 0, 0))),
            rng.integers(2**64, size=bodies, dtype=np.uint64),
            np.zeros(bodies),
        )

    def act(self, features: Floats, rewards: Floats) -> Ints:
        """Learn from the last move's rewards, and choose again. Each body has a column."""
        return _learn_and_choose(*self._state, features, rewards)
