"""The UAV arena: the exact solution, and whole matches up to ten times the paper's size."""

from collections.abc import Iterator
from functools import partial

from arena.testing import play
from arena_uav import PAPER
from arena_uav.exact import Solution
from benchmarks.measure import Row, cpu_seconds

TENFOLD = {"uavs": 20, "nodes": 70, "horizon": 80}


def rows() -> Iterator[Row]:
    solve = cpu_seconds(partial(Solution, PAPER), repeats=10)
    yield Row("the exact UAV optimum of the paper's scenario", 1e3 * solve, "ms", target=10)

    for agent in ("optimal", "cbba-replan", "icca"):
        match = partial(play, "uav", [agent], rules={"scenario": "paper"})
        yield Row(f"uav, the paper's scenario, a match of {agent}", 1e3 * cpu_seconds(match), "ms")

    for agent in ("cbba-replan", "icca", "ace"):
        match = partial(play, "uav", [agent], preset="large")
        yield Row(f"uav, preset large, a match of {agent}", 1e3 * cpu_seconds(match), "ms")

    for agent in ("cbba-replan", "icca", "ace"):
        match = partial(play, "uav", [agent], rules=TENFOLD)
        work = f"uav, 20 UAVs, 70 nodes, horizon 80, a match of {agent}"
        yield Row(work, cpu_seconds(match, repeats=1), "s")
