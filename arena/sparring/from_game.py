"""The task whose episodes are practice games, seen through the arena's adapter.

Where an observation has several rows, the lane takes a step for each, and the game moves after the
last. A reward is the change in the seat's score, so an episode's rewards add up to that score.

Learners run compiled loops, so the two kernels call back into Python. A lane's state is the key of
its episode there, which lets a learner move it to another lane like any other state.
"""

import math
from collections.abc import Callable
from functools import cache
from itertools import count
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from msgspec.msgpack import encode
from numba import objmode

from arena.arrays import Flags, Floats, Ints
from arena.definition import Arena
from arena.inputs.rules import decode_public_rules
from arena.kernels import kernel
from arena.seeds import derive, stream
from arena.sparring.game import SparringGame, practice_seats, sparring_pool
from arena.task import RESET, STEP, Luck, Task

BUDGET = 500_000
LONGEST = 1000
"""The moves after which an episode is cut."""
SAMPLE_STEPS = 500
"""About how many steps judge one policy."""
TRIAL_GAMES = 8
"""Games of random choices, which show how long an episode is and how much a step pays."""


class Episode:
    """One practice game, taken a row at a time."""

    def __init__(self, arena: Arena[Any], sparring: SparringGame) -> None:
        self._sparring, self.adapter = sparring, arena.adapter(sparring.seat)
        self.rows: Floats = np.zeros((1, self.adapter.features))
        self.steps, self._paid = 0, 0.0
        self._chosen: list[int] = []
        self._find_rows()

    @property
    def over(self) -> bool:
        return self._sparring.over

    @property
    def features(self) -> Floats:
        row: Floats = self.rows[len(self._chosen)]
        return row

    def step(self, index: int) -> float:
        """Choose for the present row, and return the reward."""
        self.steps += 1
        self._chosen.append(index)
        if len(self._chosen) < len(self.rows):
            return 0.0
        indices, self._chosen = np.array(self._chosen), []
        if not self.over:  # The opponents may have ended the game before this seat's first turn.
            self._sparring.play(self.adapter.to_action(indices))
            self._find_rows()
        before, self._paid = self._paid, self._sparring.score
        return self._paid - before

    def _find_rows(self) -> None:
        sparring, adapter = self._sparring, self.adapter
        while not sparring.over:
            rows = np.asarray(adapter.to_features(sparring.observation), np.float64)
            if rows.size:
                self.rows = rows.reshape(-1, adapter.features)
                return
            sparring.play(adapter.to_action(np.zeros(0, np.int64)))


class Episodes:
    """The episodes that one task's lanes are playing, by their keys."""

    def __init__(self, begin: Callable[[int], Episode], cap: int) -> None:
        self._begin, self._cap = begin, cap
        self._running: dict[float, Episode] = {}
        self._key = next(_keys)
        _by_task[self._key] = self

    def constants(self) -> list[float]:
        """The task holds this method, and so keeps the episodes alive."""
        return [self._key]

    def reset(self, state: Floats, features: Floats, lanes: Ints, numbers: Ints) -> None:
        for lane, number in zip(lanes.tolist(), numbers.tolist(), strict=True):
            old, key = state[0, lane], next(_keys)
            state[0, lane] = key
            if old in self._running and old not in state[0]:
                del self._running[old]
            episode = self._running[key] = self._begin(number)
            features[:, lane] = episode.features

    def step(
        self, keys: Floats, features: Floats, actions: Ints, rewards: Floats, ended: Flags
    ) -> None:
        for lane, (key, index) in enumerate(zip(keys.tolist(), actions.tolist(), strict=True)):
            episode = self._running[key]
            rewards[lane], features[:, lane] = episode.step(index), episode.features
            ended[lane] = over = episode.over
            if over or episode.steps >= self._cap:
                del self._running[key]


_keys = count(1)
_by_task: WeakValueDictionary[float, Episodes] = WeakValueDictionary()


def game_task(
    arena: Arena[Any], rules: Any, seed: int, *, budget: int = BUDGET, discount: float = 0.95
) -> Task:
    """The arena's own game as a task, under these public rules."""
    pool, seats = sparring_pool(arena), practice_seats(arena, rules)
    features, actions, rows, length, largest = _measure(arena, encode(rules))

    def begin(number: int) -> Episode:
        return Episode(arena, SparringGame(arena, rules, pool, seed, number))

    # A policy is judged against every opponent equally often.
    opponents = len(pool) if seats > 1 else 1
    return Task(
        reset=_reset,
        step=_step,
        state_size=1,
        constants=Episodes(begin, LONGEST * rows).constants,
        seed=seed,
        features=[(-1.0, 1.0)] * features,
        actions=actions,
        cap=LONGEST * rows,
        largest_reward=largest,
        discount=discount ** (1 / rows),
        episodes=opponents * math.ceil(min(SAMPLE_STEPS / length, 100) / opponents),
        budget=budget,
    )


@cache
def _measure(arena: Arena[Any], encoded_rules: bytes) -> tuple[int, int, int, float, float]:
    """The features, actions and most rows, the mean episode's steps, and the largest reward."""
    rules, pool = decode_public_rules(arena, encoded_rules), sparring_pool(arena)
    rng, rows, steps, largest = stream("trial", "choices"), 1, 0, 0.0
    for number in range(TRIAL_GAMES):
        episode = Episode(arena, SparringGame(arena, rules, pool, derive("trial"), number))
        while episode.steps < SAMPLE_STEPS and not (episode.steps and episode.over):
            rows = max(rows, len(episode.rows))
            reward = episode.step(int(rng.integers(episode.adapter.actions)))
            # A learner hopes for the largest reward at every step, and a win is paid only once.
            if not episode.over:
                largest = max(largest, reward)
        steps += episode.steps
    return episode.adapter.features, episode.adapter.actions, rows, steps / TRIAL_GAMES, largest


def _reset_in_python(task: float, *arrays: Any) -> None:
    _by_task[task].reset(*arrays)


def _step_in_python(task: float, *arrays: Any) -> None:
    _by_task[task].step(*arrays)


@kernel(RESET)
def _reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    task = constants[0]
    with objmode():
        _reset_in_python(task, state, features, lanes, episodes)


@kernel(STEP)
def _step(
    constants: Floats,
    state: Floats,
    luck: Luck,
    features: Floats,
    actions: Ints,
    rewards: Floats,
    ended: Flags,
    count: int,
) -> None:
    task, keys, chosen = constants[0], state[0, :count], actions[:count]
    with objmode():
        _step_in_python(task, keys, features, chosen, rewards, ended)
