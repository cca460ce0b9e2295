"""Walkers that talk in pairs: the three schemes in section 5.2 of Agents Technology Research."""

from collections.abc import Iterator
from itertools import count, repeat
from typing import Literal

import numpy as np

from arena.arrays import Ints

Pairing = Literal["none", "random", "fixed"]


def pair_up(walkers: int, rng: np.random.Generator) -> Ints:
    """Each walker's partner. In an odd crowd, the one who is left over is its own."""
    order, partners = rng.permutation(walkers), np.arange(walkers)
    first, second = order[: walkers - walkers % 2].reshape(2, -1)
    partners[first], partners[second] = second, first
    return partners


def pairings(pairing: Pairing, walkers: int, rng: np.random.Generator) -> Iterator[Ints]:
    """The partners of each step: drawn anew (scheme 1), or once at the start (scheme 2)."""
    if pairing == "fixed":
        return repeat(pair_up(walkers, rng))
    return (pair_up(walkers, rng) for _ in count())
