"""The strongest member: it infers how the leader moves, and plans against the true cost."""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import Agent
from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_flocking.agents.tracker.forecasts import LeaderTrack, MemberTracks
from arena_flocking.agents.tracker.kalman import Complexes
from arena_flocking.planning import Planner, accelerations
from arena_flocking.rules import Observation


@dataclass
class Tracker(Agent):
    """Turns forecasts into an expected cost per cell and step, and takes the cheapest way."""

    horizon: Annotated[int, Meta(ge=1, le=64, description="Steps planned ahead")] = 8
    caution: Annotated[
        float,
        Meta(ge=0, le=100, description="Weight on the forecast chance of meeting another member"),
    ] = 2.5
    """Above 1, because the others are drawn to the same few cells, which no filter foresees."""

    def start(self) -> None:
        rules = self.seat.rules
        self.planner = Planner(rules)
        self.leader = LeaderTrack(rules, self.horizon)
        self.members = MemberTracks(self.seat.count)
        line = np.arange(rules.size, dtype=np.float64)
        self.distances = np.abs(line - line[:, None])

    def act(self, observation: Observation) -> Ints:
        rules = self.seat.rules
        steps = min(self.horizon, rules.steps - observation.step)
        xs, ys = self.planner.reach(observation.position, steps)
        crowding = np.zeros((steps, xs.stop - xs.start, ys.stop - ys.start))
        window = (crowding, xs.start, ys.start, rules.size)

        self.leader.update(observation)
        if self.leader.lost:
            leader = self._anywhere_unseen(observation.position)
        else:
            places, variances, weights = self.leader.forecast(steps)
            leader = _onto_cells(places, variances, weights, *window)
        along_x, along_y = (
            leader[:, 0] @ self.distances[:, xs],
            leader[:, 1] @ self.distances[:, ys],
        )
        cells = rules.distance_cost * (along_x[:, :, None] + along_y[:, None, :])

        if self.seat.count > 1:
            self.members.update(observation)
            places, variances, weights = self.members.forecast(steps)
            _onto_cells(places, variances, self.caution * weights, *window)
            crowding += self._unease(observation.position) * self.seat.rng.random(cells.shape[1:])

        cells = cells + rules.collision_cost * crowding
        costs = self.planner.action_costs(observation.position, observation.velocity, cells)
        return accelerations(int(costs.argmin()))

    def _anywhere_unseen(self, position: Ints) -> Floats:
        """The chances by axis and cell, for every step, of a leader somewhere out of view."""
        rules = self.seat.rules
        x_seen, y_seen = self.distances[position] <= rules.view
        hidden = ~np.outer(x_seen, y_seen)
        return np.asarray(np.array([[hidden.sum(axis=1), hidden.sum(axis=0)]]) / hidden.sum())

    def _unease(self, position: Ints) -> float:
        """The most random crowding per cell. Without any, copies that meet would never part."""
        others = self.members.filters.place[self.members.visible]
        touching = (np.abs(others - complex(*position)) < 0.5).any()
        return 1.0 if touching else 0.004


@kernel("f8(f8, f8)")
def _below(offset: float, deviation: float) -> float:
    return 0.5 * math.erfc(-offset / (deviation * math.sqrt(2)))


@kernel("UniTuple(i8, 2)(f8, f8, f8[::1])")
def _onto_axis(mean: float, deviation: float, chances: Floats) -> tuple[int, int]:
    """Write the chances of a normal place that is on the grid. Gives the range of cells written."""
    last = len(chances) - 1
    start = int(min(max(mean - 3 * deviation + 0.5, 0), last))
    stop = int(min(max(mean + 3 * deviation + 0.5, 0), last)) + 1
    lower, total = _below(start - 0.5 - mean, deviation), 0.0
    for cell in range(start, stop):
        upper = _below(cell + 0.5 - mean, deviation)
        chances[cell], lower = upper - lower + 1e-12, upper
        total += chances[cell]
    for cell in range(start, stop):
        chances[cell] /= total
    return start, stop


@kernel("f8[:,:,::1](c16[:,:], f8[:,:], f8[:,:], f8[:,:,::1], i8, i8, i8)")
def _onto_cells(
    places: Complexes,
    variances: Floats,
    weights: Floats,
    crowding: Floats,
    left: int,
    top: int,
    size: int,
) -> Floats:
    """Add a forecast to the window `crowding`, and give its chances by step, axis and cell."""
    chances = np.zeros((places.shape[1], 2, size))
    along_x, along_y = np.empty(size), np.empty(size)
    for part in range(places.shape[0]):
        for step in range(places.shape[1]):
            weight, place = weights[part, step], places[part, step]
            if weight == 0:
                continue
            deviation = math.sqrt(variances[part, step])
            x_start, x_stop = _onto_axis(place.real, deviation, along_x)
            y_start, y_stop = _onto_axis(place.imag, deviation, along_y)
            for x in range(x_start, x_stop):
                chances[step, 0, x] += weight * along_x[x]
            for y in range(y_start, y_stop):
                chances[step, 1, y] += weight * along_y[y]
            for x in range(max(x_start, left), min(x_stop, left + crowding.shape[1])):
                for y in range(max(y_start, top), min(y_stop, top + crowding.shape[2])):
                    crowding[step, x - left, y - top] += weight * along_x[x] * along_y[y]
    return chances
