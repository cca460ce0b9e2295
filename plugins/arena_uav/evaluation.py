"""The exact worth of a policy, free of the noise of sampled missions."""

import itertools
import math
from collections import Counter, defaultdict
from collections.abc import Callable

import numpy as np
from numpy.typing import ArrayLike

from arena_uav.dynamics import fly
from arena_uav.rules import Observation
from arena_uav.scenario import Scenario

State = tuple[tuple[int, ...], tuple[int, ...], frozenset[int]]
"""The nodes, the fuel and the collected targets."""


def expected_return(scenario: Scenario, policy: Callable[[Observation], ArrayLike]) -> float:
    """The mean return of a solo mission, summed over every outcome.

    `policy` must be legal and depend on the observation alone. It is asked once in each state
    that it reaches, and those can double with every uncertain attempt.
    """
    chart, uavs, targets = scenario.chart, len(scenario.fuel), len(scenario.targets)
    nobody = np.zeros((0, uavs), np.int64)
    rivals = nobody, nobody, np.zeros(0, np.bool_)
    states: dict[State, float] = {((scenario.base,) * uavs, scenario.fuel, frozenset()): 1.0}
    total = 0.0
    for time in range(scenario.horizon):
        following: dict[State, float] = defaultdict(float)
        for (places, tanks, taken), weight in states.items():
            nodes, fuel = np.array(places, np.int64), np.array(tanks, np.int64)
            collected = np.array([target in taken for target in range(targets)], np.bool_)
            seen = Observation(0, time, nodes.copy(), fuel.copy(), collected.copy(), *rivals)
            action = np.array(policy(seen), np.int64)
            # With the best of luck, the hits are all the targets that may be won.
            hits, luck = np.zeros(targets, np.bool_), np.zeros(targets)
            reward, crashed = fly(chart, time, nodes, fuel, collected, action, luck, hits)
            crowd = Counter(nodes.tolist())
            chances = {j: 1 - (1 - chart.p[j]) ** crowd[chart.site[j]] for j in hits.nonzero()[0]}
            total += weight * (reward + sum(chart.reward[j] * q for j, q in chances.items()))
            if crashed:
                continue
            for outcome in itertools.product(
                *([(j, q), (None, 1 - q)] for j, q in chances.items())
            ):
                if chance := math.prod(q for _, q in outcome):
                    won = taken.union(int(j) for j, _ in outcome if j is not None)
                    following[tuple(nodes.tolist()), tuple(fuel.tolist()), won] += weight * chance
        states = following
    return float(total)
