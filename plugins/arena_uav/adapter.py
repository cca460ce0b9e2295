"""How a learner sees a mission: a row for each UAV, with CBBA's advice and iCCA's override."""

import numpy as np
from numba import int64

from arena import Seat
from arena.adapter import Adapter
from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_uav.agents.cbba.auction import NETWORK, allocate, follow
from arena_uav.dynamics import CHART, FLAGS, INTS, burn, can_return
from arena_uav.rules import Observation
from arena_uav.scenario_arrays import Chart

TARGETS = 3
"""How many of its best targets a UAV chooses among."""
ADVICE, HOME, LOITER, FIRST_TARGET = range(4)
ACTIONS = FIRST_TARGET + TARGETS
FEATURES = 3 + 2 * TARGETS


@kernel()
def _gain(
    chart: Chart, now: int, node: int, fuel: int, paths: Ints, uav: int, target: int
) -> tuple[float, int]:
    """What a UAV expects from attempting a target next, and when. The time is 0 if it cannot.

    That is the reward if the teammates who plan to attempt it fail, less the UAV's own planned
    targets that it would then be too late for.
    """
    site, home = chart.site[target], chart.distance[chart.base]
    arrival = max(now + max(1, chart.distance[node, site]), chart.opens[target])
    flight = home[site] if node == chart.base else arrival - now
    in_time = arrival <= min(chart.closes[target], chart.horizon - home[site])
    if not in_time or flight + home[site] > fuel:
        return 0.0, 0
    gain, lost = chart.p[target] * chart.reward[target], 0.0
    for time in range(now + 1, chart.horizon + 1):
        for other in range(len(paths)):
            if other != uav and paths[other, time] == site:
                gain *= 1 - chart.p[target]
        planned = paths[uav, time]
        if planned and planned != site and arrival + chart.distance[site, planned] > time:
            lost += chart.p[chart.target_at[planned]] * chart.reward[chart.target_at[planned]]
    return gain - lost, arrival


@kernel((CHART, int64, INTS, INTS, FLAGS, NETWORK))
def options(
    chart: Chart, now: int, nodes: Ints, fuel: Ints, collected: Flags, network: Flags
) -> tuple[Floats, Ints]:
    """Each UAV's features, and the move that each action stands for.

    The features are the slack in fuel and in time, and the worth of the advised path. Then, for
    each of the best targets, come its gain and that gain again if the advice goes another way.
    """
    paths = allocate(chart, now, nodes, fuel, collected, network).paths
    advice = follow(chart, now, nodes, paths)
    features, moves = np.zeros((len(nodes), FEATURES)), np.empty((len(nodes), ACTIONS), np.int64)
    worth = chart.p * chart.reward
    unit = max(worth.max(), 1.0) if len(worth) else 1.0
    gains, arrivals = np.empty(len(collected)), np.empty(len(collected), np.int64)
    for uav, node in enumerate(nodes):
        away = chart.distance[node, chart.base]
        features[uav, 0] = min(2 * (fuel[uav] - away) / chart.horizon - 1, 1.0)
        features[uav, 1] = 2 * (chart.horizon - now - away) / chart.horizon - 1
        for planned in paths[uav]:
            if planned:
                features[uav, 2] = min(features[uav, 2] + worth[chart.target_at[planned]] / unit, 1)

        moves[uav, :] = advice[uav]
        moves[uav, HOME], moves[uav, LOITER] = chart.towards[node, chart.base], node
        for target in range(len(collected)):
            gains[target], arrivals[target] = _gain(chart, now, node, fuel[uav], paths, uav, target)
            if collected[target] or not arrivals[target]:
                gains[target] = -np.inf
        for rank in range(min(TARGETS, len(gains))):
            best = gains.argmax()
            if gains[best] == -np.inf:
                break
            site = chart.site[best]
            early = node == chart.base and arrivals[best] - now > chart.distance[node, site]
            move = moves[uav, FIRST_TARGET + rank] = node if early else chart.towards[node, site]
            features[uav, 3 + 2 * rank] = max(gains[best] / unit, -1.0)
            if move != advice[uav]:
                features[uav, 4 + 2 * rank] = features[uav, 3 + 2 * rank]
            gains[best] = -np.inf

        for action, move in enumerate(moves[uav]):
            if not can_return(chart, now + 1, move, fuel[uav] - burn(chart.base, node, move)):
                moves[uav, action] = advice[uav]
    return features, moves


class UavAdapter(Adapter):
    """A UAV follows the advice, goes home, loiters, or heads for one of its best targets.

    The advice replaces a move that would make a crash certain, and one for a missing target.
    """

    features = FEATURES
    actions = ACTIONS

    def __init__(self, seat: Seat) -> None:
        self.chart = seat.setup.chart
        self.network = np.ones((len(self.chart.fuel),) * 2, np.bool_)

    def to_features(self, observation: Observation) -> Floats:
        state = observation.time, observation.nodes, observation.fuel, observation.collected
        features, self.moves = options(self.chart, *state, self.network)
        return features

    def to_action(self, indices: Ints) -> Ints:
        return self.moves[np.arange(len(indices)), indices]
