"""The optimum of a solo mission, by backward dynamic programming.

The values of one time are an array with an axis per UAV, over the (node, fuel) pairs that it can
have then, and a last axis over the sets of collected targets. UAVs move independently, so the
maximum over joint actions is taken one axis at a time: the work grows with the sum of their moves,
not the product. Two things keep the arrays small. Fuel beyond the time left is cut off, and a
target has a bit in the set only while its window is open.
"""

import math
from dataclasses import dataclass
from functools import lru_cache, reduce

import numpy as np

from arena import InputError
from arena.arrays import Floats
from arena_uav.rules import Observation
from arena_uav.scenario import Scenario

MOST_BYTES = 2**30
MOST_WORK = 4e9
"""In operations on one value. It keeps a solution well within the time to start."""
WORK_OF_A_MOVE = 5000
"""What listing a move and calling numpy for it costs, in the same unit."""

Place = tuple[int, int]
"""A UAV's node and its useful fuel."""
Move = tuple[int, int]
"""The fuel that it burns, and the number of the place that it leads to."""


class TooLargeError(InputError):
    """A scenario is beyond exact solution."""


@dataclass(frozen=True)
class Layer:
    """One step of a mission."""

    origins: list[dict[Place, list[Move]]]
    """By UAV, its moves from each place before the step."""
    arrivals: list[list[Place]]
    """By UAV, its places after the step."""
    open: list[int]
    """The targets that can be collected in the step. The first is the set's highest bit."""


class Solution:
    """An optimal policy and its `value`. Raises `TooLargeError` before it takes the memory."""

    def __init__(self, scenario: Scenario, keep_policy: bool = True) -> None:
        self.horizon = scenario.horizon
        self.layers = _layers(scenario)
        self.prospects: dict[int, Floats] = {}
        """By time, the value of each arrival before the step's attempts are made."""
        values = np.zeros([*map(len, self.layers[-1].arrivals), 1])
        later: list[int] = []
        for time, layer in reversed(list(enumerate(self.layers))):
            values = values.take(_carried_sets(layer.open, later), axis=-1)
            _crash_and_collect(scenario, layer, values)
            if keep_policy:
                self.prospects[time] = values
            for uav, origins in enumerate(layer.origins):
                values = _best_moves(values, uav, origins)
            later = layer.open
        self.value = float(values.flat[0])

    def action(self, observation: Observation) -> list[int]:
        """The best joint action; among equals, the one with the lowest nodes."""
        layer = self.layers[observation.time]
        fuel = np.minimum(observation.fuel, self.horizon - observation.time)
        places = zip(observation.nodes.tolist(), fuel.tolist(), strict=True)
        moves = [origins[place] for origins, place in zip(layer.origins, places, strict=True)]
        collected = sum(
            1 << bit for bit, target in enumerate(layer.open[::-1]) if observation.collected[target]
        )
        burnt, arrivals = zip(*(zip(*own, strict=True) for own in moves), strict=True)
        values = self.prospects[observation.time][(*np.ix_(*arrivals), collected)]
        values -= reduce(np.add.outer, burnt)
        best = np.unravel_index(values.argmax(), values.shape)
        return [layer.arrivals[uav][arrivals[uav][pick]][0] for uav, pick in enumerate(best)]


@lru_cache(maxsize=256)
def optimum(scenario: Scenario) -> float | None:
    """The best expected return of a solo mission, or None if the scenario is too large."""
    try:
        return Solution(scenario, keep_policy=False).value
    except TooLargeError:
        return None


def _layers(scenario: Scenario) -> list[Layer]:
    """List every step's places and moves, and give up as soon as they are too many."""
    chart = scenario.chart
    places = [[(scenario.base, min(fuel, scenario.horizon))] for fuel in scenario.fuel]
    layers, sizes, work = [], [], 0.0
    for time in range(1, scenario.horizon + 1):
        origins, arrivals = zip(*(_spread(scenario, time, own) for own in places), strict=True)
        places = list(arrivals)
        (open_now,) = ((chart.opens <= time) & (time <= chart.closes)).nonzero()
        layers.append(Layer(list(origins), places, open_now.tolist()))
        widths = [max(len(own), len(after)) for own, after in zip(origins, places, strict=True)]
        sizes.append(math.prod(widths) << len(open_now))
        for own, width in zip(origins, widths, strict=True):
            work += sum(map(len, own.values())) * (sizes[-1] // width + WORK_OF_A_MOVE)
        work += sizes[-1] * len(open_now)
        # The policy keeps every layer, and a step needs room for two more of its own.
        too_big = 8 * (sum(sizes) + 2 * max(sizes)) > MOST_BYTES
        if too_big or work > MOST_WORK:
            need = f"{MOST_BYTES >> 30} GiB" if too_big else f"{MOST_WORK:,.0f} operations"
            raise TooLargeError(
                f"the scenario is too large to solve exactly: {len(scenario.fuel)} UAVs, "
                f"{scenario.nodes} nodes, {len(scenario.targets)} targets and horizon "
                f"{scenario.horizon} need more than {need}; ace plays at any size"
            )
    return layers


def _spread(
    scenario: Scenario, time: int, places: list[Place]
) -> tuple[dict[Place, list[Move]], list[Place]]:
    """One UAV's moves from `places`, and where they leave it at `time`. A wreck has no moves."""
    base, left = scenario.base, scenario.horizon - time
    arrivals: dict[Place, int] = {}
    origins: dict[Place, list[Move]] = {place: [] for place in places}
    for (node, fuel), moves in origins.items():
        for move in scenario.moves(node, fuel) if fuel or node == base else ():
            burnt = 0 if node == move == base else 1
            arrival = (move, min(fuel - burnt, left))
            moves.append((burnt, arrivals.setdefault(arrival, len(arrivals))))
    return origins, list(arrivals)


def _carried_sets(now: list[int], later: list[int]) -> list[int]:
    """For each set of the targets open `now`, the same set among those open a step later."""
    sets = [0]
    for target in reversed(now):
        bit = 1 << later[::-1].index(target) if target in later else 0
        sets += [others | bit for others in sets]
    return sets


def _crash_and_collect(scenario: Scenario, layer: Layer, values: Floats) -> None:
    """Turn the values after a step into their expectation before its attempts, in place."""
    nodes = []
    for uav, arrivals in enumerate(layer.arrivals):
        node, fuel = np.array(arrivals).T
        values.swapaxes(0, uav)[(node != scenario.base) & (fuel == 0)] = scenario.crash_penalty
        nodes.append(node)
    for rank, index in enumerate(layer.open):
        target = scenario.targets[index]
        miss = [np.where(node == target.node, 1 - target.p, 1.0) for node in nodes]
        chance = 1 - reduce(np.multiply.outer, miss).ravel()
        (there,) = chance.nonzero()
        by_bit = values.reshape(len(chance), 1 << rank, 2, -1)
        gain = by_bit[there, :, 1]
        without = by_bit[there, :, 0]
        gain += target.reward
        gain -= without
        gain *= chance[there, None, None]
        gain += without
        by_bit[there, :, 0] = gain


def _best_moves(values: Floats, uav: int, origins: dict[Place, list[Move]]) -> Floats:
    """Carry one UAV's axis back a step, by its best move from each place."""
    shape = (*values.shape[:uav], len(origins), *values.shape[uav + 1 :])
    after = values.reshape(math.prod(shape[:uav]), values.shape[uav], -1)
    before = np.full((after.shape[0], len(origins), after.shape[2]), -np.inf)
    for place, moves in enumerate(origins.values()):
        best = before[:, place]
        for burnt, arrival in moves:
            if burnt:
                np.maximum(best, after[:, arrival], out=best)
        best -= 1
        for burnt, arrival in moves:
            if not burnt:
                np.maximum(best, after[:, arrival], out=best)
    return before.reshape(shape)
