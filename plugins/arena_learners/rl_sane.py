"""RL-SANE: section 3.3.1 of Robert Wright, Jeffrey Hudack, Nathaniel Gemelli, Steven Loscalzo and
Tsu Kong Lue, Agents Technology Research. Line numbers are those of its Algorithm 1.

An individual's network maps the features onto [0, 1], which is cut into β abstract states. Sarsa(λ)
learns over those states, and what it earns meanwhile is the network's fitness.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from random import Random
from typing import Annotated, Literal, NamedTuple

import numpy as np
from msgspec import Meta
from numba import typeof, types

from arena.kernels import kernel
from arena.task import Floats, Ints, Luck, Reset, Step, Task
from arena_learners.evolution import Evolver, Individual
from arena_learners.lanes import (
    DYNAMICS,
    LANES,
    Lanes,
    advance,
    begin,
    compiled_part,
    earned,
    new_lanes,
    retire,
)
from arena_learners.learner import Practice, Share
from arena_learners.network import fill_hidden, sigmoid, weighted_sum
from arena_learners.policy import CHOOSE, Policy
from arena_learners.sarsa import SARSA, Sarsa, epsilon_greedy, td_error

FAINT = 1e-8
"""A trace that has decayed this far is dropped."""
MOST_STATES = 1000


class Generation(NamedTuple):
    """A population as arrays, indexed by individual and padded to the largest."""

    networks: Floats
    nodes: Ints
    """How many are hidden."""
    bounds: Ints
    """β."""
    tables: Floats
    """Q, flattened: the entry of (s, a) is s × actions + a."""
    traces: Floats
    visits: Ints
    """The entry of the latest (s, a)."""
    fitness: Floats
    luck: Luck
    """For exploring."""
    hidden: Floats
    """Room for the hidden values of one network."""
    actions: int

    @classmethod
    def of(cls, networks: Sequence[Floats], tables: Sequence[Floats], luck: Luck) -> "Generation":
        size = len(networks)
        stacked = np.zeros((size, *max(network.shape for network in networks)))
        flat = np.zeros((size, max(table.size for table in tables)))
        for j, (network, table) in enumerate(zip(networks, tables, strict=True)):
            stacked[j, : network.shape[0], : network.shape[1]] = network
            flat[j, : table.size] = table.ravel()
        nodes = np.array([len(network) - 1 for network in networks])
        bounds = np.array([len(table) for table in tables])
        blank = np.zeros_like(flat), np.zeros(size, np.int64), np.zeros(size)
        return cls(
            stacked, nodes, bounds, flat, *blank, luck, np.zeros(nodes.max()), tables[0].shape[1]
        )


GENERATION = typeof(Generation.of([np.zeros((1, 2))], [np.zeros((2, 2))], np.zeros(1, np.uint64)))


@compiled_part
def abstract_state(
    network: Floats, nodes: int, bound: int, features: Floats, lane: int, hidden: Floats
) -> int:
    """Line 18. An output of exactly 1, which a sigmoid does reach, joins the last state."""
    fill_hidden(network, features, lane, hidden, nodes)
    output = sigmoid(weighted_sum(network[nodes], features, lane, hidden, nodes))
    return int(output * bound) if output < 1 else bound - 1


@compiled_part
def _decide(p: Generation, j: int, sarsa: Sarsa, lanes: Lanes, lane: int) -> int:
    """Lines 18 to 20: choose the lane's next action, and return the entry of (s′, a′)."""
    state = abstract_state(p.networks[j], p.nodes[j], p.bounds[j], lanes.features, lane, p.hidden)
    row = state * p.actions
    action = lanes.actions[lane] = epsilon_greedy(
        sarsa, p.tables[j, row : row + p.actions], p.luck, j
    )
    return row + action


@compiled_part
def _update(p: Generation, j: int, sarsa: Sarsa, delta: float) -> None:
    """Line 22: the latest action takes over its state's trace, and δ flows along the traces."""
    table, traces = p.tables[j], p.traces[j]
    row = p.visits[j] - p.visits[j] % p.actions
    for entry in range(row, row + p.actions):
        traces[entry] = entry == p.visits[j]
    for entry in range(p.bounds[j] * p.actions):
        table[entry] += sarsa.alpha * delta * traces[entry]
        decayed = sarsa.decay * traces[entry]
        traces[entry] = decayed if decayed > FAINT else 0.0


@kernel(
    types.int64(*DYNAMICS, LANES, GENERATION, SARSA, *[types.int64] * 3),
    error_model="numpy",
    _nrt=False,
)
def learn(
    reset: Reset,
    step: Step,
    lanes: Lanes,
    p: Generation,
    sarsa: Sarsa,
    first: int,
    episodes: int,
    cap: int,
) -> int:
    """Lines 10 to 30, returning the number of updates.

    The report finishes one individual before it begins the next. Here each has a lane and all take
    their steps together, which gives the same tables and lets the task move them in one call.
    """
    count, updates = len(p.fitness), 0
    for j in range(count):
        begin(reset, lanes, j, first)  # line 16
        p.visits[j] = _decide(p, j, sarsa, lanes, j)
    while count:
        advance(step, lanes, count)  # line 25
        updates += count
        for lane in range(count - 1, -1, -1):
            j = lanes.owners[lane]
            p.fitness[j] += earned(lanes, lane)  # line 26
            visit = _decide(p, j, sarsa, lanes, lane)
            delta = td_error(sarsa, lanes, lane, p.tables[j, p.visits[j]], p.tables[j, visit])
            _update(p, j, sarsa, delta)
            p.visits[j] = visit  # line 24
            # Line 27 tests the old state, and so would act once more after the end.
            if lanes.ended[lane] or lanes.ages[lane] == cap:
                if lanes.episodes[lane] + 1 == first + episodes:  # line 15
                    count = retire(lanes, lane, count)
                else:
                    p.traces[j] = 0.0
                    begin(reset, lanes, lane, lanes.episodes[lane] + 1)
                    p.visits[j] = _decide(p, j, sarsa, lanes, lane)
    return updates


@kernel(CHOOSE, error_model="numpy")
def best_of_state(
    network: Floats, best: Ints, layout: Floats, features: Floats, actions: Ints, count: int
) -> None:
    nodes = len(network) - 1
    hidden = np.empty(nodes)
    for lane in range(count):
        actions[lane] = best[abstract_state(network, nodes, len(best), features, lane, hidden)]


def redistribute(table: Floats, bound: int) -> Floats:
    """Section 3.3.1.3: a new state gets the fraction of each old one that it overlaps."""
    edges = np.linspace(0, len(table), bound + 1)[:, np.newaxis]
    covered = np.clip(edges - np.arange(len(table)), 0, 1)
    return np.diff(covered, axis=0) @ table


@dataclass(kw_only=True)
class RlSane(Evolver):
    choose = staticmethod(best_of_state)

    beta: Annotated[int, Meta(ge=2, le=MOST_STATES)] | None = None
    """The first generation's state bound: by default 50, and 10 on a survival task."""
    mutation: Literal["fixed", "small", "large"] = "fixed"
    """A child's bound stays, or may move by 1, or by up to `leap`."""
    leap: Annotated[int, Meta(ge=1, le=MOST_STATES)] = 5
    bound_rate: Share = 0.5
    """The chance that it moves."""
    alpha: Share | None = None
    """By default 0.1, and 0.3 on a survival task."""
    gamma: Share | None = None
    """By default the task's discount."""
    lam: Share = 0.9
    epsilon: Share = 0.0

    def founders(self, task: Task) -> tuple[int, Floats]:
        return 1, np.zeros((self.beta or (10 if task.survival else 50), task.actions))

    def evaluate(self, population: Sequence[Individual], practice: Practice, first: int) -> Floats:
        task, size = practice.task, len(population)
        alpha = (0.3 if task.survival else 0.1) if self.alpha is None else self.alpha
        sarsa = Sarsa.of(task, alpha, self.gamma, self.lam, self.epsilon)
        p = Generation.of(
            [individual.genome.network() for individual in population],
            [individual.table for individual in population],
            self.seat.rng.integers(2**64, size=size, dtype=np.uint64),
        )
        dynamics = task.reset, task.step, new_lanes(task, size)
        practice.steps += learn(*dynamics, p, sarsa, first, practice.episodes, practice.horizon)
        for individual, flat in zip(population, p.tables, strict=True):  # line 29
            individual.table = flat[: individual.table.size].reshape(-1, task.actions)
        return p.fitness / practice.episodes

    def policy(self, individual: Individual) -> Policy:
        return Policy(individual.genome.network(), individual.table.argmax(axis=1), np.zeros(0))

    def inherit(self, table: Floats, rng: Random) -> Floats:
        if self.mutation == "fixed" or rng.random() >= self.bound_rate:
            return table
        change = rng.choice((-1, 1)) * (
            rng.randint(1, self.leap) if self.mutation == "large" else 1
        )
        return redistribute(table, min(max(len(table) + change, 2), MOST_STATES))
