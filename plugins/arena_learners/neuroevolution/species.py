"""Speciation: a new structure competes with its like until its weights have had time to settle."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from random import Random

import numpy as np

from arena.arrays import Floats, Ints
from arena_learners.neuroevolution.genome import Genome

WANTED = 6
"""The number of species that the threshold steers towards."""
PATIENCE = 15
"""The generations that a species may go without a new best."""
SURVIVAL = 0.2
"""The share of a species that breeds."""
CROSSOVER = 0.5
ELITE_FROM = 5
"""A species with this many members keeps its best."""


@dataclass
class Species:
    representative: Genome
    members: list[int] = field(default_factory=list)
    """Places in the population, the fittest first."""
    best: float = -math.inf
    stale: int = 0


class Speciation:
    """Sorts each generation into species, and chooses the parents of the next."""

    def __init__(self, rng: Random) -> None:
        self.rng = rng
        self.species: list[Species] = []
        self.threshold = 1.0

    def select(self, genomes: Sequence[Genome], fitness: Floats) -> Iterator[tuple[int, ...]]:
        """For each place in the next generation, one individual to keep or two to cross.

        The fitter parent comes first. A child with a single parent has it twice.
        """
        ranking = np.argsort(-fitness, kind="stable").tolist()
        self._sort(genomes, fitness, ranking)
        yield (ranking[0],)
        merits = merit(np.array([fitness[species.members].mean() for species in self.species]))
        for species, places in zip(self.species, apportion(merits, len(genomes) - 1), strict=True):
            members = species.members
            if places and len(members) >= ELITE_FROM and members[0] != ranking[0]:
                yield (members[0],)
                places -= 1
            breeders = math.ceil(SURVIVAL * len(members))
            for _ in range(places):
                first = self.rng.randrange(breeders)
                second = self.rng.randrange(breeders) if self.rng.random() < CROSSOVER else first
                yield members[min(first, second)], members[max(first, second)]

    def _sort(self, genomes: Sequence[Genome], fitness: Floats, ranking: list[int]) -> None:
        for species in self.species:
            species.members = []
        for index in ranking:
            self._home(genomes[index]).members.append(index)
        living = [species for species in self.species if species.members]
        if len(living) != WANTED:
            self.threshold *= 1.1 if len(living) > WANTED else 1 / 1.1
        for species in living:
            leader = species.members[0]
            species.representative = genomes[leader]
            species.stale = 0 if fitness[leader] > species.best else species.stale + 1
            species.best = max(species.best, fitness[leader])
        self.species = [s for s in living if s.stale < PATIENCE or s.members[0] == ranking[0]]

    def _home(self, genome: Genome) -> Species:
        for species in self.species:
            if genome.distance(species.representative) < self.threshold:
                return species
        self.species.append(Species(genome))
        return self.species[-1]


def merit(scores: Floats) -> Floats:
    """Positive weights in the order of the scores: gains as they are, and 1 over a cost."""
    if (scores > 0).all():
        return scores
    if (scores < 0).all():
        return -1 / scores
    lowest: float = scores.min()
    return scores - lowest + (0.1 * np.ptp(scores) or 1.0)


def apportion(weights: Floats, places: int) -> Ints:
    """Whole shares of `places`, by largest remainder."""
    quotas = places * weights / weights.sum()
    shares: Ints = quotas.astype(np.int64)
    shares[np.argsort(shares - quotas, kind="stable")[: places - shares.sum()]] += 1
    return shares
