"""The task that replays recorded decisions, each with the reward that every action would earn.

It suits a game that is too slow to play millions of times, or whose score is too noisy to show
what one choice was worth. A choice does not affect the next decision, so the discount is 0.
"""

from collections.abc import Callable

import numpy as np

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.task import RESET, STEP, Luck, Task, uniform

EPISODE = 200
"""Decisions, each drawn at random from the table."""
BUDGET = 100_000_000

# The constants are these two sizes, then each decision's features and rewards.
_DECISIONS, _WIDTH, _TABLE = range(3)


def table_task(
    record: Callable[[], tuple[Floats, Floats]],
    features: int,
    actions: int,
    largest_reward: float,
    seed: int,
) -> Task:
    """`record` gives the features and the rewards, with a row for each decision.

    Only a practice calls it, once. A match plays through the arena's adapter.
    """

    def constants() -> Floats:
        rows, rewards = record()
        if not len(rows) or (rows.shape[1:], rewards.shape) != ((features,), (len(rows), actions)):
            raise ValueError(
                f"a table needs at least one decision, with {features} features and {actions} "
                f"rewards, not arrays of shapes {rows.shape} and {rewards.shape}"
            )
        table = np.hstack((rows, rewards))
        return np.concatenate((table.shape, table.ravel()))

    return Task(
        reset=_reset,
        step=_step,
        state_size=1,
        constants=constants,
        seed=seed,
        features=[(-1.0, 1.0)] * features,
        actions=actions,
        cap=EPISODE,
        largest_reward=largest_reward,
        discount=0.0,
        episodes=50,
        budget=BUDGET,
    )


@kernel()
def _draw(constants: Floats, state: Floats, luck: Luck, features: Floats, lane: int) -> None:
    """Show a random decision. The state is the place of its rewards in the constants."""
    first = _TABLE + int(uniform(luck, lane) * constants[_DECISIONS]) * int(constants[_WIDTH])
    for feature in range(len(features)):
        features[feature, lane] = constants[first + feature]
    state[0, lane] = first + len(features)


@kernel(RESET)
def _reset(
    constants: Floats, state: Floats, luck: Luck, features: Floats, lanes: Ints, episodes: Ints
) -> None:
    for lane in lanes:
        _draw(constants, state, luck, features, lane)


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
    for lane in range(count):
        rewards[lane], ended[lane] = constants[int(state[0, lane]) + actions[lane]], False
        _draw(constants, state, luck, features, lane)
