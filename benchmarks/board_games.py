"""Connect four between random agents, through both bridges. Matches are checked and stored."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pyspiel
from open_spiel.python.algorithms import evaluate_bots
from open_spiel.python.bots import uniform_random

from arena_tournaments import run
from benchmarks.measure import Row, cpu_now, cpu_seconds


def microseconds_per_move(arena: str, seeds: int) -> float:
    with tempfile.TemporaryDirectory() as folder:
        options = {"preset": "connect-four", "seed": "1", "workers": 1}
        entrants = ["a=random", "b=random"]
        run(arena, entrants, seeds=2, out=Path(folder, "warm.db"), **options)
        before = cpu_now()
        results = run(arena, entrants, seeds=seeds, out=Path(folder, "timed.db"), **options)
        seconds = cpu_now() - before
    moves = sum(line.metrics["moves"] * line.matches for line in results.standings)
    return 1e6 * seconds / moves


def openspiel_alone(games: int) -> float:
    """Give the microseconds that a move takes between OpenSpiel's random bots. None is stored."""
    game, moves = pyspiel.load_game("connect_four"), []
    rng = np.random.RandomState(0)
    bots = [uniform_random.UniformRandomBot(seat, rng) for seat in (0, 1)]

    def play() -> None:
        for _ in range(games):
            state = game.new_initial_state()
            evaluate_bots.evaluate_bots(state, bots, rng)
            moves.append(state.move_number())

    return 1e6 * cpu_seconds(play, repeats=1) / sum(moves)


def rows() -> Iterator[Row]:
    work = "a move of connect four, checked and stored, through"
    yield Row(f"{work} OpenSpiel", microseconds_per_move("openspiel", 1000), "µs", target=25)
    yield Row(f"{work} PettingZoo", microseconds_per_move("pettingzoo", 100), "µs")
    yield Row("the same in OpenSpiel's own loop, storing nothing", openspiel_alone(1000), "µs")
