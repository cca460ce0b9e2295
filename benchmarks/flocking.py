"""Flocking: whole matches, at the paper's two sizes and at ten times the larger."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

import arena_tournaments
from arena.testing import play
from benchmarks.measure import Row, cpu_seconds

POMDP = "pomdp,horizon=2"
RUNS = 200

SIZES = {
    "7 members, 21 x 21, 40 steps": (7, {}),
    "70 members, 21 x 21, 40 steps": (70, {}),
    "7 members, 21 x 21, 400 steps": (7, {"steps": 400}),
    "7 members, 210 x 210, 40 steps": (7, {"size": 210, "view": 100, "radius": 80, "period": 400}),
}


def small_runs() -> None:
    """Table 1's last row as a tournament, so that checking and storing the matches count too."""
    with TemporaryDirectory() as folder:
        arena_tournaments.run(
            "flocking",
            [POMDP],
            preset="noisy-circle",
            format="solo",
            seeds=RUNS,
            seed=0,
            workers=1,
            out=Path(folder, "results.db"),
        )


def rows() -> Iterator[Row]:
    each = cpu_seconds(small_runs) / RUNS
    yield Row("a 20-step pomdp flocking run, horizon 2", 1e3 * each, "ms", target=10)

    for size, (seats, rules) in SIZES.items():
        for agent in (POMDP, "tracker"):
            match = partial(play, "flocking", [agent] * seats, preset="big", rules=rules)
            yield Row(f"flocking, {size}, a match of {agent}", cpu_seconds(match, repeats=2), "s")
