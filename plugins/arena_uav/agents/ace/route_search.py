"""The search behind `ace`: joint routes with the highest expected worth.

A route is a UAV's node at every time, and always lands. `worth[time, target]` is what a success
then would bring. With the other routes fixed, each further attempt by one UAV is worth 1 - p times
its last, so its best route is a longest path through (time, node, fuel) with a short memory.
"""

from typing import NamedTuple

import numpy as np
from numba import float64, int64

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_uav.dynamics import CHART, INTS, RNG, burn, can_return
from arena_uav.scenario_arrays import Chart

ROUTES, BY_TIME = int64[:, ::1], float64[:, ::1]
LANES = 6
"""Partial routes compete only with those that have about as much fuel, in so many classes."""
WIDTH = 2
"""How many survive for each time, node and class."""
NOISE = 0.5
"""How far a shaken search may misjudge a target, as a share of its worth."""


class Beam(NamedTuple):
    """Partial routes, by the parity of their time and their cell: (node, lane, rank)."""

    value: Floats
    fuel: Ints
    left: Floats
    """Also by target: the chance that all of this route's attempts failed."""
    parent: Ints
    """By time and cell."""


@kernel()
def _appraise(
    chart: Chart, now: int, routes: Ints, worth: Floats, gains: Floats, miss: Floats
) -> float:
    """The routes' expected worth less fuel. Fills `gains` with what one more attempt would add.

    A route that is 0 at `now` is left out.
    """
    total = 0.0
    miss.fill(1.0)
    for uav in range(len(routes)):
        if routes[uav, now]:
            for time in range(now + 1, chart.horizon + 1):
                total -= burn(chart.base, routes[uav, time - 1], routes[uav, time])
                target = chart.target_at[routes[uav, time]]
                if target >= 0 and worth[time, target]:
                    miss[time, target] *= 1 - chart.p[target]
    for target in range(len(chart.site)):
        later = 0.0
        for time in range(chart.horizon, now, -1):
            gains[time, target] = max(0.0, worth[time, target] - later) * chart.p[target]
            later += (1 - miss[time, target]) * (worth[time, target] - later)
        total += later
        there = 1.0
        for time in range(now + 1, chart.horizon + 1):
            there *= miss[time, target]
            gains[time, target] *= there
    return total


@kernel()
def _best_route(
    chart: Chart, now: int, node: int, fuel: int, gains: Floats, beam: Beam, route: Ints
) -> int:
    """Fill in one UAV's `route` by beam search. Returns the work done."""
    route[now] = node
    if not can_return(chart, now, node, fuel):  # A rival's UAV may be doomed.
        for time in range(now + 1, chart.horizon + 1):
            route[time] = chart.towards[route[time - 1], chart.base]
        return 0
    values, tanks, left, parent = beam
    base, horizon, home = chart.base, chart.horizon, chart.distance[chart.base]
    moves, degree, target_at = chart.moves, chart.degree, chart.target_at
    fuel = min(fuel, horizon - now)
    slack = horizon - now - fuel
    lanes = min(slack + 1, LANES)
    stride, targets = lanes * WIDTH, gains.shape[1]
    cells, work = len(home) * stride, 0
    for cell in range(cells):
        values[now & 1, cell] = -np.inf
    values[now & 1, node * stride], tanks[now & 1, node * stride] = 0.0, fuel
    left[now & 1, node * stride].fill(1.0)
    for time in range(now + 1, horizon + 1):
        old, new = ~time & 1, time & 1
        for cell in range(cells):
            values[new, cell] = -np.inf
        for cell in range(cells):
            if values[old, cell] == -np.inf:
                continue
            at = cell // stride
            work += degree[at] + targets // 8
            for pick in range(degree[at]):
                move = moves[at, pick]
                burnt = burn(base, at, move)
                tank = min(tanks[old, cell] - burnt, horizon - time)
                if home[move] > tank:
                    continue
                value = values[old, cell] - burnt
                target = target_at[move]
                if target >= 0:
                    value += gains[time, target] * left[old, cell, target]
                rested = tank - fuel + time - now
                first = move * stride + (rested * (lanes - 1) // slack * WIDTH if rested else 0)
                worst = first
                for rival in range(first, first + WIDTH):
                    # An equal value is nearly always the same attempts in another order.
                    if abs(values[new, rival] - value) < 1e-9:
                        value = -np.inf
                    if values[new, rival] < values[new, worst]:
                        worst = rival
                if value > values[new, worst]:
                    values[new, worst], tanks[new, worst], parent[time, worst] = value, tank, cell
        for cell in range(cells):
            if values[new, cell] != -np.inf:
                before = parent[time, cell]
                for target in range(targets):
                    left[new, cell, target] = left[old, before, target]
                target = target_at[cell // stride]
                if target >= 0 and gains[time, target]:
                    left[new, cell, target] *= 1 - chart.p[target]
        work += cells // 8
    best = base * stride
    for cell in range(best, best + stride):
        if values[horizon & 1, cell] > values[horizon & 1, best]:
            best = cell
    for time in range(horizon, now, -1):
        route[time], best = best // stride, parent[time, best]
    return work


@kernel((CHART, int64, INTS, INTS, BY_TIME, ROUTES, int64, int64, RNG))
def improve(
    chart: Chart,
    now: int,
    nodes: Ints,
    fuel: Ints,
    worth: Floats,
    routes: Ints,
    shakes: int,
    most_work: int,
    rng: np.random.Generator,
) -> Ints:
    """Better routes than `routes`. Any that its UAV cannot fly from this state is replaced.

    Each UAV answers the others once. Then, up to `shakes` times, two or three give up their routes
    and choose again, the first with a distorted view, and the result is kept if it is no worse.
    """
    uavs, targets = len(nodes), len(chart.site)
    cells = len(chart.degree) * LANES * WIDTH
    beam = Beam(
        np.empty((2, cells)),
        np.empty((2, cells), np.int64),
        np.empty((2, cells, targets)),
        np.empty((chart.horizon + 1, cells), np.int64),
    )
    gains, miss = np.empty_like(worth), np.empty_like(worth)
    order, routes = np.arange(uavs), routes.copy()
    for uav in range(uavs):
        needed = 0
        for time in range(now, chart.horizon):
            needed += burn(chart.base, routes[uav, time], routes[uav, time + 1])
        if routes[uav, now] != nodes[uav] or needed > fuel[uav]:
            routes[uav, now] = 0
    value, work = _appraise(chart, now, routes, worth, gains, miss), 0
    for turn in range(uavs + shakes):
        order[0] = (turn + now) % uavs  # So that all have their turn where work is short.
        missing = not routes[order[0], now]
        if work > most_work and not missing:
            continue
        trial = routes.copy()
        size, choosers = 1, 1
        if turn >= uavs:
            size = min(uavs, 2 + int(2 * rng.random()))
            choosers = size + 1
            for place in range(uavs):
                swap = int(rng.random() * (place + 1))
                order[place] = order[swap]
                order[swap] = place
        for place in range(size):
            trial[order[place], now] = 0
        for place in range(choosers):
            uav = order[place % size]
            trial[uav, now] = 0
            _appraise(chart, now, trial, worth, gains, miss)
            if place == 0 and turn >= uavs:
                for target in range(targets):
                    factor = 1 + NOISE * (2 * rng.random() - 1)
                    for time in range(now + 1, chart.horizon + 1):
                        gains[time, target] *= factor
            work += _best_route(chart, now, nodes[uav], fuel[uav], gains, beam, trial[uav])
        outcome = _appraise(chart, now, trial, worth, gains, miss)
        if missing or outcome >= value:
            routes, value = trial, outcome
    return routes


@kernel((CHART, int64, ROUTES))
def survival(chart: Chart, now: int, routes: Ints) -> Floats:
    """By time and target, the chance that a team on `routes` has not yet won it."""
    there = np.ones((chart.horizon + 1, len(chart.site)))
    for time in range(now + 1, chart.horizon + 1):
        for target in range(len(chart.site)):
            there[time, target] = there[time - 1, target]
        for uav in range(len(routes)):
            target = chart.target_at[routes[uav, time]]
            if target >= 0 and chart.opens[target] <= time <= chart.closes[target]:
                there[time, target] *= 1 - chart.p[target]
    return there
