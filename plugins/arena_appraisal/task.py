"""The practice task: decisions that were recorded in practice games against the sparring pool.

One seller's weight or one buyer's service moves the balance far less than luck does. So each half
of an action is judged by a measure of its own, and the reward is their sum:

- A weight loses the log of the factor between the noise that it stands for and the noise of the
  seller's next opinions in that era.
- A service is judged by playing the same game once with each. It earns the profit from that buyer
  in that era, and an equal share of the rest of the balance. Its gain over the best single service
  counts in opinion prices per step, from -1 to 1.
"""

from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np

from arena import Arena, stream
from arena.arrays import Floats
from arena.sparring import SparringGame, sparring_pool, table_task
from arena.task import Task
from arena_appraisal.adapter import EFFORTS, FEATURES, NOISES, SERVICES, AppraisalAdapter
from arena_appraisal.observations import AskReputations, ChooseEfforts
from arena_appraisal.rules import PublicRules

GAMES = 15
DECISIONS = 4000
"""How many are drawn from each game."""
HINDSIGHT = 0.95
"""How much less an opinion counts towards a weight's score for each step that it lies ahead."""
USELESS = 1.6
"""From this noise on, a seller deserves no weight."""
RUINOUS, RUIN = 4.0, 5.0
"""From this noise on, any weight spoils a whole step, and has this much more regret."""
TINY = 1e-9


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
    return table_task(record, FEATURES, AppraisalAdapter.actions, 1.0, seed)


def _record(arena: Arena[Any], rules: PublicRules, seed: int) -> tuple[Floats, Floats]:
    pool, rng = sparring_pool(arena), stream(seed, "decisions")
    features, regrets, earnings = [], [], []
    for number in range(GAMES):
        games = [
            _play(SparringGame(arena, rules, pool, seed, number), service)
            for service in range(SERVICES)
        ]
        shown = games[number % len(games)]
        counts, squares = hindsight(shown.counts) + TINY, hindsight(shown.squares) + TINY
        # The sellers that are bought from matter most, and theirs are the surest figures.
        chances = np.sqrt(counts).ravel()
        chosen = rng.choice(len(chances), DECISIONS, p=chances / chances.sum())
        steps, rows = np.unravel_index(chosen, counts.shape)
        noises = np.sqrt(squares[steps, rows] / counts[steps, rows])
        features.append(shown.features[steps, rows])
        regrets.append(weight_regrets(noises))
        earnings.append(np.column_stack([game.earnings[rows] for game in games]))
    money = np.concatenate(earnings) / max(rules.opinion_price, TINY)
    gains = (money - money[:, [money.mean(axis=0).argmax()]]).clip(-1, 1)
    rewards = gains[:, None, :] - np.concatenate(regrets)[:, :, None]
    return np.concatenate(features), rewards.reshape(len(rewards), -1)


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
            evidence.append(tables[:, trader.rivals].reshape(2, -1))
        if len(rows := adapter.to_features(seen)):
            features.append(rows)
        weights = weight_regrets(np.exp(1.5 * rows[:, 0]) / 2).argmin(axis=1)
        weights[rows[:, 5] < 1] = 0  # This seller is still on trial.
        game.play(adapter.to_action(weights * SERVICES + service))
    profits = sold[trader.rivals].ravel() * trader.rules.opinion_price * (1 - EFFORTS[service])
    earnings = (profits + (game.score - profits.sum()) / len(profits)) / len(features)
    counts, squares = np.swapaxes(evidence, 0, 1)
    return Recording(np.array(features), counts, squares, earnings)


def hindsight(values: Floats) -> Floats:
    """By step and row, the fading sum of the values from that step on."""
    sums = values.copy()
    for step in reversed(range(len(sums) - 1)):
        sums[step] += HINDSIGHT * sums[step + 1]
    return sums


def weight_regrets(noises: Floats) -> Floats:
    """For each true noise and each weight, the log of the factor by which the weight is off."""
    ratios = np.maximum(noises, NOISES.min())[:, None] / np.minimum(NOISES, USELESS)
    ratios[noises > USELESS, 0] = 1
    regrets: Floats = np.abs(np.log(ratios))
    regrets[noises > RUINOUS, 1:] += RUIN
    return regrets
