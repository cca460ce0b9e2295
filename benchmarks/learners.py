"""Whole practices of the three learners, with their breeding and their tests."""

from collections.abc import Iterator
from statistics import median

from arena.testing import play
from benchmarks.measure import Row

SEEDS = 10


def practices(
    arena: str, learner: str, seeds: int, preset: str | None = None
) -> list[dict[str, float]]:
    """The metrics of each seed's match, with the updates and CPU seconds of its practice."""
    entrants = [f"{learner},timed=true"]
    return [play(arena, entrants, preset=preset, seed=s).seats[0].metrics for s in range(seeds)]


def rate(runs: list[dict[str, float]]) -> float:
    """The tests' time counts, but their steps do not: they update nothing."""
    return sum(run["updates"] for run in runs) / sum(run["cpu_seconds"] for run in runs) / 1e6


def rows() -> Iterator[Row]:
    pole = practices("double-pole", "rl-sane", SEEDS)
    yield Row("double pole, rl-sane", rate(pole), "M updates/s", 10.0, peers="pole")
    car = practices("mountain-car", "rl-sane", 3)
    yield Row("mountain car, rl-sane", rate(car), "M updates/s")
    yield Row("mountain car, neat", rate(practices("mountain-car", "neat", 3)), "M steps/s")
    yield Row("mountain car, cmac", rate(practices("mountain-car", "cmac", 3)), "M updates/s")
    runs = practices("double-pole", "rl-sane", SEEDS, "afrl")
    seconds = median(run["cpu_seconds"] for run in runs)
    yield Row("double pole for 100,000 steps, rl-sane's median practice", seconds, "s", 6.0)
    # The recording of a table's decisions is part of its practice.
    for arena, rivals in ("dilemma", ["random"]), ("uav", []), ("appraisal", ["uno"]):
        seat = play(arena, ["rl-sane,timed=true", *rivals]).seats[0]
        yield Row(f"{arena}, rl-sane's practice", seat.metrics["cpu_seconds"], "s")
