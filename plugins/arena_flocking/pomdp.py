"""The agent of Christopher Naughton, "Multi-Agent Flocking Behavior using a Modified POMDP".

Noise and motion are independent by axis, so a belief over the grid is two vectors, one per axis.
"""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta

from arena import Agent
from arena.kernels import kernel
from arena_flocking.dynamics import Floats, Ints
from arena_flocking.planning import Planner, accelerations
from arena_flocking.rules import LEADER, Observation

TIE = 1e-9
UNLIKELY = 1e-30
"""A probability too small to sway any decision."""
NEGLIGIBLE = 1e-300
"""Stands in for a probability that underflowed, so that a reading can always overrule it."""


@dataclass
class Pomdp(Agent):
    """Keeps a belief about each body in view, and takes the cheapest sequence of actions."""

    horizon: Annotated[int, Meta(ge=1, le=8, description="Steps of lookahead")] = 1
    beam: Annotated[int, Meta(ge=1, le=100, description="Cells kept per body and step")] = 5
    spread: Annotated[
        float, Meta(ge=0.1, le=100, description="Standard deviation of a body's next cell")
    ] = 1.0
    count_speed: Annotated[
        bool, Meta(description="Plan with the cost of speed, as the paper's text says")
    ] = False

    def start(self) -> None:
        rules = self.seat.rules
        self.planner = Planner(rules)
        if not self.count_speed:
            # With the stated cost, horizon 1 never moves: a step gains 5 and costs 10. The paper's
            # agent does move, and its Table 1 is closest to a lookahead that ignores speed.
            self.planner.effort[:] = 0
        self.priors: dict[int, tuple[Floats, Floats]] = {}
        """By body: the belief about its next cell, and the mean of the belief about its last."""
        self.uniform = np.full((2, rules.size), 1 / rules.size)

    def act(self, observation: Observation) -> Ints:
        beams = self._update(observation)
        if LEADER not in beams:  # Appendix A: "moves randomly until the target comes into view"
            return self.seat.rng.integers(-1, 2, size=2)
        # Figure 2 starts from a least cost of 0 and never updates it. This takes the true least,
        # and dynamic programming finds the same one as trying all 9^horizon sequences.
        cells = self._cell_costs(observation.position, beams)
        costs = self.planner.action_costs(observation.position, observation.velocity, cells)
        cheapest = np.flatnonzero(costs <= costs.min() + TIE)
        return accelerations(int(cheapest[self.seat.rng.integers(len(cheapest))]))

    def _update(self, observation: Observation) -> dict[int, list[tuple[Ints, Floats]]]:
        """Section 3.2. Gives each visible body's likeliest cells at each step ahead."""
        priors, self.priors = self.priors, {}
        beams: dict[int, list[tuple[Ints, Floats]]] = {}
        for body in observation.visible.nonzero()[0].tolist():
            prior, last_mean = priors.get(body, (self.uniform, None))
            belief, mean = correct(prior, observation.readings[body], observation.noise)
            velocity = np.zeros(2) if last_mean is None else mean - last_mean
            beams[body] = []
            for _ in range(self.horizon):
                belief = predict(belief, velocity, self.spread)
                self.priors.setdefault(body, (belief, mean))
                beams[body].append(likeliest(belief, self.beam))
        return beams

    def _cell_costs(self, position: Ints, beams: dict[int, list[tuple[Ints, Floats]]]) -> Floats:
        """Section 3.3: the sum of belief(s) cost(s) over the beam, for each cell within reach."""
        rules = self.seat.rules
        xs, ys = self.planner.reach(position, self.horizon)
        costs = np.zeros((self.horizon, xs.stop - xs.start, ys.stop - ys.start))
        for body, ahead in beams.items():
            distance_cost = rules.distance_cost if body == LEADER else 0.0
            for step, (cells, chances) in enumerate(ahead):
                _add_costs(
                    costs[step],
                    xs.start,
                    ys.start,
                    cells,
                    chances,
                    distance_cost,
                    rules.collision_cost,
                )
        return costs


@kernel("Tuple((f8[:,::1], f8[::1]))(f8[:,::1], f8[:], f8)")
def correct(prior: Floats, reading: Floats, noise: float) -> tuple[Floats, Floats]:
    """p(B | O_1..t) ∝ p(B | O_1..t-1) p(O_t | B), and its mean. Logarithms avoid underflow."""
    size = prior.shape[1]
    variance = max(noise**2, 1e-12)
    belief, mean = np.empty((2, size)), np.zeros(2)
    for axis in range(2):
        row, peak, total = belief[axis], -math.inf, 0.0
        for cell in range(size):
            miss = cell - reading[axis]
            row[cell] = math.log(max(prior[axis, cell], NEGLIGIBLE)) - miss**2 / (2 * variance)
            peak = max(peak, row[cell])
        for cell in range(size):
            row[cell] = math.exp(row[cell] - peak)
            total += row[cell]
        for cell in range(size):
            row[cell] /= total
            mean[axis] += cell * row[cell]
    return belief, mean


@kernel("f8[:,::1](f8[:,::1], f8[::1], f8)")
def predict(belief: Floats, velocity: Floats, spread: float) -> Floats:
    """The belief a step later: the body keeps its velocity, give or take a normal `spread`."""
    size = belief.shape[1]
    later, transition = np.zeros((2, size)), np.empty(2 * size)
    for axis in range(2):
        for shift in range(-size, size):
            miss = (shift - velocity[axis]) / spread
            transition[size + shift] = max(math.exp(-(miss**2) / 2), 1e-150)
        row = later[axis]
        for source in range(size):
            # Skipping what cannot matter makes a large grid cost no more than its visible part.
            if belief[axis, source] > UNLIKELY:
                for cell in range(size):
                    row[cell] += belief[axis, source] * transition[size + cell - source]
        total = row.sum()
        for cell in range(size):
            row[cell] /= total
    return later


@kernel("Tuple((i8[:,::1], f8[::1]))(f8[:,::1], i8)")
def likeliest(belief: Floats, beam: int) -> tuple[Ints, Floats]:
    """The beam: the likeliest cells, not renormalised. Ties go to the lower x, then the lower y."""
    cells, chances = np.zeros((beam, 2), np.int64), np.zeros(beam)
    y_peak = belief[1].max()

    for x in range(belief.shape[1]):
        if belief[0, x] * y_peak < max(chances[-1], UNLIKELY):
            continue
        for y in range(belief.shape[1]):
            chance, rank = belief[0, x] * belief[1, y], beam
            while rank and chance >= UNLIKELY and chance > chances[rank - 1]:
                rank -= 1
            if rank < beam:
                for lower in range(beam - 1, rank, -1):
                    chances[lower] = chances[lower - 1]
                    cells[lower, 0], cells[lower, 1] = cells[lower - 1, 0], cells[lower - 1, 1]
                chances[rank], cells[rank, 0], cells[rank, 1] = chance, x, y
    return cells, chances


@kernel("void(f8[:,::1], i8, i8, i8[:,::1], f8[::1], f8, f8)")
def _add_costs(
    costs: Floats,
    left: int,
    top: int,
    cells: Ints,
    chances: Floats,
    distance_cost: float,
    collision_cost: float,
) -> None:
    for index in range(len(chances)):
        for x in range(costs.shape[0]):
            for y in range(costs.shape[1]):
                distance = abs(left + x - cells[index, 0]) + abs(top + y - cells[index, 1])
                cost = distance_cost * distance if distance else collision_cost
                costs[x, y] += chances[index] * cost
