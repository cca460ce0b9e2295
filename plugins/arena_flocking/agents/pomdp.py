"""The agent of Christopher Naughton, "Multi-Agent Flocking Behavior using a Modified POMDP".

Noise and motion are independent by axis, so a belief over the grid is two vectors, one per axis.
"""

import math
from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import Agent
from arena.arrays import Floats, Ints
from arena.kernels import kernel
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
        bodies = self.seat.count + 1
        self.priors = np.empty((bodies, 2, rules.size))
        self.means = np.full((bodies, 2), np.nan)
        """Where each body was believed to be at the last step. NaN if it was out of view."""

    def act(self, observation: Observation) -> Ints:
        rules = self.seat.rules
        xs, ys = self.planner.reach(observation.position, self.horizon)
        cells = np.zeros((self.horizon, xs.stop - xs.start, ys.stop - ys.start))
        _look_ahead(
            self.priors,
            self.means,
            observation.readings,
            observation.visible,
            (observation.noise, self.spread, rules.distance_cost, rules.collision_cost),
            self.beam,
            cells,
            (xs.start, ys.start),
        )
        if not observation.visible[LEADER]:  # Appendix A: it wanders until the leader is in view
            return self.seat.rng.integers(-1, 2, size=2)
        # Figure 2 starts from a least cost of 0 and never updates it. This takes the true least,
        # and dynamic programming finds the same one as trying all 9^horizon sequences.
        costs = self.planner.action_costs(observation.position, observation.velocity, cells)
        cheapest = np.flatnonzero(costs <= costs.min() + TIE)
        return accelerations(int(cheapest[self.seat.rng.integers(len(cheapest))]))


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


@kernel("void(f8[:,::1], UniTuple(i8, 2), i8[:,::1], f8[::1], f8, f8)")
def _add_costs(
    costs: Floats,
    corner: tuple[int, int],
    cells: Ints,
    chances: Floats,
    distance_cost: float,
    collision_cost: float,
) -> None:
    """Section 3.3: add the sum of belief(s) cost(s) over a beam to each cell of a window."""
    for index in range(len(chances)):
        body_x, body_y = cells[index, 0] - corner[0], cells[index, 1] - corner[1]
        if 0 <= body_x < costs.shape[0] and 0 <= body_y < costs.shape[1]:
            costs[body_x, body_y] += chances[index] * collision_cost
        if distance_cost:
            for x in range(costs.shape[0]):
                for y in range(costs.shape[1]):
                    distance = abs(x - body_x) + abs(y - body_y)
                    costs[x, y] += chances[index] * distance_cost * distance


@kernel(
    "void(f8[:,:,::1], f8[:,::1], f8[:,::1], b1[::1], UniTuple(f8, 4), i8, f8[:,:,::1], "
    "UniTuple(i8, 2))"
)
def _look_ahead(
    priors: Floats,
    means: Floats,
    readings: Floats,
    visible: NDArray[np.bool_],
    model: tuple[float, float, float, float],
    beam: int,
    costs: Floats,
    corner: tuple[int, int],
) -> None:
    """Section 3.2: update each body's belief, and add its expected costs at each step ahead."""
    noise, spread, distance_cost, collision_cost = model
    for body in range(len(visible)):
        if not visible[body]:
            means[body] = np.nan
            continue
        first_sight = math.isnan(means[body, 0])
        if first_sight:
            priors[body] = 1 / priors.shape[2]
        belief, mean = correct(priors[body], readings[body], noise)
        velocity = np.zeros(2)
        for axis in range(2):
            velocity[axis] = 0 if first_sight else mean[axis] - means[body, axis]
            means[body, axis] = mean[axis]
        for step in range(len(costs)):
            belief = predict(belief, velocity, spread)
            if step == 0:
                for axis, cell in np.ndindex(belief.shape):
                    priors[body, axis, cell] = belief[axis, cell]
            cells, chances = likeliest(belief, beam)
            attraction = distance_cost if body == LEADER else 0.0
            _add_costs(costs[step], corner, cells, chances, attraction, collision_cost)
