"""NEAT as the report's baseline: an output for each action, and no learning within a lifetime."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Task
from arena_learners.neuroevolution.generations import Evolver, Individual
from arena_learners.neuroevolution.network import evaluate_one
from arena_learners.policy import CHOOSE, Policy
from arena_learners.practice import Practice
from arena_learners.sarsa import greedy


@kernel(CHOOSE, error_model="numpy")
def strongest_output(
    network: Floats, table: Ints, layout: Floats, features: Floats, actions: Ints, count: int
) -> None:
    """Compares the outputs before their sigmoid, which would make large ones tie."""
    values = np.empty((len(network), count))
    evaluate_one(network, features, values, count)
    hidden = network.shape[1] - len(features) - 1
    for lane in range(count):
        actions[lane] = greedy(values[hidden:, lane])


@dataclass(kw_only=True)
class Neat(Evolver):
    choose = staticmethod(strongest_output)

    def founders(self, task: Task) -> tuple[int, Floats]:
        return task.actions, np.zeros((0, task.actions))

    def evaluate(self, population: Sequence[Individual], practice: Practice, first: int) -> Floats:
        return np.array([practice.rate(self.policy(member), first) for member in population])

    def policy(self, individual: Individual) -> Policy:
        return Policy(individual.genome.network(), np.zeros(0, np.int64), np.zeros(0))
