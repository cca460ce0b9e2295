"""One step of a mission. The game and the learners' training both run on these kernels."""

import numba
import numpy as np
from numba import boolean, float64, int64

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_uav.scenario import PAPER
from arena_uav.scenario_arrays import Chart

CHART = numba.typeof(PAPER.chart)
RNG = numba.typeof(np.random.default_rng(0))
INTS, FLOATS, FLAGS = int64[::1], float64[::1], boolean[::1]


@kernel()
def burn(base: int, node: int, move: int) -> int:
    """The fuel that a move takes. Only resting at the base is free."""
    return 0 if node == base and move == base else 1


@kernel()
def can_return(chart: Chart, time: int, node: int, fuel: int) -> bool:
    """Whether a UAV has the fuel and the time to land."""
    return bool(chart.distance[node, chart.base] <= min(fuel, chart.horizon - time))


@kernel((CHART, int64, INTS, INTS, FLAGS, INTS, FLOATS, FLAGS))
def fly(
    chart: Chart,
    time: int,
    nodes: Ints,
    fuel: Ints,
    collected: Flags,
    action: Ints,
    luck: Floats,
    hits: Flags,
) -> tuple[float, bool]:
    """Move one team from `time` to the next, and mark in `hits` the targets that it wins.

    `luck` holds a uniform number per target. Returns the reward without the targets' part, which
    teams may have to share, and whether the team crashed.
    """
    reward, crashed = 0.0, False
    for uav in range(len(nodes)):
        burnt = burn(chart.base, nodes[uav], action[uav])
        nodes[uav] = action[uav]
        fuel[uav] -= burnt
        reward -= burnt
        if nodes[uav] != chart.base and (fuel[uav] == 0 or time + 1 == chart.horizon):
            crashed = True
    for target in range(len(hits)):
        miss = 1.0
        if not collected[target] and chart.opens[target] <= time + 1 <= chart.closes[target]:
            for node in nodes:
                if node == chart.site[target]:
                    miss *= 1 - chart.p[target]
        hits[target] = luck[target] < 1 - miss
    return reward + crashed * chart.crash_penalty, crashed
