"""NEAT's genomes and their operators, after Kenneth Stanley and Risto Miikkulainen, Evolving Neural
Networks through Augmenting Topologies.

Nodes are numbered: the inputs, the constant, the outputs, and then hidden nodes as they arise.
"""

import contextlib
from dataclasses import dataclass, field
from graphlib import CycleError, TopologicalSorter
from random import Random

import numpy as np

from arena.arrays import Floats

Link = tuple[int, int]
"""From a source to a target. The two ends identify a link, in place of an innovation number."""

REDRAW = 0.05
"""The share of weight changes that forget the old weight."""


@dataclass(frozen=True)
class Nodes:
    """The nodes that all genomes of a run have in common."""

    inputs: int
    outputs: int
    splits: dict[Link, int] = field(default_factory=dict)

    @property
    def sources(self) -> range:
        """The inputs and the constant."""
        return range(self.inputs + 1)

    @property
    def targets(self) -> range:
        """The outputs."""
        return range(self.inputs + 1, self.inputs + 1 + self.outputs)

    def between(self, link: Link) -> int:
        """The hidden node that splits a link: the same one whenever that link is split."""
        return self.splits.setdefault(link, self.targets.stop + len(self.splits))


@dataclass
class Genome:
    nodes: Nodes
    links: dict[Link, float]
    hidden: tuple[int, ...] = ()
    """In an order in which links only go forwards."""

    @classmethod
    def minimal(cls, nodes: Nodes, rng: Random) -> "Genome":
        """Every input linked to every output."""
        return cls(nodes, {(a, b): rng.gauss() for a in nodes.sources for b in nodes.targets})

    def distance(self, other: "Genome") -> float:
        """The links that only one has, plus 0.4 times the mean difference of the shared weights."""
        theirs = other.links
        gaps = [abs(weight - theirs[link]) for link, weight in self.links.items() if link in theirs]
        return len(self.links) + len(theirs) - 2 * len(gaps) + 0.4 * sum(gaps) / max(len(gaps), 1)

    def cross(self, weaker: "Genome", rng: Random) -> "Genome":
        """A child with this genome's links, and each shared weight from either parent."""
        links = {
            link: weaker.links.get(link, weight) if rng.random() < 0.5 else weight
            for link, weight in self.links.items()
        }
        return Genome(self.nodes, links, self.hidden)

    def mutate_weights(self, rate: float, sigma: float, rng: Random) -> None:
        for link, weight in self.links.items():
            if (draw := rng.random()) < rate:
                self.links[link] = rng.gauss() if draw < REDRAW * rate else rng.gauss(weight, sigma)

    def add_node(self, rng: Random) -> None:
        """Split a link: weight 1 leads into the new node, and the old weight out of it."""
        if self.links:
            source, target = link = rng.choice(list(self.links))
            if (node := self.nodes.between(link)) not in self.hidden:
                weight = self.links.pop(link)
                self._relink(self.links | {(source, node): 1.0, (node, target): weight})

    def add_link(self, rng: Random) -> None:
        """Try one random link. It is refused if it exists or would make a cycle."""
        source = rng.choice([*self.nodes.sources, *self.hidden])
        target = rng.choice([*self.hidden, *self.nodes.targets])
        if (source, target) not in self.links:
            with contextlib.suppress(CycleError):
                self._relink(self.links | {(source, target): rng.gauss()})

    def remove_link(self, rng: Random) -> None:
        if self.links:
            del self.links[rng.choice(list(self.links))]
            self._relink(self.links)

    def network(self) -> Floats:
        """The matrix that `arena_learners.network` evaluates."""
        rows = {node: row for row, node in enumerate((*self.hidden, *self.nodes.targets))}
        columns = {node: k for k, node in enumerate((*self.nodes.sources, *self.hidden))}
        network = np.zeros((len(rows), len(columns)))
        for (source, target), weight in self.links.items():
            network[rows[target], columns[source]] = weight
        return network

    def _relink(self, links: dict[Link, float]) -> None:
        sorter: TopologicalSorter[int] = TopologicalSorter()
        for source, target in links:
            sorter.add(target, source)
        self.hidden = tuple(n for n in sorter.static_order() if n >= self.nodes.targets.stop)
        self.links = links
