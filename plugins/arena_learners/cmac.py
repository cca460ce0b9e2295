"""CMAC N-M, section 4.1.1.2 of Wright et al., Agents Technology Research: Sarsa(λ) over M tilings
with N tiles along each feature.

Only the tiles that were visited are stored, each under a 64-bit hash of its place. So memory is
set by `capacity`, and not by the number of features.
"""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numba import types

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Luck, Reset, Step, Task
from arena_learners.lanes import DYNAMICS, LANES, Lanes, advance, begin, compiled_part, new_lanes
from arena_learners.learner import Learner, Share
from arena_learners.policy import CHOOSE, POLICY, Policy
from arena_learners.practice import Practice
from arena_learners.sarsa import (
    SARSA,
    TRACES,
    Sarsa,
    Traces,
    epsilon_greedy,
    greedy,
    mark,
    refresh,
    td_error,
    update,
)

FREE = 0
"""The key of a slot that holds no tile."""
MOST_NUMBERS = 3_000_000
"""Weights and keys. With the free slots, they still fit in a product of 64 MiB."""


def tile_layout(features: Sequence[tuple[float, float]], tiles: int, tilings: int) -> Floats:
    """The layout is N, M, and then for each feature its lowest value and its tiles per unit."""
    low, high = np.array(features, np.float64).T
    return np.concatenate(([tiles, tilings], np.column_stack([low, tiles / (high - low)]).ravel()))


def slots_for(tiles: int) -> int:
    """A hash table's size is a power of 2 that leaves a fifth of it free."""
    return 1 << (tiles + tiles // 4).bit_length()


def blank_policy(task: Task, tiles: int, tilings: int, room: int) -> Policy:
    """A hash table of tiles: their weights by action, their keys, and the tilings' layout."""
    slots, layout = slots_for(room), tile_layout(task.features, tiles, tilings)
    return Policy(np.zeros((slots, task.actions)), np.zeros(slots, np.int64), layout)


@compiled_part
def tile_key(layout: Floats, tiling: int, features: Floats, lane: int) -> int:
    """Names the active tile. Tiling m is offset by m/M, 3m/M, 5m/M, ... along the features."""
    tiles, tilings = layout[0], layout[1]
    key = tiling + 1
    for k in range(len(features)):
        place = (features[k, lane] - layout[2 + 2 * k]) * layout[3 + 2 * k]
        offset = (2 * k + 1) * tiling % int(tilings) / tilings
        key = (key ^ key >> 29) * 0x2545F4914F6CDD1D + int(min(max(place, 0.0), tiles) + offset)
    return key * 0x2545F4914F6CDD1D | 1


@compiled_part
def find(keys: Ints, key: int) -> int:
    """The slot that holds a tile, or else the free one in which it belongs."""
    mask = len(keys) - 1
    slot = key >> 32 & mask
    while keys[slot] != key and keys[slot] != FREE:
        slot = slot + 1 & mask
    return slot


@compiled_part
def add_up(weights: Floats, active: Ints, values: Floats) -> None:
    """Write Q for each action: the sum of its weights in the active tiles. A free slot's are 0."""
    values[:] = 0.0
    for slot in active:
        for action in range(len(values)):
            values[action] += weights[slot, action]


@kernel(CHOOSE, error_model="numpy")
def best_of_tiles(
    weights: Floats, keys: Ints, layout: Floats, features: Floats, actions: Ints, count: int
) -> None:
    active, values = np.empty(int(layout[1]), np.int64), np.empty(weights.shape[1])
    for lane in range(count):
        for tiling in range(len(active)):
            active[tiling] = find(keys, tile_key(layout, tiling, features, lane))
        add_up(weights, active, values)
        actions[lane] = greedy(values)


@compiled_part
def visit(keys: Ints, layout: Floats, features: Floats, lane: int, active: Ints) -> int:
    """Write the slots of a lane's tiles, and return how many had to be stored first."""
    new = 0
    for tiling in range(len(active)):
        key = tile_key(layout, tiling, features, lane)
        slot = active[tiling] = find(keys, key)
        new += keys[slot] == FREE
        keys[slot] = key
    return new


@kernel(
    types.UniTuple(types.int64, 2)(
        *DYNAMICS, LANES, *POLICY, TRACES, SARSA, types.uint64[::1], *[types.int64] * 4
    ),
    error_model="numpy",
)
def sweep(
    reset: Reset,
    step: Step,
    lanes: Lanes,
    weights: Floats,
    keys: Ints,
    layout: Floats,
    traces: Traces,
    sarsa: Sarsa,
    luck: Luck,
    first: int,
    episodes: int,
    cap: int,
    room: int,
) -> tuple[int, int]:
    """Learn from one episode after another. Return the updates, and the room left for tiles."""
    active, values = np.empty(int(layout[1]), np.int64), np.empty(weights.shape[1])
    updates = 0
    for episode in range(first, first + episodes):
        begin(reset, lanes, 0, episode)
        value, over = 0.0, False
        while not over:
            room -= visit(keys, layout, lanes.features, 0, active)
            for slot in active:
                refresh(weights, traces, 0, int(slot))
            add_up(weights, active, values)
            action = lanes.actions[0] = epsilon_greedy(sarsa, values, luck, 0)
            if lanes.ages[0]:
                over = lanes.ended[0] or lanes.ages[0] == cap or room < 0
                change = (
                    sarsa.alpha / len(active) * td_error(sarsa, lanes, 0, value, values[action])
                )
                update(weights, traces, 0, change, 0.0 if over else sarsa.decay)
            if not over:
                value = 0.0
                for slot in active:
                    value += mark(weights, traces, 0, int(slot), action)
                advance(step, lanes, 1)
                updates += 1
        if room < 0:
            break
    return updates, room


@kernel("void(float64[:, ::1], int64[::1], float64[:, ::1], int64[::1])")
def _copy_tiles(weights: Floats, keys: Ints, new_weights: Floats, new_keys: Ints) -> None:
    for old in range(len(keys)):
        if keys[old] != FREE:
            new = find(new_keys, keys[old])
            new_keys[new] = keys[old]
            for action in range(weights.shape[1]):
                new_weights[new, action] = weights[old, action]


@dataclass(kw_only=True)
class Cmac(Learner):
    """A round is one sweep through the episodes, and a test."""

    choose = staticmethod(best_of_tiles)
    usual_steps = 10_000_000

    tiles: Annotated[int, Meta(ge=1, le=10_000)] | None = None
    """N: by default 10, but 3 with more than six features, whose tiles would seldom recur."""
    tilings: Annotated[int, Meta(ge=1, le=1000)] = 10
    """M."""
    capacity: Annotated[int, Meta(ge=1, le=MOST_NUMBERS)] | None = None
    """Practice ends, with the best policy so far, when more tiles than this have been visited.

    By default it is 100,000, or as many as fit in a product.
    """
    alpha: Share | None = None
    """It is shared among the tilings. By default it is 0.3, and less where the discount is 0."""
    gamma: Share | None = None
    """By default the task's discount."""
    lam: Share = 0.9
    epsilon: Share | None = None
    """By default 0, and 0.15 where the discount is 0 or the budget is small."""

    def rounds(self, practice: Practice) -> Iterator[None]:
        task = practice.task
        tiles = self.tiles or (10 if len(task.features) <= 6 else 3)
        limit = MOST_NUMBERS // (task.actions + 1)
        most = min(
            self.capacity or min(100_000, limit), self.tilings * (tiles + 1) ** len(task.features)
        )
        if most > limit:
            raise ValueError(
                f"{most:,} tiles of {task.actions} actions would not fit in a product: "
                f"set capacity to at most {limit}"
            )
        # The step that finds the table full has added up to two states' tiles.
        table = blank_policy(task, tiles, self.tilings, most + 2 * self.tilings)
        traces = Traces.blank(1, len(table.table))
        sarsa = Sarsa.of(task, self.alpha, self.gamma, self.lam, self.epsilon, usual_alpha=0.3)
        luck = self.seat.rng.integers(2**64, size=1, dtype=np.uint64)
        dynamics = task.reset, task.step, new_lanes(task, 1)
        round_, room = 0, most
        while room >= 0:
            episodes = practice.first_episode(round_), practice.episodes, practice.horizon
            updates, room = sweep(*dynamics, *table, traces, sarsa, luck, *episodes, room)
            practice.steps += updates
            policy = blank_policy(task, tiles, self.tilings, most - room)
            _copy_tiles(table.weights, table.table, policy.weights, policy.table)
            practice.test(policy)
            self.note(states=most - room, table_full=float(room < 0))
            round_ += 1
            yield
