"""Evaluating acyclic networks on many lanes.

A network is a matrix of weights. It has a row for each hidden node, in an order in which links
only go forwards, and then for each output. It has a column for each feature, one for the constant
1, and one for each hidden node. A missing link has weight 0.

Both evaluations take a node at a time across the lanes, so that the processor can overlap them.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from arena.task import Floats
from arena_learners.lanes import Indices, Lanes, compiled_part, unsigned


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
            _add_link(z, network[node, k], features[k], count)
        for k in range(min(node, hidden)):
            _add_link(z, network[node, inputs + 1 + k], values[k], count)
        if node < hidden:
            squash(z, count)


@compiled_part
def _add_link(z: Floats, weight: float, source: Floats, count: int) -> None:
    if weight:
        for lane in range(count):
            z[lane] += weight * source[lane]


class Networks(NamedTuple):
    """Several networks with one output each, and the room to evaluate them."""

    weights: Floats
    """By network, padded to the largest."""
    hidden: Indices
    """By network: its number of hidden nodes."""
    values: Floats
    """By lane and node."""
    waiting: Indices
    sums: Floats

    @classmethod
    def of(cls, networks: Sequence[Floats]) -> "Networks":
        size = len(networks)
        weights = np.zeros((size, *max(network.shape for network in networks)))
        for padded, network in zip(weights, networks, strict=True):
            padded[: network.shape[0], : network.shape[1]] = network
        hidden = np.array([len(network) - 1 for network in networks], np.uint32)
        values = np.zeros(weights.shape[:2])
        return cls(weights, hidden, values, np.zeros(size, np.uint32), np.zeros(size))


@compiled_part
def evaluate_each(networks: Networks, lanes: Lanes, first: int, stop: int) -> None:
    """Its owner's network in each of these lanes. The outputs are squashed too."""
    weights, hidden, values, waiting, sums = networks
    inputs, count, node = len(lanes.features), stop - first, 0
    for place in range(count):
        waiting[place] = first + place
    while count:
        for place in range(count):
            lane = waiting[place]
            row = weights[lanes.owners[lane], node]
            z = row[inputs]
            for k in range(inputs):
                z += row[k] * lanes.features[k, lane]
            for k in range(node):
                z += row[unsigned(inputs + 1 + k)] * values[lane, k]
            sums[place] = z
        squash(sums, count)
        kept = 0
        for place in range(count):
            lane = waiting[unsigned(kept)] = waiting[place]
            values[lane, node] = sums[place]
            kept += node < hidden[lanes.owners[lane]]
        count, node = kept, node + 1
