"""What CBBA tells iCCA: its opening plan, and a new one wherever the team has left that."""

from typing import NamedTuple

import numba
import numpy as np
from numba import float64

from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena_uav.agents.actor_critic.tables import TABLE, Table, locate, touch
from arena_uav.agents.cbba.auction import follow, opening_paths, replan
from arena_uav.dynamics import CHART, fly
from arena_uav.scenario import PAPER
from arena_uav.scenario_arrays import Chart


class Planner(NamedTuple):
    """The opening plan as a row for each time from 0 to the horizon, and the UAVs' network."""

    network: Flags
    nodes: Ints
    fuel: Ints
    collected: Flags
    """The targets that the plan has won by then, if every attempt succeeds."""


def make_planner(chart: Chart, network: Flags) -> Planner:
    """Hold the opening auction, and fly its plan with the best of luck."""
    paths, times = opening_paths(chart, network), chart.horizon + 1
    nodes, fuel = np.full((times, len(chart.fuel)), chart.base), np.tile(chart.fuel, (times, 1))
    collected = np.zeros((times, len(chart.site)), np.bool_)
    hits, luck = np.zeros(len(chart.site), np.bool_), np.zeros(len(chart.site))
    for time in range(chart.horizon):
        action = follow(chart, time, nodes[time], paths)
        nodes[time + 1], fuel[time + 1] = nodes[time], fuel[time]
        fly(chart, time, nodes[time + 1], fuel[time + 1], collected[time], action, luck, hits)
        collected[time + 1] = collected[time] | hits
    return Planner(network, nodes, fuel, collected)


def plan_value(chart: Chart, planner: Planner) -> float:
    """The exact expected return of the opening plan."""
    times = np.arange(1, chart.horizon + 1)[:, None]
    crowds = (planner.nodes[1:, :, None] == chart.site).sum(axis=1)
    attempts = (crowds * ((chart.opens <= times) & (times <= chart.closes))).sum(axis=0)
    chances: Floats = 1 - (1 - chart.p) ** attempts
    return float(chances @ chart.reward - (planner.fuel[0] - planner.fuel[-1]).sum())


PLANNER = numba.typeof(make_planner(PAPER.chart, np.ones((2, 2), np.bool_)))


@kernel((CHART, TABLE, PLANNER, float64))
def advise(chart: Chart, table: Table, planner: Planner, preference: float) -> None:
    """Prefer CBBA's action along its opening plan, in the states where every attempt succeeded.

    The paper does not say which states it advises. An advised state is never explored, so
    advising all of them would leave nothing to learn.
    """
    for time in range(chart.horizon):
        slot = locate(table, time, planner.nodes[time], planner.fuel[time], planner.collected[time])
        table.preferences[touch(table, slot, planner.nodes[time + 1])] = preference


@kernel()
def planned_action(
    chart: Chart, planner: Planner, time: int, nodes: Ints, fuel: Ints, collected: Flags
) -> Ints:
    """The opening plan's next move while the team is on its route, and otherwise a new plan's."""
    for uav in range(len(nodes)):
        if nodes[uav] != planner.nodes[time, uav] or fuel[uav] != planner.fuel[time, uav]:
            return replan(chart, time, nodes, fuel, collected, planner.network)
    move: Ints = planner.nodes[time + 1]
    return move
