"""The learners' preferences P(s, a) and values Q(s, a), and the policy that they define.

Only pairs that were touched have an entry, and every other has P = Q = 0. The memory therefore
grows with the steps of training, and not with the states or joint actions of the scenario.
"""

import math
from typing import NamedTuple

import numba
import numpy as np
from numpy.typing import NDArray

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_uav.scenario_arrays import Chart

NONE = -1


class Table(NamedTuple):
    """A hash table of states, each with a linked list of its entries."""

    keys: NDArray[np.uint64]
    heads: NDArray[np.int32]
    links: NDArray[np.int32]
    actions: NDArray[np.uint8]
    preferences: Floats
    values: Floats
    used: Ints
    """One number: how many entries there are."""


def empty_table(entries: int, uavs: int) -> Table:
    """A table with room for so many entries."""
    slots = 1 << entries.bit_length()
    return Table(
        np.zeros(slots, np.uint64),
        np.full(slots, NONE, np.int32),
        np.zeros(entries, np.int32),
        np.zeros((entries, uavs), np.uint8),
        np.zeros(entries),
        np.zeros(entries),
        np.zeros(1, np.int64),
    )


TABLE = numba.typeof(empty_table(1, 1))


@kernel()
def _mix(key: np.uint64, number: int) -> np.uint64:
    key = (key + np.uint64(number + 1)) * np.uint64(0x9E3779B97F4A7C15)
    return key ^ (key >> np.uint64(29))


@kernel()
def locate(table: Table, time: int, nodes: Ints, fuel: Ints, collected: Flags) -> int:
    """The slot of a state, which it holds once it has an entry. A 64-bit hash stands for it."""
    key = _mix(np.uint64(0), time)
    for uav in range(len(nodes)):
        key = _mix(key, fuel[uav] << 8 | nodes[uav])
    for target in range(len(collected)):
        if collected[target]:
            key = _mix(key, target)
    mask = len(table.keys) - 1
    slot = np.int64(key >> np.uint64(32)) & mask
    while table.heads[slot] != NONE and table.keys[slot] != key:
        slot = (slot + 1) & mask
    table.keys[slot] = key
    return slot  # type: ignore[return-value]


@kernel()
def _find(table: Table, slot: int, action: Ints) -> int:
    entry: int = table.heads[slot]
    while entry != NONE:
        uav = 0
        while uav < len(action) and table.actions[entry, uav] == action[uav]:
            uav += 1
        if uav == len(action):
            break
        entry = table.links[entry]
    return entry


@kernel()
def touch(table: Table, slot: int, action: Ints) -> int:
    """The entry of an action in a state, made if need be."""
    entry = _find(table, slot, action)
    if entry == NONE:
        entry = table.used[0]
        table.used[0] += 1
        table.links[entry], table.heads[slot] = table.heads[slot], entry
        for uav in range(len(action)):
            table.actions[entry, uav] = action[uav]
    return entry


@kernel()
def _weight(preference: float, top: float, temperature: float) -> float:
    if preference == top:
        return 1.0
    return math.exp((preference - top) / temperature) if temperature else 0.0


@kernel()
def sample(
    chart: Chart,
    table: Table,
    slot: int,
    nodes: Ints,
    fuel: Ints,
    temperature: float,
    rng: np.random.Generator,
    action: Ints,
) -> None:
    """Draw `action` by Gibbs softmax, π(s, a) ∝ exp(P(s, a) / τ). τ = 0 is greedy, ties uniform."""
    untouched = 1.0
    for uav in range(len(nodes)):
        untouched *= chart.degree[nodes[uav]] if fuel[uav] else 1
    top, entry = -np.inf, table.heads[slot]
    while entry != NONE:
        top = max(top, table.preferences[entry])
        untouched -= 1
        entry = table.links[entry]
    total = 0.0
    if untouched:
        top = max(top, 0.0)
        total = untouched * _weight(0.0, top, temperature)
    # One pass: each entry replaces the choice so far with its share of the weight so far.
    chosen, entry = NONE, table.heads[slot]
    while entry != NONE:
        weight = _weight(table.preferences[entry], top, temperature)
        total += weight
        if weight and rng.random() * total < weight:
            chosen = entry
        entry = table.links[entry]
    if chosen != NONE:
        for uav in range(len(action)):
            action[uav] = table.actions[chosen, uav]
        return
    while True:
        for uav, node in enumerate(nodes):
            pick = int(rng.random() * chart.degree[node])
            action[uav] = chart.moves[node, pick] if fuel[uav] else node
        if _find(table, slot, action) == NONE:
            return
