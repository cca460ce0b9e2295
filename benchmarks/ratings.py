"""How long ratings take, and how often their intervals hold."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from benchmarks.measure import Row, cpu_seconds
from tests.tournaments.rating.simulation import coverage, false_cycles, rated, tournament

DESIGNS = {
    "5 entrants in pairs, 10 seeds": (5, {"seeds": 10}),
    "the same, with a seed's luck shared by its matches": (5, {"seeds": 10, "shared": True}),
    "5 entrants at tables of 4, 10 seeds": (5, {"seeds": 10, "seats": 4}),
    "5 entrants alone, 10 seeds": (5, {"seeds": 10, "seats": 1, "shared": True}),
    "5 entrants alone, 40 seeds": (5, {"seeds": 40, "seats": 1, "shared": True}),
    "2 entrants, 10 seeds": (2, {"seeds": 10}),
}


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(1)
    for entrants, seeds, seats in (8, 10, 2), (20, 264, 2), (320, 1, 2), (12, 50_000, 12):
        scores = tournament(rng, np.linspace(0, 800, entrants), seeds, seats)
        size = f"{entrants} entrants, {len(scores) // seats:,} matches of {seats}"
        yield Row(f"ratings of {size}", cpu_seconds(partial(rated, scores), repeats=2), "s")
    for name, (entrants, design) in DESIGNS.items():
        held = coverage(100 * np.arange(entrants), 1000, **design)
        yield Row(f"95% intervals of ratings that hold: {name}", 100 * held, "%")
    chance = false_cycles([0] * 8, 500, seeds=30)
    yield Row("tournaments of 8 equal entrants, 30 seeds, that show a cycle", 100 * chance, "%", 5)
