"""What a seed decides before a flight: the leader's path, the starting cells and the noise."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from arena import stream
from arena_flocking.rules import FlockingRules, PublicRules, Route

NOISE_LEVELS = (0.1, 1.0, 3.0)
MARGIN = 2
"""Random waypoints keep this many cells from the walls."""

Points = NDArray[np.complex128]
"""Real places in the plane, as x + iy."""


@dataclass(frozen=True)
class Scenario:
    """The luck of one match, apart from the errors of its readings."""

    path: NDArray[np.int64]
    """The leader's cell at each time from 0 to `steps`."""
    starts: NDArray[np.int64]
    noise: float


def draw_scenario(rules: FlockingRules, seats: int, seed: int) -> Scenario:
    """The scenario of a seed. More seats add members to it and change nothing else."""
    path = leader_path(rules, stream(seed, "leader"))
    starts = _starts(rules, seats, path[0], stream(seed, "starts"))
    return Scenario(path, starts, noise_level(rules, stream(seed, "noise level")))


def noise_level(rules: PublicRules, rng: np.random.Generator) -> float:
    """The standard deviation of a match's readings."""
    if rules.noise == "random":
        return NOISE_LEVELS[rng.integers(len(NOISE_LEVELS))]
    return float(rules.noise)


def leader_path(rules: FlockingRules, rng: np.random.Generator) -> NDArray[np.int64]:
    """The leader's cell at each time from 0 to `steps`."""
    chance_kind = "circle" if rng.random() < 0.5 else "waypoints"
    match chance_kind if rules.leader == "random" else rules.leader:
        case Route() as route:
            points = _route(route, rules.steps)
        case "circle":
            points = _circle(rules, rng)
        case "waypoints":
            points = _waypoints(rules, rng)
        case _:
            points = np.full(rules.steps + 1, complex(rules.centre, rules.centre))
    # Halves round up, also where sine and cosine fall a hair short of them.
    return np.floor(np.column_stack((points.real, points.imag)) + 0.5 + 1e-9).astype(np.int64)


def _circle(rules: FlockingRules, rng: np.random.Generator) -> Points:
    # Everything is drawn whether or not it is used, so that fixing one setting keeps the others.
    share, speed, turn, way = rng.uniform((0.5, 0.5, 0, -1), (0.9, 1.3, 360, 1))
    radius = share * rules.widest_circle if rules.radius == "random" else rules.radius
    rate = (
        math.copysign(speed / radius, way) if rules.period == "random" else math.tau / rules.period
    )
    phase = math.radians(turn if rules.phase == "random" else rules.phase)
    angles = phase + rate * np.arange(rules.steps + 1)
    return np.asarray(complex(rules.centre, rules.centre) + radius * np.exp(1j * angles))


def _waypoints(rules: FlockingRules, rng: np.random.Generator) -> Points:
    def anywhere() -> complex:
        return complex(*rng.uniform(MARGIN, rules.size - 1 - MARGIN, 2))

    chance_pace = rng.uniform(0.4, 1.0)
    pace = chance_pace if rules.pace == "random" else rules.pace
    place, goal = anywhere(), anywhere()
    points = [place]
    for _ in range(rules.steps):
        if abs(goal - place) < pace:
            goal = anywhere()
        place += (goal - place) * pace / max(abs(goal - place), pace)
        points.append(place)
    return np.array(points)


def _route(route: Route, steps: int) -> Points:
    cells = route.through + route.through[:1] if route.loop else route.through
    corners = np.array([complex(*cell) for cell in cells])
    durations = np.abs(np.diff(corners)) / route.speed if route.speed else np.ones(len(cells) - 1)
    arrivals = np.concatenate(([0.0], durations.cumsum()))
    times = np.arange(steps + 1.0)
    if route.loop and arrivals[-1] > 0:
        times %= arrivals[-1]
    return np.asarray(np.interp(times, arrivals, corners))


def _starts(
    rules: FlockingRules, seats: int, leader: NDArray[np.int64], rng: np.random.Generator
) -> NDArray[np.int64]:
    cells = list(rules.starts[:seats])
    taken = {*cells, tuple(leader.tolist())}
    while len(cells) < seats:
        cell = divmod(int(rng.integers(rules.size**2)), rules.size)
        if cell not in taken:
            taken.add(cell)
            cells.append(cell)
    return np.array(cells, dtype=np.int64)
