"""The generations of Algorithm 1 in Wright et al., Agents Technology Research.

RL-SANE and NEAT run this same loop. They differ in how an individual is evaluated.
"""

from abc import abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from math import isqrt
from random import Random
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import NOTE_NUMBERS
from arena.arrays import Floats
from arena.task import Task
from arena_learners.learner import Learner, Share
from arena_learners.neuroevolution.genome import Genome, Nodes
from arena_learners.neuroevolution.species import Speciation
from arena_learners.policy import Policy
from arena_learners.practice import Practice


@dataclass
class Individual:
    genome: Genome
    table: Floats
    """Q, with a row for each abstract state. NEAT's has no rows."""


@dataclass(kw_only=True)
class Evolver(Learner):
    """A learner whose rounds are generations."""

    usual_steps = 200_000_000

    population: Annotated[int, Meta(ge=2, le=10_000)] | None = None
    """By default 100, or fewer on a small budget, so that some generations still fit."""
    generations: Annotated[int, Meta(ge=1, le=1_000_000)] | None = None
    """By default 100, and 200 on a survival task."""
    finalists: Annotated[int, Meta(ge=1, le=10_000)] = 1
    """How many of a generation's fittest are tested with learning off."""
    add_node: Share = 0.03
    add_link: Share = 0.05
    remove_link: Share = 0.01
    weight_rate: Share | None = None
    """The chance that a weight changes: by default 0.8, and 0.5 on a survival task."""
    sigma: Annotated[float, Meta(gt=0, le=100)] | None = None
    """The deviation of that change: by default 0.5, and 0.25 on a survival task."""

    @abstractmethod
    def founders(self, task: Task) -> tuple[int, Floats]:
        """The networks' number of outputs, and the table that the first generation starts with."""

    @abstractmethod
    def evaluate(self, population: Sequence[Individual], practice: Practice, first: int) -> Floats:
        """Each individual's mean score on the episodes from `first` on: lines 10 to 30."""

    @abstractmethod
    def policy(self, individual: Individual) -> Policy:
        """What the individual does with learning off."""

    def inherit(self, table: Floats, rng: Random) -> Floats:
        """A child's table, from its fitter parent's."""
        return table

    def rounds(self, practice: Practice) -> Iterator[None]:
        task = practice.task
        # Breeding draws single numbers, which the standard library does ten times faster.
        rng = Random(int(self.seat.rng.integers(2**63)))
        outputs, table = self.founders(task)
        nodes, speciation = Nodes(len(task.features), outputs), Speciation(rng)
        size = self.population or min(max(isqrt(task.budget or self.usual_steps) // 25, 10), 100)
        population = [Individual(Genome.minimal(nodes, rng), table) for _ in range(size)]
        for generation in range(self.generations or (200 if task.survival else 100)):
            fitness = self.evaluate(population, practice, practice.first_episode(generation))
            self._test_finalists(population, fitness, practice)
            self.note(fitness=fitness.max())
            yield
            chosen = speciation.select([individual.genome for individual in population], fitness)
            population = [self._breed([population[i] for i in ids], task, rng) for ids in chosen]

    def _test_finalists(
        self, population: Sequence[Individual], fitness: Floats, practice: Practice
    ) -> None:
        """Not in the report: test the fittest, and all who outlasted every training episode."""
        for rank, index in enumerate(np.argsort(-fitness, kind="stable")):
            outlasted = practice.task.survival and fitness[index] == practice.horizon
            if practice.solved or not (outlasted or rank < self.finalists):
                return
            before = practice.best
            score = practice.test(self.policy(population[index]), may_recur=True)
            if outlasted:
                fitness[index] = max(fitness[index], score)
            if practice.best > before:
                self._note_champion(population[index])

    def _note_champion(self, champion: Individual) -> None:
        self.note(links=len(champion.genome.links))
        if (network := champion.genome.network()).size <= NOTE_NUMBERS:
            self.note(network=network)
        if len(champion.table):
            self.note(states=len(champion.table))

    def _breed(self, parents: Sequence[Individual], task: Task, rng: Random) -> Individual:
        """Lines 33 to 36, and the weight mutation that only the report's text has."""
        if len(parents) == 1:
            return parents[0]
        fitter, weaker = parents
        child = fitter.genome.cross(weaker.genome, rng)
        rate, sigma = (0.5, 0.25) if task.survival else (0.8, 0.5)
        rate = rate if self.weight_rate is None else self.weight_rate
        child.mutate_weights(rate, self.sigma or sigma, rng)
        if rng.random() < self.add_node:
            child.add_node(rng)
        if rng.random() < self.add_link:
            child.add_link(rng)
        if rng.random() < self.remove_link:
            child.remove_link(rng)
        return Individual(child, self.inherit(fitter.table, rng))
