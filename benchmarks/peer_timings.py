"""The peers' CPU time for work like ours. This runs in their environment, and imports no Arena.

Their games differ from ours, so the figures for decisions and starts compare overhead only.
"""

import json
import math
import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path
from random import Random

import axelrod
import gymnasium
import numpy as np
from filterpy.kalman import KalmanFilter
from neat.activations import sigmoid_activation
from neat.nn import FeedForwardNetwork
from pelita.game import run_game
from pelita.maze_generator import generate_maze
from pettingzoo.classic.rps import rps

from benchmarks.measure import cpu_seconds

STAY = "TEAM_NAME = 'stay'\ndef move(bot, state): return bot.position\n"


def each(work: Callable[[int], object], few: int, many: int) -> float:
    """Seconds for one more unit of work, which leaves the peer's start-up out."""
    return (cpu_seconds(lambda: work(many)) - cpu_seconds(lambda: work(few))) / (many - few)


def axelrod_tournament(cached: bool) -> Callable[[int], object]:
    """Each repetition has 6 pairs and 4 self-plays of 400 decisions.

    Axelrod replays a pair of deterministic strategies from a cache. Marking them all stochastic
    makes it play every decision, as we do.
    """
    kinds = [axelrod.Cooperator, axelrod.Defector, axelrod.TitForTat, axelrod.Random]
    if not cached:
        marks = [{"classifier": kind.classifier | {"stochastic": True}} for kind in kinds]
        kinds = [
            type(kind.__name__, (kind,), mark) for kind, mark in zip(kinds, marks, strict=True)
        ]
    players = [kind() for kind in kinds]
    return lambda n: axelrod.Tournament(players, turns=200, repetitions=n).play(progress_bar=False)


def pettingzoo_rounds(rounds: int) -> None:
    game = rps.parallel_env(max_cycles=rounds)
    game.reset()
    while game.agents:
        game.step(dict.fromkeys(game.agents, 0))


def gymnasium_steps(steps: int) -> None:
    games = gymnasium.vector.AsyncVectorEnv([lambda: gymnasium.make("CartPole-v1")] * 2)
    games.reset(seed=0)
    for _ in range(steps):
        games.step(np.zeros(2, int))
    games.close()


def pelita_match(team: object) -> Callable[[int], object]:
    """A round has four decisions. A team given as a file is a subprocess on loopback ZeroMQ."""
    maze = generate_maze(rng=Random(0))
    options = {"layout_dict": maze, "print_result": False, "allow_camping": True}
    return lambda rounds: run_game([team, team], max_rounds=rounds, **options)


def filterpy_steps(steps: int) -> None:
    """One walker's filter over 25 states and the others' contribution."""
    kalman, rows = KalmanFilter(dim_x=26, dim_z=1), np.eye(26)[:25] + np.eye(26)[25]
    kalman.Q = np.diag([0.0] * 25 + [0.1])
    for step in range(steps):
        kalman.predict()
        kalman.update(step % 7, H=rows[step % 25, None])


def pole_slope(state: list[float], force: float) -> list[float]:
    _, speed, *angles = state
    poles, push, mass = [], force, 1.0
    for weight, half, angle, spin in ((0.1, 0.5, *angles[:2]), (0.01, 0.05, *angles[2:])):
        sin, cos = math.sin(angle), math.cos(angle)
        pull = 2e-6 * spin / (weight * half) - 9.8 * sin
        push += weight * (half * spin * spin * sin + 0.75 * pull * cos)
        mass += weight * (1 - 0.75 * cos * cos)
        poles.append((spin, cos, pull, half))
    slope = [speed, push / mass]
    for spin, cos, pull, half in poles:
        slope += spin, -0.75 * (cos * slope[1] + pull) / half
    return slope


def neat_python_steps(steps: int) -> None:
    """A network with no hidden node on the double pole, with the physics in plain Python."""
    inputs = list(range(-6, 0))
    node = (0, sigmoid_activation, sum, 0.0, 1.0, [(each, 0.5) for each in inputs])
    network = FeedForwardNetwork(inputs, [0], [node])
    for step in range(steps):
        if step % 5 == 0:
            state = [0, 0, 0.07, 0, 0, 0]
        force = 20 * network.activate(state)[0] - 10
        for _ in range(2):
            slopes = [pole_slope(state, force)]
            for reach in (0.005, 0.005, 0.01):
                trial = [x + reach * d for x, d in zip(state, slopes[-1], strict=True)]
                slopes.append(pole_slope(trial, force))
            state = [
                x + (a + 2 * (b + c) + d) / 600
                for x, a, b, c, d in zip(state, *slopes, strict=True)
            ]


def import_ms(module: str) -> float:
    return 1e3 * cpu_seconds(
        lambda: subprocess.run([sys.executable, "-c", f"import {module}"], check=True)
    )


def measure(team_file: str) -> dict[str, dict[str, float]]:
    inline_pelita, hosted_pelita = (
        pelita_match(lambda bot, state: bot.position),
        pelita_match(team_file),
    )
    return {
        "inline": {
            "Axelrod": 1e6 * each(axelrod_tournament(False), 5, 55) / 4000,
            "Axelrod with 60% from its cache": 1e6 * each(axelrod_tournament(True), 5, 55) / 4000,
            "PettingZoo": 1e6 * each(pettingzoo_rounds, 100, 5000) / 2,
            "Pelita": 1e6 * each(inline_pelita, 10, 300) / 4,
        },
        "process": {"Gymnasium": 1e6 * each(gymnasium_steps, 100, 5000) / 2},
        "remote": {"Pelita": 1e6 * each(hosted_pelita, 10, 600) / 4},
        "start": {"Pelita": 1e3 * cpu_seconds(lambda: hosted_pelita(1))},
        "kalman": {"filterpy": 1e-6 / each(filterpy_steps, 100, 10_000)},
        "pole": {"neat-python": 1e-6 / each(neat_python_steps, 100, 10_000)},
        "import": {"Pelita": import_ms("pelita"), "PettingZoo": import_ms("pettingzoo")},
    }


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "stay.py").write_text(STAY)
        print(json.dumps(measure(f"{folder}/stay.py")))
