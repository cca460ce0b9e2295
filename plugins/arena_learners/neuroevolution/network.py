"""Evaluating acyclic networks on many lanes.

A network is a matrix of weights. It has a row for each hidden node, in an order in which links
only go forwards, and then for each output. It has a column for each feature, one for the constant
1, and one for each hidden node. A missing link has weight 0.

Both evaluations take a node at a time across the lanes, so that the compiler can vectorise them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.arrays import Flags, Floats, Ints
from arena.task import whole_vectors
from arena_learners.lanes import Indices, Lanes, compiled_part, retire


@compiled_part
def squash(values: Floats, count: int) -> None:
    """Replace z by 1 / (1 + exp(-4.9 z)), within 1e-12, in arithmetic that can be vectorised."""
    for lane in range(count):
        x = min(max(-4.9 * values[lane], -40.0), 40.0) / 256
        x2 = x * x
        exp = (
            1 + x + x2 * (1 / 2 + x * (1 / 6)) + x2 * x2 * (1 / 24 + x * (1 / 120) + x2 * (1 / 720))
        )
        for _ in range(8):
            exp *= exp
        values[lane] = 1 / (1 + exp)


@compiled_part
def evaluate_one(network: Floats, features: Floats, values: Floats, count: int) -> None:
    """One network in every lane. Its outputs are left unsquashed."""
    inputs = len(features)
    hidden = network.shape[1] - inputs - 1
    for node in range(len(network)):
        z = values[node]
        z[:count] = network[node, inputs]
        for k in range(inputs):
            _add_shared_link(z, network[node, k], features[k], count)
        for k in range(min(node, hidden)):
            _add_shared_link(z, network[node, inputs + 1 + k], values[k], count)
        if node < hidden:
            squash(z, count)


@compiled_part
def _add_shared_link(z: Floats, weight: float, source: Floats, count: int) -> None:
    if weight:
        for lane in range(count):
            z[lane] += weight * source[lane]


class Networks(NamedTuple):
    """A network with one output in each lane, and the room to evaluate them.

    Every network's output is the last node. The deepest networks come first, so the lanes that
    have a given hidden node are the first few.
    """

    owners: Indices
    """By lane: its network's place in the population."""
    hidden: Indices
    """By lane: its number of hidden nodes."""
    reach: Ints
    """By number of hidden nodes: how many running lanes have at least that many."""
    weights: Floats
    """By node, column and lane, padded to the largest network."""
    linked: Flags
    """By node and column: whether any network has that link."""
    values: Floats
    """By node and lane."""

    @classmethod
    def of(cls, networks: Sequence[Floats]) -> "Networks":
        hidden = np.array([len(network) - 1 for network in networks])
        owners = np.argsort(-hidden, kind="stable")
        weights = np.zeros((*networks[owners[0]].shape, len(networks)))
        for lane, owner in enumerate(owners.tolist()):
            network = networks[owner]
            rows = weights[:, : network.shape[1], lane]
            rows[: len(network) - 1], rows[-1] = network[:-1], network[-1]
        return cls(
            owners=owners.astype(np.uint32),
            hidden=hidden[owners].astype(np.uint32),
            reach=np.array([(hidden >= depth).sum() for depth in range(len(weights))]),
            weights=weights,
            linked=np.asarray(weights.any(axis=2)),
            values=np.zeros((len(weights), len(networks))),
        )


@compiled_part
def evaluate_each(networks: Networks, features: Floats, first: int, stop: int) -> None:
    """Its own network in each running lane from `first` to `stop`. The outputs are squashed too."""
    _, _, reach, weights, linked, values = networks
    inputs, output = len(features), len(values) - 1
    for node in range(len(values)):
        depth = 0 if node == output else node + 1
        z = values[node, first : whole_vectors(reach[depth], stop)]
        if not len(z):
            continue
        constant = weights[node, inputs, first:]
        for lane in range(len(z)):
            z[lane] = constant[lane]
        for k in range(inputs):
            if linked[node, k]:
                _add_own_link(z, weights[node, k, first:], features[k, first:])
        for k in range(node):
            if linked[node, inputs + 1 + k]:
                source = values[k, first : whole_vectors(reach[k + 1], stop)]
                _add_own_link(z[: len(source)], weights[node, inputs + 1 + k, first:], source)
        squash(z, len(z))


@compiled_part
def _add_own_link(z: Floats, weights: Floats, source: Floats) -> None:
    for lane in range(len(z)):
        z[lane] += weights[lane] * source[lane]


@compiled_part
def retire_in_order(networks: Networks, lanes: Lanes, lane: int) -> int:
    """`retire` a lane with its network, and keep the deepest first.

    The last lane of the same depth fills the gap, the last of the next depth fills that lane's
    gap, and so on. None of them comes before `lane`.
    """
    owners, hidden, reach, weights, _, _ = networks
    for depth in range(hidden[lane], -1, -1):
        last = reach[depth] = retire(lanes, lane, reach[depth])
        owners[lane], hidden[lane] = owners[last], hidden[last]
        for node in range(weights.shape[0]):
            for column in range(weights.shape[1]):
                weights[node, column, lane] = weights[node, column, last]
        lane = last
    return int(reach[0])
