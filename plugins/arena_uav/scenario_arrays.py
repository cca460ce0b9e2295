"""A scenario as arrays, the form that solvers and kernels read."""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from arena.arrays import Flags, Floats, Ints

FAR = 1_000_000
"""The distance between nodes that no route joins."""


class Chart(NamedTuple):
    """Arrays by node take the node's own number, so their entry 0 is unused."""

    base: int
    horizon: int
    crash_penalty: float
    fuel: Ints
    """By UAV, at the start."""
    distance: Ints
    """By node and node, in moves."""
    towards: Ints
    """By node and goal: the lowest neighbour that is closer to the goal, or the node itself."""
    moves: Ints
    """By node: itself and its neighbours, in rising order. Only the first `degree` count."""
    degree: Ints
    target_at: Ints
    """By node: the place of its target in the arrays below, or -1."""
    site: Ints
    reward: Floats
    p: Floats
    opens: Ints
    closes: Ints


def adjacency(nodes: int, edges: Iterable[tuple[int, int]]) -> Flags:
    """Which of the nodes 0 to `nodes` are joined. Each is joined to itself."""
    joined = np.eye(nodes + 1, dtype=np.bool_)
    for a, b in edges:
        joined[a, b] = joined[b, a] = True
    return joined


def distances(joined: Flags) -> Ints:
    """The fewest moves between any two nodes (Floyd and Warshall)."""
    distance = np.where(joined, 1, FAR).astype(np.int64)
    np.fill_diagonal(distance, 0)
    for via in range(len(joined)):
        np.minimum(distance, distance[:, via, None] + distance[via], out=distance)
    return distance


def next_hops(joined: Flags, distance: Ints) -> Ints:
    """The table `Chart.towards`."""
    towards = np.empty_like(distance)
    for node, row in enumerate(joined):
        (moves,) = row.nonzero()
        towards[node] = np.where(distance[node] < FAR, moves[distance[moves].argmin(axis=0)], node)
    return towards
