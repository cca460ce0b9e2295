"""The practice task: decisions from solo missions, each paid what it gains over CBBA's advice.

A mission's return varies far more with its scenario and its luck than with one choice. So each
move is flown on to the end with `cbba-replan`, on the same luck as the advised move, and its reward
is the mean difference. Choosing the best is one step of policy improvement, as in Gerald Tesauro
and Gregory Galperin's rollouts.
"""

from functools import partial
from itertools import count
from typing import Any

import numpy as np
from numba import float64, int64

from arena import Arena, stream
from arena.arrays import Flags, Floats, Ints
from arena.kernels import kernel
from arena.sparring import SparringGame, table_task
from arena.task import Task
from arena_uav.adapter import ACTIONS, ADVICE, FEATURES, UavAdapter
from arena_uav.agents.cbba.auction import NETWORK, replan
from arena_uav.dynamics import CHART, FLAGS, INTS, fly
from arena_uav.random_scenarios import REWARDS
from arena_uav.rules import UavRules
from arena_uav.scenario_arrays import Chart

DECISIONS = 40_000
WORK = 100_000_000
"""Recording also stops once the auctions, times their UAVs and targets, come to this."""
ROLLOUTS = 8
LOOKAHEAD = 20
"""The most moves in a rollout."""
STRAYING = 0.2
"""The share of the recorded moves that are random, so that states off the plan are seen too."""


def advantage_task(arena: Arena[Any], rules: UavRules, seed: int) -> Task:
    """A reward is cut off at the largest that one target pays."""
    rewards = [target.reward for target in rules.fixed.targets] if rules.fixed else REWARDS
    largest = max(rewards, default=0.0)
    record = partial(_record, arena, rules, seed, largest)
    return table_task(record, FEATURES, ACTIONS, largest, seed)


def _record(arena: Arena[Any], rules: UavRules, seed: int, largest: float) -> tuple[Floats, Floats]:
    """The decisions in the first mission of one practice game after another."""
    rng, work = stream(seed, "rollouts"), 0
    features, rewards = [], []
    for number in count():
        game = SparringGame(arena, rules, (), seed, number)
        adapter = UavAdapter(game.seat)
        chart, uavs = adapter.chart, len(adapter.network)
        while not game.over and (seen := game.observation).episode == 0:
            rows = adapter.to_features(seen)
            luck = rng.random(
                (ROLLOUTS, min(chart.horizon - seen.time, LOOKAHEAD), len(chart.site))
            )
            state = chart, seen.time, seen.nodes, seen.fuel, seen.collected, adapter.network
            for uav, row in enumerate(rows):
                gains, auctions = advantages(*state, adapter.moves, uav, luck)
                features.append(row)
                rewards.append(gains)
                work += auctions * uavs * len(chart.site)
                if len(features) == DECISIONS or work >= WORK:
                    return np.array(features), np.minimum(rewards, largest)
            strays = rng.random(uavs) < STRAYING
            game.play(adapter.to_action(np.where(strays, rng.integers(ACTIONS, size=uavs), ADVICE)))
    raise AssertionError("the count of games has no end")


@kernel()
def _rollout(
    chart: Chart,
    now: int,
    nodes: Ints,
    fuel: Ints,
    collected: Flags,
    network: Flags,
    action: Ints,
    luck: Floats,
) -> float:
    """The return of `action` and then of CBBA's replanning, with a move for each row of `luck`."""
    nodes, fuel, collected = nodes.copy(), fuel.copy(), collected.copy()
    hits, total = np.zeros(len(collected), np.bool_), 0.0
    for ahead in range(len(luck)):
        if ahead:
            action = replan(chart, now + ahead, nodes, fuel, collected, network)
        total += fly(chart, now + ahead, nodes, fuel, collected, action, luck[ahead], hits)[0]
        for target in range(len(hits)):
            if hits[target]:
                collected[target] = True
                total += chart.reward[target]
    return total


@kernel((CHART, int64, INTS, INTS, FLAGS, NETWORK, int64[:, ::1], int64, float64[:, :, ::1]))
def advantages(
    chart: Chart,
    now: int,
    nodes: Ints,
    fuel: Ints,
    collected: Flags,
    network: Flags,
    moves: Ints,
    uav: int,
    luck: Floats,
) -> tuple[Floats, int]:
    """What each of a UAV's actions gains while the others follow the advice, and the auctions held.

    `luck` is by rollout, move and target.
    """
    returns, auctions = np.zeros(ACTIONS), 0
    action = moves[:, ADVICE].copy()
    if (moves[uav] == action[uav]).all():
        return returns, auctions
    for choice in range(ACTIONS):
        action[uav] = moves[uav, choice]
        first = (moves[uav] == action[uav]).argmax()
        if first < choice:  # An earlier action stands for the same move.
            returns[choice] = returns[first]
            continue
        for rollout in range(len(luck)):
            draws = luck[rollout]
            returns[choice] += _rollout(chart, now, nodes, fuel, collected, network, action, draws)
            auctions += len(draws) - 1
    return (returns - returns[ADVICE]) / len(luck), auctions
