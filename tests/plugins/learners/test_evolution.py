import math
from collections import Counter
from functools import cache
from random import Random

import numpy as np
import pytest

from arena_learners.neat import strongest_output
from arena_learners.neuroevolution.genome import Genome, Nodes
from arena_learners.neuroevolution.species import Speciation, apportion, merit


def weighted_input(genome, row, node):
    """By recursion over the links, which would never return on a cycle."""

    @cache
    def z(target):
        return sum(w * value(a) for (a, b), w in genome.links.items() if b == target)

    def value(source):
        return [*row, 1][source] if source <= len(row) else 1 / (1 + math.exp(-4.9 * z(source)))

    return z(node)


@pytest.mark.parametrize("seed", range(5))
def test_a_much_mutated_network_takes_the_action_with_the_largest_input(seed):
    rng, nodes = Random(seed), Nodes(3, 4)
    genome = Genome.minimal(nodes, rng)
    for _ in range(12):
        for mutate in genome.add_node, *[genome.add_link] * 4, genome.remove_link:
            mutate(rng)
    assert len(genome.hidden) > 5
    rows, actions = np.random.default_rng(seed).normal(size=(40, 3)), np.empty(40, np.int64)
    strongest_output(genome.network(), actions[:0], np.zeros(0), rows.T.copy(), actions, 40)
    inputs = [[weighted_input(genome, row, node) for node in nodes.targets] for row in rows]
    assert actions.tolist() == np.argmax(inputs, axis=1).tolist()


def test_splitting_the_same_link_gives_the_same_node():
    nodes = Nodes(1, 1)
    genomes = Genome(nodes, {(0, 2): 0.5}), Genome(nodes, {(1, 2): 2.0}), Genome(nodes, {(0, 2): 7})
    for genome in genomes:
        genome.add_node(Random(0))
    assert genomes[0].links == {(0, 3): 1, (3, 2): 0.5}
    assert [genome.hidden for genome in genomes] == [(3,), (4,), (3,)]


def test_distance_and_crossing_match_links_by_their_ends():
    nodes, rng = Nodes(2, 1), Random(0)
    fitter, weaker = Genome(nodes, {(0, 3): 1, (1, 3): 2}), Genome(nodes, {(1, 3): 5, (2, 3): 9})
    assert fitter.distance(weaker) == pytest.approx(2 + 0.4 * 3)
    children = {tuple(fitter.cross(weaker, rng).links.values()) for _ in range(30)}
    assert children == {(1, 2), (1, 5)}


def test_places_go_by_largest_remainder():
    assert apportion(np.array([47.0, 16, 15.8, 12, 6.1, 3.1]), 10).tolist() == [5, 2, 1, 1, 1, 0]


@pytest.mark.parametrize("scores", [[1, 2, 5], [-9, -2, -1], [-3, 0, 4], [-2, -1, 0]])
def test_merit_is_positive_and_keeps_the_order(scores):
    assert (np.diff(merit(np.array(scores, float)), prepend=0) > 0).all()


def two_species():
    nodes = Nodes(1, 1)
    genomes = [Genome(nodes, {(k // 10, 2): 0.0}) for k in range(20)]
    return genomes, np.r_[np.linspace(31, 29, 10), np.linspace(11, 9, 10)]


def test_a_weaker_species_keeps_its_share_and_its_best():
    chosen = list(Speciation(Random(0)).select(*two_species()))
    assert [ids for ids in chosen if len(ids) == 1] == [(0,), (10,)]
    assert Counter(ids[0] // 10 for ids in chosen) == {0: 15, 1: 5}
    assert {index for ids in chosen for index in ids} == {0, 1, 10, 11}
    assert all(ids == tuple(sorted(ids)) for ids in chosen)


def test_a_stale_species_dies_unless_it_holds_the_best():
    speciation = Speciation(Random(0))
    living = [{ids[0] // 10 for ids in speciation.select(*two_species())} for _ in range(16)]
    assert living[14:] == [{0, 1}, {0}]
