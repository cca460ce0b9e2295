"""The error rates of `compare` and of the standings' intervals, and the bridge's cost a step."""

import tempfile
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from arena.arrays import Floats, Ints
from arena_pettingzoo import gym_env, parallel_env
from arena_tournaments import run
from arena_tournaments.formats import race as races
from arena_tournaments.formats.compare import MOST_SEEDS, is_over, seeds_at_next_look
from arena_tournaments.ranking.verdict import Look, look
from benchmarks.measure import Row, cpu_seconds

RUNS = 500
TOURNAMENTS = 1_000

Luck = Callable[[np.random.Generator, int], Floats]

LUCK: dict[str, Luck] = {
    "normal scores": lambda rng, n: rng.normal(100, 20, n).clip(0, 200),
    "exponential scores": lambda rng, n: rng.exponential(100, n),
    "lognormal scores": lambda rng, n: 100 * rng.lognormal(-0.5, 1, n),
    "a disaster on one seed in ten": lambda rng, n: (rng.random(n) > 0.1) * 100 / 0.9,
    "a disaster on one seed in fifty": lambda rng, n: (rng.random(n) > 0.02) * 100 / 0.98,
}
"""Scores with a mean of 100, in a game whose forfeit is 0."""


def settle(a: Floats, b: Floats, margin: float | None = None) -> Look:
    """The look at which a comparison with these scores stops."""
    seeds = 0
    while True:
        seeds = seeds_at_next_look(seeds, len(a))
        last = look(a[:seeds], b[:seeds], margin, 0.0)
        if is_over(last, False, len(a)):
            return last


def wrongly_named(luck: Luck, deficit: float, runs: int, rng: np.random.Generator) -> float:
    """How often a lucky agent is misjudged against a steady one that earns `deficit` more.

    With no deficit, naming either is wrong.
    """
    steady = np.full(MOST_SEEDS, 100 + deficit)
    ends = (settle(luck(rng, MOST_SEEDS), steady) for _ in range(runs))
    return sum(e.verdict == "better" and (e.difference > 0 or not deficit) for e in ends) / runs


def race(spread: float, rng: np.random.Generator) -> tuple[float, float, float]:
    """Race 30 candidates whose true means have this spread, in units of a seed's noise.

    It gives the share of a full schedule that was played, and how many of the best three the race
    and the full schedule each named.
    """
    truth = rng.normal(0, spread, 30)
    scores = truth[:, None] + rng.normal(size=(30, races.MOST_SEEDS))
    running, seeds, played = np.arange(30), 0, 0
    while len(running) > 3 and seeds < races.MOST_SEEDS:
        more = races.seeds_at_next_look(seeds, races.MOST_SEEDS)
        played, seeds = played + len(running) * (more - seeds), more
        running = running[races.still_in(scores[running, :seeds], 3)]

    def right(rows: Ints, means: Floats) -> int:
        return len(set(rows[np.argsort(-means)[:3]]) & set(np.argsort(-truth)[:3]))

    raced = right(running, scores[running, :seeds].mean(axis=1))
    return played / scores.size, raced, right(np.arange(30), scores.mean(axis=1))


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
        for who, deficit in ("equals called different", 0), ("the worse by 2% named", 2):
            share = wrongly_named(luck, deficit, RUNS, rng)
            yield Row(f"compare, {who}: {name}", 100 * share, "%", 5)
    for lead in (50, 10, 3):
        luck = (rng.normal(100 + lead, 10, MOST_SEEDS) for _ in range(RUNS // 10))
        ends = [settle(a, np.full(MOST_SEEDS, 100.0)).seeds for a in luck]
        yield Row(f"compare, median for a lead of {lead}%", float(np.median(ends)), "seeds")
    for spread in (2, 1, 0.5):
        played, raced, full = np.mean([race(spread, rng) for _ in range(RUNS // 5)], axis=0)
        yield Row(f"race of 30, spread {spread}: matches played", 100 * played, "%", 33.3)
        yield Row(f"race of 30, spread {spread}: best 3 named", 100 * raced / 3, "%")
        yield Row(f"race of 30, spread {spread}: by a full schedule", 100 * full / 3, "%")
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
