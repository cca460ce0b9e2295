"""The practice task: decisions that were recorded in practice games against the sparring pool.

One seller's weight or one buyer's service moves the balance far less than luck does. So each half
of an action is paid by a measure of its own, and the reward is minus the sum of two regrets:

- A weight is judged by the seller's next opinions in that era, with the logarithmic score of the
  noise that the weight stands for.
- A service is judged by playing the same game once with each. It earns the profit from that buyer
  in that era, and an equal share of the rest of the balance.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from arena import Arena, stream
from arena.arrays import Floats
from arena.sparring import SparringGame, sparring_pool, table_task
from arena.task import Task
from arena_appraisal.adapter import FEATURES, NOISES, SERVICES, AppraisalAdapter
from arena_appraisal.observations import AskReputations, ChooseEfforts
from arena_appraisal.rules import PublicRules

GAMES = 15
DECISIONS = 4000
"""The most that are kept from one game."""
HINDSIGHT = 0.9
"""How much less an opinion counts towards a weight's score for each step that it lies ahead."""
USELESS = 1.6
"""From this noise on, a seller deserves no weight."""
WORST_REGRET = 10.0

_LEVELS = np.minimum(NOISES, USELESS)


@dataclass
class Recording:
    """What one seat saw of a game. The arrays go by step, and then by the adapter's rows."""

    features: Floats
    counts: Floats
    """The opinions that were bought."""
    squares: Floats
    """The sum of their squared errors."""
    earnings: Floats
    """For each row alone: the money per step that its service earned."""


def market_task(arena: Arena[Any], rules: PublicRules, seed: int) -> Task:
    """The task under these public rules."""
    sparring_pool(arena)  # The opponents are imported now, before a host confines the learner.
    record = partial(_record, arena, rules, seed)
    return table_task(record, FEATURES, AppraisalAdapter.actions, 0.0, seed)


def _record(arena: Arena[Any], rules: PublicRules, seed: int) -> tuple[Floats, Floats]:
    pool, rng = sparring_pool(arena), stream(seed, "decisions")
    features, rewards = [], []
    for number in range(GAMES):
        games = [
            _play(SparringGame(arena, rules, pool, seed, number), service)
            for service in range(len(SERVICES))
        ]
        earnings = np.column_stack([game.earnings for game in games])
        service_regrets = earnings.max(axis=1, keepdims=True) - earnings
        shown = games[number % len(games)]
        variances = hindsight(shown.counts, shown.squares)
        steps, rows = rng.permutation(np.argwhere(np.isfinite(variances)))[:DECISIONS].T
        regrets = weight_regrets(variances[steps, rows])[:, :, None] + service_regrets[
            rows, None, :
        ] / max(rules.opinion_price, 1e-9)
        features.append(shown.features[steps, rows])
        rewards.append(-regrets.reshape(len(rows), AppraisalAdapter.actions))
    return np.concatenate(features), np.concatenate(rewards)


def _play(game: SparringGame, service: int) -> Recording:
    """Play with one service for all, and with the weight that each estimated noise suggests."""
    adapter = AppraisalAdapter(game.seat)
    trader, features, evidence = adapter.trader, [], []
    sold = np.zeros_like(trader.counts)
    while not game.over:
        seen = game.observation
        if isinstance(seen, ChooseEfforts):
            np.add.at(sold, (seen.requests.buyers, seen.requests.eras), 1.0)
        if isinstance(seen, AskReputations) and seen.step:
            opinions, tables = seen.results.opinions, np.zeros((2, *sold.shape))
            cells = opinions.sellers, opinions.eras
            np.add.at(tables[0], cells, 1.0)
            np.add.at(tables[1], cells, trader.relative(opinions.errors) ** 2)
            evidence.append(tables[:, trader.others].reshape(2, -1))
        if len(rows := adapter.to_features(seen)):
            features.append(rows)
        weights = weight_regrets((np.exp(1.5 * rows[:, 0]) / 2) ** 2).argmin(axis=1)
        weights[rows[:, 5] < 1] = 0  # This seller is still on trial.
        game.play(adapter.to_action(weights * len(SERVICES) + service))
    profits = sold[trader.others].ravel() * trader.rules.opinion_price * (1 - SERVICES[service])
    earnings = (profits + (game.score - profits.sum()) / len(profits)) / len(features)
    counts, squares = np.swapaxes(evidence, 0, 1)
    return Recording(np.array(features), counts, squares, earnings)


def hindsight(counts: Floats, squares: Floats) -> Floats:
    """By step and row, the mean squared error of the opinions from then on, or NaN if none came."""
    ahead = np.array([counts, squares])
    for step in reversed(range(len(counts) - 1)):
        ahead[:, step] += HINDSIGHT * ahead[:, step + 1]
    return np.asarray(ahead[1] / np.where(ahead[0] > 0, ahead[0], np.nan))


def weight_regrets(variances: Floats) -> Floats:
    """For each variance and weight, how far the logarithmic score falls short of the best one."""
    losses = variances[:, None] / _LEVELS**2 + np.log(_LEVELS**2)
    return np.asarray(np.minimum(losses - losses.min(axis=1, keepdims=True), WORST_REGRET))
