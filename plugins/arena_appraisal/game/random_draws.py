"""Paintings, opinions and expertise.

A draw is a hash of a key and of what it is for: whose painting, which one, which seller. So a
seat's fifth painting and a seller's luck with it are the same whatever anyone else does. The game
derives new keys for each step, so what a seat has seen says nothing about later steps.
"""

import numpy as np

from arena import stream
from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena.task import Luck, episode_luck, normal, uniform
from arena_appraisal.rules import LARGEST, VALUES, AppraisalRules

_LOWEST, _SPACING, _PRICES = VALUES.start, VALUES.step, len(VALUES)
ZERO_EFFORT = 0.0001
"""What an effort of 0 counts as."""


@kernel()
def _random_value(luck: Luck, lane: int) -> int:
    return _LOWEST + _SPACING * int(uniform(luck, lane) * _PRICES)


@kernel("void(i8[::1], i8, i8, i8, i8[::1], i8[::1], f8[::1])")
def draw_paintings(
    clients: Ints,
    era_count: int,
    era_key: int,
    value_key: int,
    starts: Ints,
    eras: Ints,
    values: Floats,
) -> None:
    """Fill in where each seat's paintings start in the step's list, and their eras and values."""
    starts[0] = 0
    luck = np.empty(2, np.uint64)
    for owner, count in enumerate(clients):
        starts[owner + 1] = starts[owner] + count
        for painting in range(count):
            luck[0] = episode_luck(era_key, (owner << 24) + painting)
            luck[1] = episode_luck(value_key, (owner << 24) + painting)
            eras[starts[owner] + painting] = int(uniform(luck, 0) * era_count)
            values[starts[owner] + painting] = _random_value(luck, 1)


@kernel("void(i8[::1], i8[::1], i8[::1], i8[::1], f8[::1], f8[::1], f8[::1], f8, f8, i8, f8[::1])")
def draw_opinions(
    owners: Ints,
    sellers: Ints,
    paintings: Ints,
    repeats: Ints,
    values: Floats,
    expertise: Floats,
    efforts: Floats,
    effort_factor: float,
    least_effort: float,
    key: int,
    opinions: Floats,
) -> None:
    """v + round(Z (s + alpha / c_g) v) for each order, or NaN where there is no effort.

    A repeated request has a Z of its own: with one Z at two efforts, a seller could solve for v.
    Less than `least_effort` buys a value that is drawn afresh, whatever v is.
    """
    luck = np.empty(1, np.uint64)
    for order, effort in enumerate(efforts):
        if np.isnan(effort):
            opinions[order] = np.nan
            continue
        painting = (owners[order] << 24) + paintings[order]
        luck[0] = episode_luck(key, (painting << 24) + (sellers[order] << 12) + repeats[order])
        if effort < least_effort:
            opinions[order] = _random_value(luck, 0)
            continue
        z = normal(luck, 0)
        spent = ZERO_EFFORT if effort == 0 else max(effort, 1e-100)
        noise = np.floor(z * (expertise[order] + effort_factor / spent) * values[order] + 0.5)
        # Only an effort far below ZERO_EFFORT gets here. What a seller made, it may deliver.
        opinions[order] = min(max(values[order] + noise, -LARGEST), LARGEST)


def draw_length(rules: AppraisalRules, seed: int) -> int:
    """The steps of a match.

    A random length is three quarters of `steps`, and then a geometric number with the rest as its
    mean. Every step of that last part is as likely to end the match, so none is known to be late.
    """
    if not rules.random_length:
        return rules.steps
    tail = max(rules.steps // 4, 1)
    return rules.steps - tail + int(stream(seed, "length").geometric(1 / tail))


def draw_expertise(rules: AppraisalRules, seats: int, seed: int) -> Floats:
    """One list of noise levels, which every seat gets in an order of its own."""
    rng = stream(seed, "expertise")
    ranks = rng.integers(1, rules.expertise_levels, rules.eras, endpoint=True)
    levels = rules.worst_expertise * ranks / rules.expertise_levels
    return rng.permuted(np.tile(levels, (seats, 1)), axis=1)


@kernel("void(f8[:, ::1], f8[:, :, ::1], f8, f8, f8)")
def drift(expertise: Floats, luck: Floats, size: float, best: float, worst: float) -> None:
    """For each pair of uniform numbers in `luck[seat]`, one era gets worse, then one better."""
    slack = 1e-12 * worst  # rounding must not keep a level just short of its bound
    eligible = np.empty(expertise.shape[1], np.int64)
    for seat, levels in enumerate(expertise):
        for pair in luck[seat]:
            for half in range(2):
                bound, change = (worst, size) if half == 0 else (best, -size)
                count = 0
                for era, level in enumerate(levels):
                    if abs(level - bound) > slack:
                        eligible[count] = era
                        count += 1
                if count:
                    era = eligible[int(pair[half] * count)]
                    levels[era] = min(max(levels[era] + change, best), worst)
