"""The learners of Wright and others, Agents Technology Research, sections 3.3.2 and 4.2.

Each walker has a learner of its own, which sees the global reward and that walker's states.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import chain, count
from typing import Annotated, Any

import numpy as np
from msgspec import Meta
from numba import from_dtype, types
from numpy.typing import NDArray

from arena import Agent, Seat
from arena.kernels import kernel
from arena_gridworld.agents.communication import Pairing, pairings
from arena_gridworld.agents.kalman_filter import Filters
from arena_gridworld.agents.notes import note_interval, reward_map
from arena_gridworld.rules import ACTIONS, STATES, Observation

COLDEST = 1e-9
"""Cooling stops here, where softmax is greedy."""

_LEARNER = np.dtype(
    [
        ("Q", np.float64, (STATES, ACTIONS)),
        ("state", np.int64),  # -1 before the first move
        ("learning_rate", np.float64),
        ("discount", np.float64),
        ("epsilon", np.float64),
    ],
    align=True,
)


def _block(seat: Seat) -> tuple[int, int]:
    """Steps by walkers: how much to draw at once, since one draw costs as much as a whole step."""
    return 1 + 8192 // seat.rules.walkers, seat.rules.walkers


def dice(seat: Seat) -> Iterator[NDArray[np.float64]]:
    """For each step, a number in [0, 1) for each walker."""
    return chain.from_iterable(seat.rng.random(_block(seat)) for _ in count())


@kernel(error_model="numpy", inline="always")
def _best(values: NDArray[np.float64]) -> float:
    return float(max(values[0], values[1], values[2], values[3]))


@kernel(error_model="numpy", inline="always")
def _epsilon_greedy(values: NDArray[np.float64], epsilon: float, die: float) -> int:
    """Any action with probability epsilon, and otherwise any of the best."""
    if die < epsilon:
        return min(int(die / epsilon * ACTIONS), ACTIONS - 1)
    best, ties = _best(values), 0
    for action in range(ACTIONS):
        ties += values[action] == best
    skip, chosen = int((die - epsilon) / (1 - epsilon) * ties), 0
    for action in range(ACTIONS):
        if values[action] == best and skip >= 0:
            skip, chosen = skip - 1, action
    return chosen


@kernel(error_model="numpy")
def softmax(values: NDArray[np.float64], temperature: float, die: float) -> int:
    """Each action with a chance in proportion to exp(its value / the temperature)."""
    best, total = _best(values), 0.0
    for action in range(ACTIONS):
        total += math.exp((values[action] - best) / temperature)
    rest = die * total
    for action in range(ACTIONS - 1):
        rest -= math.exp((values[action] - best) / temperature)
        if rest < 0:
            return action
    return ACTIONS - 1


@kernel(
    types.void(
        from_dtype(_LEARNER)[::1],
        types.int64[::1],
        types.float64[::1],
        types.float64[::1],
        types.float64,
        types.uint8[::1],
    ),
    error_model="numpy",
)
def _q_learn(
    learners: NDArray[np.void],
    states: NDArray[np.int64],
    rewards: NDArray[np.float64],
    dice: NDArray[np.float64],
    temperature: float,
    actions: NDArray[np.uint8],
) -> None:
    """Watkins' update for each walker's last action, which is then replaced by its next one."""
    for walker in range(len(learners)):
        own, state = learners[walker], states[walker]
        q = own["Q"]
        if own["state"] >= 0:
            target = rewards[walker] + own["discount"] * _best(q[state])
            last = own["state"], actions[walker]
            q[last] += own["learning_rate"] * (target - q[last])
        own["state"] = state
        if temperature:
            actions[walker] = softmax(q[state], temperature, dice[walker])
        else:
            actions[walker] = _epsilon_greedy(q[state], own["epsilon"], dice[walker])


class Random(Agent):
    def start(self) -> None:
        draw, size = self.seat.rng.integers, _block(self.seat)
        self._actions = chain.from_iterable(draw(ACTIONS, size=size, dtype="u1") for _ in count())

    def act(self, observation: Observation) -> Any:
        return next(self._actions)


@dataclass
class QLearning(Agent):
    """Learns from the global reward, or from each walker's own where the rules reveal it."""

    learning_rate: Annotated[float, Meta(gt=0, le=1)] = 0.9
    discount: Annotated[float, Meta(ge=0, lt=1)] = 0.9
    epsilon: Annotated[float, Meta(ge=0, le=1, description="How often a move is random")] = 0.1
    optimism: Annotated[float, Meta(ge=-1e9, le=1e9, description="Q at the start")] = 0.0
    temperature: Annotated[
        float, Meta(ge=0, le=1e9, description="Above 0, softmax takes the place of epsilon")
    ] = field(default=0.0, kw_only=True)
    cooling: Annotated[
        float, Meta(gt=0, le=1, description="The share of the temperature that each step keeps")
    ] = field(default=1.0, kw_only=True)

    def start(self) -> None:
        walkers = self.seat.rules.walkers
        self._learners = np.zeros(walkers, _LEARNER)
        self._learners[:] = self.optimism, -1, self.learning_rate, self.discount, self.epsilon
        self._rewards = np.zeros(walkers)
        self._actions = np.zeros(walkers, np.uint8)
        self._dice = dice(self.seat)

    def act(self, observation: Observation) -> NDArray[np.uint8]:
        rewards = self.rewards(observation) if observation.step else self._rewards
        temperature = self.temperature
        if temperature:
            temperature = max(temperature * self.cooling**observation.step, COLDEST)
        dice = next(self._dice)
        _q_learn(self._learners, observation.states, rewards, dice, temperature, self._actions)
        return self._actions

    def rewards(self, observation: Observation) -> NDArray[np.float64]:
        """What each walker takes its last move to have earned."""
        if observation.local_rewards is not None:
            return observation.local_rewards
        self._rewards.fill(observation.reward)
        return self._rewards


@dataclass
class Kalman(QLearning):
    """Q-learning from the local reward that Algorithm 2 estimates, with the report's defaults."""

    variance: Annotated[
        float, Meta(ge=0, le=1e9, description="The Kalman variance: the noise's drift per step")
    ] = 0.1
    covariance: Annotated[
        float, Meta(ge=1e-9, le=1e9, description="The first variance of each state's reward")
    ] = 0.1
    noise_covariance: Annotated[
        float, Meta(ge=1e-9, le=1e9, description="The first variance of the noise")
    ] = 0.1
    observation_variance: Annotated[
        float, Meta(ge=0, le=1e9, description="The variance of noise that does not persist")
    ] = 0.0
    first_visit: Annotated[
        bool, Meta(description="Credit a new state with all that the noise does not explain")
    ] = True
    pairs: Annotated[
        Pairing, Meta(description="Walkers swap states in pairs: random in each step, or fixed")
    ] = "none"
    replace: Annotated[
        bool, Meta(description="A walker takes its partner's estimate of its state for its own")
    ] = False

    def __post_init__(self) -> None:
        if self.replace and self.pairs == "none":
            raise ValueError("replace needs a partner: set pairs to random or fixed")
        # With neither variance, line 21's divisor falls to 0, or to whatever rounding leaves of it.
        least = 1e-10 * max(self.covariance, self.noise_covariance)
        if self.variance + self.observation_variance <= least:
            raise ValueError(
                f"variance {self.variance:g} makes the filter divide by zero: "
                f"raise it, or observation_variance, above {least:g}"
            )

    def start(self) -> None:
        super().start()
        self.filters = Filters(
            self.seat.rules.walkers,
            variance=self.variance,
            covariance=self.covariance,
            noise_covariance=self.noise_covariance,
            observation_variance=self.observation_variance,
            first_visit=self.first_visit,
        )
        self._partners = pairings(self.pairs, self.seat.rules.walkers, self.seat.rng)
        self._interval = note_interval(self.seat.rules)

    def rewards(self, observation: Observation) -> NDArray[np.float64]:
        states, reward = observation.states, observation.reward
        local = self.filters.update(states, reward)
        if self.pairs != "none":
            local = self.filters.exchange(states, reward, next(self._partners), self.replace)
        if observation.step % self._interval == 0:
            self.note(rewards=reward_map(self.filters.rewards()))
        return local
