import itertools
import math
import tracemalloc
from functools import cache

import numpy as np
import pytest
from msgspec import structs

from arena.testing import play
from arena_uav.agents.baselines import Optimal
from arena_uav.evaluation import expected_return
from arena_uav.exact import Solution, TooLargeError, optimum
from arena_uav.random_scenarios import random_scenario
from tests.plugins.uav.references import SCENARIOS, VALUES, started


def expectimax(scenario):
    """The rules again, over whole states and joint actions."""

    def moves(node, fuel):
        near = [a + b - node for a, b in scenario.edges if node in (a, b)]
        return [node, *near] if fuel else [node]

    @cache
    def value(time, nodes, fuel, taken):
        if time == scenario.horizon:
            return 0
        actions = itertools.product(*map(moves, nodes, fuel))
        return max(worth(time + 1, nodes, fuel, taken, action) for action in actions)

    def worth(time, nodes, fuel, taken, action):
        left = tuple(f - ((a, b) != (1, 1)) for f, a, b in zip(fuel, nodes, action, strict=True))
        crashed = any(
            node != 1 and (f == 0 or time == scenario.horizon)
            for node, f in zip(action, left, strict=True)
        )
        chances = {
            target: 1 - (1 - target.p) ** action.count(target.node)
            for target in set(scenario.targets) - taken
            if target.node in action
            if not target.window or target.window[0] <= time <= target.window[1]
        }
        total = sum(left) - sum(fuel) + sum(t.reward * q for t, q in chances.items())
        if crashed:
            return total + scenario.crash_penalty
        for size in range(len(chances) + 1):
            for won in itertools.combinations(chances, size):
                chance = math.prod(q if t in won else 1 - q for t, q in chances.items())
                total += chance * value(time, action, left, taken.union(won))
        return total

    return value(0, (1,) * len(scenario.fuel), scenario.fuel, frozenset())


@pytest.mark.parametrize("name", SCENARIOS)
def test_the_optimum_and_the_policy_have_the_reference_value(name):
    scenario = SCENARIOS[name]
    assert optimum(scenario) == pytest.approx(VALUES[name][0])
    agent = started(Optimal(), scenario)
    assert expected_return(scenario, agent.act) == pytest.approx(VALUES[name][0])


@pytest.mark.parametrize("seed", range(12))
def test_the_optimum_equals_plain_expectimax(seed):
    uavs, nodes, horizon = [(1, 8, 8), (2, 6, 5), (3, 4, 4)][seed % 3]
    scenario = random_scenario(np.random.default_rng(seed), uavs, nodes, horizon)
    scenario = structs.replace(scenario, crash_penalty=[-800.0, -20.0][seed % 2])
    assert optimum(scenario) == pytest.approx(expectimax(scenario))


@pytest.mark.parametrize("size", [(6, 30, 20), (1, 250, 200), (50, 250, 200)])
def test_a_large_scenario_is_refused_before_it_takes_the_memory(size):
    scenario = random_scenario(np.random.default_rng(0), *size)
    tracemalloc.start()
    try:
        with pytest.raises(TooLargeError, match="too large to solve exactly"):
            Solution(scenario)
        assert tracemalloc.get_traced_memory()[1] < 20e6
    finally:
        tracemalloc.stop()


def test_a_refusal_is_the_seats_fault_and_scores_the_forfeit():
    (seat,) = play("uav", ["optimal"], preset="large").seats
    assert "too large to solve exactly: 6 UAVs, 30 nodes" in seat.fault.reason
    assert seat.score == -800
