"""Random scenarios."""

import numpy as np

from arena_uav.rules import HORIZON
from arena_uav.scenario import Scenario, Target
from arena_uav.scenario_arrays import adjacency, distances

REWARDS = (50.0, 100.0, 100.0, 150.0, 200.0, 300.0)
CHANCES = (0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 1.0)
SPAN = 4
"""How far apart the numbers of two joined nodes may be."""
LEAST_PROMISE = 200


def random_scenario(
    rng: np.random.Generator,
    uavs: int | None = None,
    nodes: int | None = None,
    horizon: int = HORIZON,
) -> Scenario:
    """A connected scenario that is worth flying. By default 2 or 3 UAVs and 6 to 10 nodes."""
    uavs = uavs or int(rng.integers(2, 4))
    nodes = nodes or int(rng.integers(6, 11))
    while True:
        scenario = _draw(rng, uavs, nodes, horizon)
        if _promise(scenario) >= LEAST_PROMISE:
            return scenario


def _draw(rng: np.random.Generator, uavs: int, nodes: int, horizon: int) -> Scenario:
    later = range(2, nodes + 1)
    edges = {(int(rng.integers(max(1, b - SPAN), b)), b) for b in later}
    spare = [(a, b) for b in later for a in range(max(1, b - SPAN), b) if (a, b) not in edges]
    edges.update(spare[index] for index in rng.permutation(len(spare))[: max(2, nodes // 3)])
    from_base = distances(adjacency(nodes, edges))[1]
    targets = []
    for node in rng.permutation(later)[: round(0.7 * len(later))].tolist():
        first = min(int(from_base[node] + rng.integers(3)), horizon)
        last = min(first + int(rng.integers(3)), horizon)
        reward, p = REWARDS[rng.integers(len(REWARDS))], CHANCES[rng.integers(len(CHANCES))]
        targets.append(Target(node, reward, p, (first, last) if rng.random() < 0.6 else None))
    fuel = tuple(rng.integers(horizon // 2, horizon + 1, uavs).tolist())
    return Scenario(
        nodes=nodes, edges=tuple(edges), fuel=fuel, horizon=horizon, targets=tuple(targets)
    )


def _promise(scenario: Scenario) -> float:
    """The sum of p R over the targets that some UAV could visit and return from."""
    chart = scenario.chart
    away = chart.distance[chart.base, chart.site]
    arrival = np.maximum(away, chart.opens)
    in_time = arrival <= np.minimum(chart.closes, chart.horizon - away)
    return float((chart.p * chart.reward)[in_time & (2 * away <= chart.fuel.max())].sum())
