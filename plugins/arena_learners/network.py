"""Evaluating an acyclic network.

A network is a matrix of weights. It has a row for each hidden node, in an order in which links
only go forwards, and then for each output. It has a column for each feature, one for the constant
1, and one for each hidden node. A missing link has weight 0.
"""

import math

from arena.task import Floats
from arena_learners.lanes import compiled_part


@compiled_part
def sigmoid(z: float) -> float:
    return 1.0 / (1.0 + math.exp(-4.9 * z))


@compiled_part
def weighted_sum(row: Floats, features: Floats, lane: int, hidden: Floats, count: int) -> float:
    """The input to a node, from one lane's features and the first `count` hidden values."""
    inputs = len(features)
    z = row[inputs]
    for k in range(inputs):
        z += row[k] * features[k, lane]
    for k in range(count):
        z += row[inputs + 1 + k] * hidden[k]
    return float(z)


@compiled_part
def fill_hidden(network: Floats, features: Floats, lane: int, hidden: Floats, count: int) -> None:
    """Write the values of a network's `count` hidden nodes."""
    for node in range(count):
        hidden[node] = sigmoid(weighted_sum(network[node], features, lane, hidden, node))
