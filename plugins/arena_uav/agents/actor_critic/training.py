"""The paper's actor-critic, and the three things that iCCA adds to it."""

from typing import NamedTuple

import numba
import numpy as np
from numba import int64

from arena.arrays import Flags, Ints
from arena.kernels import kernel
from arena_uav.agents.actor_critic.advice import PLANNER, Planner, planned_action
from arena_uav.agents.actor_critic.tables import (
    NONE,
    TABLE,
    Table,
    locate,
    sample,
    touch,
)
from arena_uav.agents.cbba.auction import replan
from arena_uav.dynamics import CHART, FLAGS, INTS, RNG, burn, can_return, fly
from arena_uav.scenario_arrays import Chart


class Settings(NamedTuple):
    """How to act and learn. With `alpha0` 0 nothing is learnt, and `temperature` 0 is greedy."""

    alpha0: float
    n0: float
    temperature: float
    override: bool
    virtual_reward: float
    defer: bool = False
    """Whether the planner acts in the states that the actor has never met."""


SETTINGS = numba.typeof(Settings(0.0, 0.0, 0.0, False, 0.0))


@kernel((CHART, TABLE, SETTINGS, PLANNER, int64, INTS, INTS, FLAGS, RNG, INTS))
def decide(
    chart: Chart,
    table: Table,
    settings: Settings,
    planner: Planner,
    time: int,
    nodes: Ints,
    fuel: Ints,
    collected: Flags,
    rng: np.random.Generator,
    action: Ints,
) -> tuple[int, bool]:
    """Fill in the actor's `action`, or CBBA's if the actor's makes a crash inevitable.

    Returns the state's slot, and whether the actor was overridden.
    """
    slot = locate(table, time, nodes, fuel, collected)
    if settings.defer and table.heads[slot] == NONE:
        for uav, move in enumerate(planned_action(chart, planner, time, nodes, fuel, collected)):
            action[uav] = move
        return slot, False
    sample(chart, table, slot, nodes, fuel, settings.temperature, rng, action)
    safe = True
    for uav, move in enumerate(action):
        safe &= can_return(chart, time + 1, move, fuel[uav] - burn(chart.base, nodes[uav], move))
    if safe or not settings.override:
        return slot, False
    if settings.alpha0:
        # The paper gives neither the size of the virtual reward nor how it is applied.
        table.preferences[touch(table, slot, action)] += settings.virtual_reward
    for uav, move in enumerate(replan(chart, time, nodes, fuel, collected, planner.network)):
        action[uav] = move
    return slot, True


@kernel()
def _learn(table: Table, entry: int, alpha: float, target: float) -> None:
    """Sarsa for the critic, then P(s, a) ← P(s, a) + α Q(s, a) for the actor."""
    table.values[entry] += alpha * (target - table.values[entry])
    table.preferences[entry] += alpha * table.values[entry]


@kernel((CHART, TABLE, SETTINGS, PLANNER, int64, int64, RNG))
def rehearse(
    chart: Chart,
    table: Table,
    settings: Settings,
    planner: Planner,
    steps: int,
    flown: int,
    rng: np.random.Generator,
) -> tuple[int, int, int, float]:
    """Fly so many steps of simulated missions, after `flown` earlier missions.

    Returns the missions finished, the crashes, the overrides, and the finished missions' total
    return. The last mission may be cut short.
    """
    missions = crashes = overrides = 0
    total = 0.0
    action, luck = np.zeros(len(chart.fuel), np.int64), np.zeros(len(chart.site))
    hits = np.zeros(len(chart.site), np.bool_)
    while steps:
        alpha = settings.alpha0 * (settings.n0 + 1) / (settings.n0 + (flown + missions + 1) ** 1.1)
        nodes, fuel = np.full(len(chart.fuel), chart.base), chart.fuel.copy()
        collected = np.zeros(len(chart.site), np.bool_)
        entry, reward, earned = NONE, 0.0, 0.0
        for time in range(min(chart.horizon, steps)):
            slot, overridden = decide(
                chart, table, settings, planner, time, nodes, fuel, collected, rng, action
            )
            overrides += overridden
            if alpha:
                previous, entry = entry, touch(table, slot, action)
                if previous != NONE:
                    _learn(table, previous, alpha, reward + table.values[entry])
            for node in action:
                if chart.target_at[node] >= 0:
                    luck[chart.target_at[node]] = rng.random()
            reward, crashed = fly(chart, time, nodes, fuel, collected, action, luck, hits)
            for target in range(len(hits)):
                collected[target] |= hits[target]
                reward += hits[target] * chart.reward[target]
            earned += reward
            steps -= 1
            if crashed or time + 1 == chart.horizon:
                if alpha:
                    _learn(table, entry, alpha, reward)
                missions, crashes, total = missions + 1, crashes + crashed, total + earned
                break
    return missions, crashes, overrides, total
