"""The error rates of `compare` and of the standings' intervals, and the bridge's cost a step."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena_pettingzoo import gym_env, parallel_env
from arena_tournaments import run
from arena_tournaments.formats.compare import Look, look, seeds_at_next_look
from arena_tournaments.running.resolve import COMPARE_SEEDS
from benchmarks.measure import Row, cpu_seconds

RUNS = 4_000
TOURNAMENTS = 1_000

Luck = Callable[[np.random.Generator, int], NDArray[np.float64]]

LUCK: dict[str, Luck] = {
    "normal scores": lambda rng, n: rng.normal(size=n),
    "uniform scores": lambda rng, n: rng.uniform(size=n),
    "heavy-tailed scores": lambda rng, n: rng.lognormal(sigma=2, size=n),
    "a crash on one seed in ten": lambda rng, n: rng.normal(size=n) - 800 * (rng.random(n) < 0.1),
}


def settle(differences: NDArray[np.float64], margin: float = 0.0) -> Look:
    """The look at which a comparison with these differences stops."""
    seeds, zeros = 0, np.zeros(len(differences))
    while True:
        seeds = seeds_at_next_look(seeds, len(differences))
        last = look(differences[:seeds], zeros[:seeds], margin)
        if last.verdict != "undecided" or seeds == len(differences):
            return last


def false_alarms(luck: Luck, runs: int, rng: np.random.Generator) -> float:
    """How often two agents with the same luck are called different."""
    ends = (settle(luck(rng, COMPARE_SEEDS) - luck(rng, COMPARE_SEEDS)) for _ in range(runs))
    return sum(end.verdict == "better" for end in ends) / runs


def coverage(tournaments: int) -> float:
    """How often a real tournament's interval holds the 2.25 a round that coin tossers earn."""
    covered = 0
    for seed in range(tournaments):
        with tempfile.TemporaryDirectory() as folder:
            options: dict[str, Any] = {
                "rules": {"rounds": 8},
                "seed": seed,
                "out": Path(folder, "r.db"),
            }
            results = run("dilemma", ["a=random", "b=random"], workers=1, **options)
        line = next(line for line in results.standings if line.entrant == "a")
        covered += line["low"] <= 8 * 2.25 <= line["high"]
    return covered / tournaments


def rows() -> Iterator[Row]:
    rng = np.random.default_rng(2027)
    for name, luck in LUCK.items():
        yield Row(f"compare, false alarms: {name}", 100 * false_alarms(luck, RUNS, rng), "%", 5)
    for effect in (2, 1, 0.5):
        ends = [settle(rng.normal(effect, size=COMPARE_SEEDS)).seeds for _ in range(RUNS // 4)]
        yield Row(
            f"compare, median for {effect} standard deviations", float(np.median(ends)), "seeds"
        )
    yield Row("standings' intervals that miss the truth", 100 - 100 * coverage(TOURNAMENTS), "%", 8)

    rules = {"rounds": 20_000}
    both, one = parallel_env("dilemma", rules=rules), gym_env("dilemma", ["defector"], rules=rules)

    def steps(env: Any, action: object) -> None:
        env.reset(seed=0)
        for _ in range(rules["rounds"]):
            env.step(action)

    seconds = cpu_seconds(partial(steps, both, {"seat_0": 0, "seat_1": 1}))
    yield Row("a decision in parallel_env(dilemma)", seconds / rules["rounds"] / 2 * 1e6, "µs")
    seconds = cpu_seconds(partial(steps, one, 0))
    yield Row("a step of gym_env(dilemma)", seconds / rules["rounds"] * 1e6, "µs")
