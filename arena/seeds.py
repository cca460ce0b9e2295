"""Every seed is a one-way hash of a parent seed and a purpose."""

from __future__ import annotations

import hashlib

import numpy as np


def derive(seed: int | str, *purpose: int | str) -> int:
    """A 63-bit seed that tells nothing about its parent or its siblings."""
    text = "\0".join(map(str, (seed, *purpose)))
    return int.from_bytes(hashlib.blake2b(text.encode(), digest_size=8).digest()) >> 1


def stream(seed: int | str, *purpose: int | str) -> np.random.Generator:
    """A generator for one purpose, so that draws for one thing never shift those for another."""
    return np.random.default_rng(derive(seed, *purpose))
