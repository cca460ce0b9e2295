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

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Luck, Reset, Step, Task
from arena_learners.lanes import (
    DYNAMICS,
    LANES,
    Indices,
    Lanes,
    advance,
    begin,
    compiled_part,
    earned,
    new_lanes,
    unsigned,
)
from arena_learners.learner import Share
from arena_learners.neuroevolution.generations import Evolver, Individual
from arena_learners.neuroevolution.network import (
    Networks,
    evaluate_each,
    evaluate_one,
    retire_in_order,
    squash,
)
from arena_learners.policy import CHOOSE, Policy
from arena_learners.practice import Practice
from arena_learners.sarsa import (
    SARSA,
    Sarsa,
    Traces,
    epsilon_greedy,
    mark,
    refresh,
    td_error,
    update,
)

MOST_STATES = 1000
AMPLE_BUDGET = 10_000_000


class Generation(NamedTuple):
    """A population as arrays, indexed by individual."""

    networks: Networks
    bounds: Ints
    """β."""
    table: Floats
    """All the Q tables, one below the other."""
    tops: Ints
    """The row at which each begins."""
    traces: Traces
    values: Floats
    """Q(s, a) of the action that is being taken."""
    fitness: Floats
    finished: Ints
    """Episodes."""
    luck: Luck
    """For exploring."""
    rows: Indices
    """The table's row for the abstract state that it is in."""
    chosen: Indices
    """The action that it takes there."""

    @classmethod
    def of(cls, networks: Sequence[Floats], tables: Sequence[Floats], luck: Luck) -> "Generation":
        size, bounds = len(tables), np.array([len(table) for table in tables])
        return cls(
            networks=Networks.of(networks),
            bounds=bounds,
            table=np.vstack(tables),
            tops=bounds.cumsum() - bounds,
            traces=Traces.blank(size, bounds.max()),
            values=np.zeros(size),
            fitness=np.zeros(size),
            finished=np.zeros(size, np.int64),
            luck=luck,
            rows=np.zeros(size, np.uint32),
            chosen=np.zeros(size, np.uint32),
        )


GENERATION = typeof(Generation.of([np.zeros((1, 2))], [np.zeros((2, 2))], np.zeros(1, np.uint64)))


@compiled_part
def abstract_state(output: float, bound: int) -> int:
    """Line 18. An output of exactly 1, which a sigmoid does reach, joins the last state."""
    return int(output * bound) if output < 1 else bound - 1


@compiled_part
def _decide(p: Generation, sarsa: Sarsa, lanes: Lanes, first: int, stop: int) -> None:
    """Lines 18 to 20 in the running lanes from `first` to `stop`.

    Each part has a loop of its own, so that the processor can overlap the lanes.
    """
    networks = p.networks
    evaluate_each(networks, lanes.features, first, stop)  # EVAL-NET
    running = range(unsigned(first), unsigned(min(stop, networks.reach[0])))
    for lane in running:
        j = networks.owners[lane]
        p.rows[j] = p.tops[j] + abstract_state(networks.values[-1, lane], p.bounds[j])
    for lane in running:
        j = networks.owners[lane]
        refresh(p.table, p.traces, j, p.rows[j])
    for lane in running:
        j = networks.owners[lane]
        p.chosen[j] = epsilon_greedy(sarsa, p.table[p.rows[j]], p.luck, j)


@compiled_part
def _over(lanes: Lanes, lane: int, cap: int) -> bool:
    """Line 27, on the new state: the report would act once more."""
    return bool(lanes.ended[lane] | (lanes.ages[lane] == cap))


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
    size, owners = len(p.fitness), p.networks.owners
    for lane in range(size):
        begin(reset, lanes, lane, first)  # line 16
    _decide(p, sarsa, lanes, 0, size)
    count, updates = size, 0
    while count:
        for lane in range(count):
            j = owners[lane]
            p.values[j] = mark(p.table, p.traces, j, p.rows[j], p.chosen[j])  # line 24
            lanes.actions[lane] = p.chosen[j]
        advance(step, lanes, count)  # line 25
        updates += count
        _decide(p, sarsa, lanes, 0, size)
        any_over = False
        for lane in range(count):
            j, over = owners[lane], _over(lanes, lane, cap)
            p.fitness[j] += earned(lanes, lane)  # line 26
            delta = td_error(sarsa, lanes, lane, p.values[j], p.table[p.rows[j], p.chosen[j]])
            decay = 0.0 if over else sarsa.decay
            update(p.table, p.traces, j, sarsa.alpha * delta, decay)  # line 22
            any_over |= over
        if not any_over:
            continue
        for lane in range(count - 1, -1, -1):
            if _over(lanes, lane, cap):
                j = owners[lane]
                p.finished[j] += 1
                if p.finished[j] == episodes:  # line 15
                    count = retire_in_order(p.networks, lanes, lane)
                else:
                    begin(reset, lanes, lane, first + p.finished[j])
                    _decide(p, sarsa, lanes, lane, lane + 1)
    return updates


@kernel(CHOOSE, error_model="numpy")
def best_of_state(
    network: Floats, best: Ints, layout: Floats, features: Floats, actions: Ints, count: int
) -> None:
    nodes = np.empty((len(network), count))
    evaluate_one(network, features, nodes, count)
    squash(nodes[-1], count)
    for lane in range(count):
        actions[lane] = best[abstract_state(nodes[-1, lane], len(best))]


def redistribute(table: Floats, bound: int) -> Floats:
    """Section 3.3.1.3: a new state gets the fraction of each old one that it overlaps."""
    edges = np.linspace(0, len(table), bound + 1)[:, np.newaxis]
    covered = np.clip(edges - np.arange(len(table)), 0, 1)
    return np.diff(covered, axis=0) @ table


def usual_settings(task: Task) -> tuple[int, float]:
    """The β and α that suit a task.

    Luck makes the best action of a rarely visited state a matter of chance. Where a task states an
    ample budget, fewer states and smaller steps can average that luck out.
    """
    if task.survival:
        return 10, 0.3
    if task.discount and task.budget and task.budget >= AMPLE_BUDGET:
        return 20, 0.02
    return 50, 0.1


@dataclass(kw_only=True)
class RlSane(Evolver):
    choose = staticmethod(best_of_state)

    beta: Annotated[int, Meta(ge=2, le=MOST_STATES)] | None = None
    """The first generation's state bound: by default that of `usual_settings`."""
    mutation: Literal["fixed", "small", "large"] = "fixed"
    """A child's bound stays, or may move by 1, or by up to `leap`."""
    leap: Annotated[int, Meta(ge=1, le=MOST_STATES)] = 5
    bound_rate: Share = 0.5
    """The chance that it moves."""
    alpha: Share | None = None
    """By default that of `usual_settings`, but less where the discount is 0."""
    gamma: Share | None = None
    """By default the task's discount."""
    lam: Share = 0.9
    epsilon: Share | None = None
    """By default 0, and 0.15 where the discount is 0 or the budget is small."""

    def founders(self, task: Task) -> tuple[int, Floats]:
        return 1, np.zeros((self.beta or usual_settings(task)[0], task.actions))

    def evaluate(self, population: Sequence[Individual], practice: Practice, first: int) -> Floats:
        task, size = practice.task, len(population)
        _, usual_alpha = usual_settings(task)
        sarsa = Sarsa.of(task, self.alpha, self.gamma, self.lam, self.epsilon, usual_alpha)
        p = Generation.of(
            [individual.genome.network() for individual in population],
            [individual.table for individual in population],
            self.seat.rng.integers(2**64, size=size, dtype=np.uint64),
        )
        dynamics = task.reset, task.step, new_lanes(task, size)
        practice.steps += learn(*dynamics, p, sarsa, first, practice.episodes, practice.horizon)
        for individual, top in zip(population, p.tops.tolist(), strict=True):  # line 29
            individual.table = p.table[top : top + len(individual.table)]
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
