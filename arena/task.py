"""What a learner practises on: an arena's dynamics, over features and discrete actions.

A task runs many episodes in lock-step, one in each **lane**. A lane is one decision maker: a car,
a walker, one axis of a flock's member. Its two kernels take one column per lane, so that a loop
over the lanes can be vectorised:

    constants  float64[any]             read only: rules, maps, tables
    state      float64[state_size, n]   all that an episode remembers, its clock too if it has one
    luck       uint64[n]                a random stream per lane, for `uniform` and `normal`
    features   float64[features, n]     what a learner sees, written by both kernels

    @kernel(RESET)
    def reset(constants, state, luck, features, lanes, episodes):
        # Begin episode number episodes[k] in lane lanes[k], and touch no other lane.

    @kernel(STEP)
    def step(constants, state, luck, features, actions, rewards, ended, count):
        # Apply actions[lane] in each lane below count. Write its rewards[lane] and ended[lane].

`ended` is for a goal or a failure. The learner cuts an episode at `Task.cap` by itself, never steps
one that has ended, and may move a column to another lane between calls. Lanes from `count` on are
spare: `step` may overwrite them. The learner seeds a lane's luck from the episode's number before
`reset`, so that every policy meets the same luck.

Importing this module loads numba: do so inside `Arena.task`, or in the module with the kernels.
"""

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache, cached_property
from typing import Any, NamedTuple, NoReturn

import numpy as np
from numba import types
from numpy.typing import ArrayLike, NDArray

from arena.actions import Choices
from arena.adapter import Adapter
from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel

Luck = NDArray[np.uint64]

_SHARED = (types.float64[::1], types.float64[:, ::1], types.uint64[::1], types.float64[:, ::1])
RESET = types.void(*_SHARED, types.int64[::1], types.int64[::1])
STEP = types.void(*_SHARED, types.int64[::1], types.float64[::1], types.boolean[::1], types.int64)
Reset = Callable[[Floats, Floats, Luck, Floats, Ints, Ints], None]
Step = Callable[[Floats, Floats, Luck, Floats, Ints, Floats, Flags, int], None]


@kernel("uint64(uint64)")
def _scramble(bits: np.uint64) -> np.uint64:
    """Apply the output function of SplitMix64."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@kernel("uint64(int64, int64)")
def episode_luck(seed: int, episode: int) -> np.uint64:
    """What a lane's luck is set to before `reset` begins this episode."""
    return _scramble(_scramble(np.uint64(seed)) + np.uint64(episode))


@kernel("float64(uint64[::1], int64)")
def uniform(luck: Luck, lane: int) -> float:
    """The lane's next random number in [0, 1)."""
    luck[lane] += np.uint64(0x9E3779B97F4A7C15)
    return float(_scramble(luck[lane]) >> np.uint64(11)) * 2.0**-53


@kernel("float64(uint64[::1], int64)")
def normal(luck: Luck, lane: int) -> float:
    """The lane's next standard normal number."""
    radius = math.sqrt(-2.0 * math.log(1.0 - uniform(luck, lane)))
    return radius * math.cos(math.tau * uniform(luck, lane))


@kernel("int64(int64, int64)")
def whole_vectors(count: int, lanes: int) -> int:
    """`count`, with spare lanes up to a multiple of 4: a vector takes no longer than one lane."""
    return min(count + -count % 4, lanes)


def _needs_seat(argument: object) -> NoReturn:
    raise TypeError("this task plays through its arena's adapter, so take it from `seat.task`")


@dataclass(frozen=True, kw_only=True, eq=False)
class Task:
    """All that a learner knows of an arena. Each practice and each seat builds its own."""

    reset: Reset
    step: Step
    state_size: int
    """The rows of `state`."""
    constants: Floats | Callable[[], ArrayLike] = field(default_factory=lambda: np.zeros(0))
    """Give a function if they take long to make. Only a practice calls it, and never a match."""
    seed: int
    """The seed that `Arena.task` was given. The episodes' luck comes from it."""

    features: Sequence[tuple[float, float]]
    """Each feature's usual lowest and highest value. Scale features to about -1 and 1."""
    actions: int
    """A learner chooses an index below this."""
    cap: int
    """The steps after which an episode is cut. A task that never ends needs only this."""
    largest_reward: float
    """No step pays more. Learners explore by hoping for it, so rewards may have either sign."""
    discount: float = 0.99
    """The discount that suits the task. 1 needs episodes that end."""

    starts: int | None = None
    """The size of a fixed training set, at which episode numbers wrap. None: starts are random."""
    survival: bool = False
    """An episode's **score** is its length if so, and otherwise the sum of its rewards."""
    solved: float | None = None
    """The mean score, with learning off, at which practice may stop. None uses the whole budget."""
    episodes: int = 100
    """How many episodes judge a policy fairly, where starts are random."""
    budget: int | None = None
    """The most steps that suit a practice, where steps are slow or the task is soon learnt."""

    to_features: Callable[[Any], ArrayLike] = _needs_seat
    """From a match's observation to a row of features for each decision in it.

    One row for each of the seat's bodies, say, or for each axis of one body. It is called once
    per observation, in order, so it may remember earlier ones. Without this and `to_action`, a
    seat plays through `Arena.adapter`.
    """
    to_action: Callable[[Ints], Any] = _needs_seat
    """From an action index for each of those rows to the match's action."""

    def __post_init__(self) -> None:
        for name, signature in ("reset", RESET), ("step", STEP):
            if signature.args not in getattr(getattr(self, name), "signatures", ()):
                raise ValueError(f"a task's {name} must be compiled with @kernel({name.upper()})")
        for name in "state_size", "actions", "cap", "starts", "episodes", "budget":
            if (value := getattr(self, name)) is not None and value < 1:
                raise ValueError(f"a task's {name} must be at least 1, not {value}")
        if not len(self.features) or not all(low < high for low, high in self.features):
            raise ValueError(f"a task's features must be (low, high) pairs, not {self.features}")
        if not 0 <= self.discount <= 1:
            raise ValueError(f"a task's discount must be from 0 to 1, not {self.discount}")
        if not callable(self.constants):
            object.__setattr__(self, "constants", self.loaded_constants)
        # The kernels' signatures take a signed seed.
        object.__setattr__(self, "seed", self.seed % 2**63)

    @cached_property
    def loaded_constants(self) -> Floats:
        """The constants as the kernels take them, in a flat and writable array."""
        values = self.constants() if callable(self.constants) else self.constants
        return np.array(values, np.float64).ravel()

    def adapted(self, build: Callable[[], Adapter]) -> "Task":
        """The task with a seat's adapter for its maps, unless it has maps of its own."""
        if self.to_features is not _needs_seat:
            return self
        adapter = cache(build)  # A practice has no setup to build one from, and never needs one.
        return replace(
            self,
            to_features=lambda observation: adapter().to_features(observation),
            to_action=lambda indices: adapter().to_action(indices),
        )

    def act(self, policy: Callable[[Floats], ArrayLike], observation: Any) -> Any:
        """The match's action, by a policy from rows of features to an action index for each."""
        rows = np.asarray(self.to_features(observation), np.float64)
        if not rows.size:
            return self.to_action(np.zeros(0, np.int64))
        return self.to_action(np.asarray(policy(rows.reshape(-1, len(self.features)))))

    def batch(self, lanes: int, first: int = 0) -> "Batch":
        """Episodes to step from plain Python, numbered from `first`."""
        return Batch(self, lanes, first)

    def evaluate(self, policy: Callable[[Floats], ArrayLike], episodes: int | None = None) -> float:
        """A policy's mean score on the first episodes: by default `starts` or `episodes`."""
        batch = self.batch(episodes or self.starts or self.episodes)
        scores = np.zeros(len(batch.features))
        running = np.ones(len(scores), np.bool_)
        while running.any():
            _, rewards, ended, cut = batch.step(policy(batch.features))
            scores += running * (1 if self.survival else rewards)
            running &= ~(ended | cut)
        return float(scores.mean())


class Transition(NamedTuple):
    """What one step did, with a row for each lane."""

    reached: Floats
    """The features after the step, even where it was an episode's last."""
    rewards: Floats
    ended: Flags
    """By a goal or a failure: nothing follows."""
    cut: Flags
    """By the cap: the episode could have gone on."""


class Batch:
    """A task stepped with numpy. A lane whose episode is over begins the next one at once."""

    features: Floats
    """A row for each lane, to choose the next actions from. Every step makes a new array."""

    def __init__(self, task: Task, lanes: int, first: int = 0) -> None:
        if lanes < 1 or first < 0:
            raise ValueError(f"a batch needs lanes >= 1 and first >= 0, not {lanes} and {first}")
        self._task = task
        self._choices = Choices(task.actions, (lanes,))
        self._luck = np.zeros(lanes, np.uint64)
        self._columns = np.zeros((len(task.features), lanes))
        state = np.zeros((task.state_size, lanes))
        self._shared = (task.loaded_constants, state, self._luck, self._columns)
        self._ages = np.zeros(lanes, np.int64)
        self._next = first
        self._begin(np.arange(lanes))

    def step(self, actions: ArrayLike) -> Transition:
        """Apply one action index in each lane."""
        lanes = len(self._ages)
        rewards, ended = np.zeros(lanes), np.zeros(lanes, np.bool_)
        self._task.step(*self._shared, self._choices.check(actions), rewards, ended, lanes)
        self._ages += 1
        cut = (self._ages >= self._task.cap) & ~ended
        self.features = reached = self._columns.T.copy()
        if (over := np.flatnonzero(ended | cut)).size:
            self._begin(over)
        return Transition(reached, rewards, ended, cut)

    def _begin(self, lanes: Ints) -> None:
        episodes = self._next + np.arange(len(lanes))
        self._next += len(lanes)
        if self._task.starts is not None:
            episodes %= self._task.starts
        self._luck[lanes] = [
            episode_luck(self._task.seed, episode) for episode in episodes.tolist()
        ]
        self._ages[lanes] = 0
        self._task.reset(*self._shared, lanes, episodes)
        self.features = self._columns.T.copy()
