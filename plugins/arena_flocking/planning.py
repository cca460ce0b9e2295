"""Dynamic programming over position and velocity, for the tracker and the clairvoyant bound.

Along one axis, a state is `position * velocities + velocity + top_speed`. A value table has a row
per x state and a column per y state. The axes move independently, so the best of nine actions is
the best of three along y and then of three along x.
"""

from functools import lru_cache

import numpy as np

from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_flocking.dynamics import advance
from arena_flocking.rules import PublicRules


class Planner:
    """The motion of a lone member under some rules, as tables."""

    def __init__(self, rules: PublicRules) -> None:
        self.rules = rules
        self.velocities = 2 * rules.top_speed + 1
        self.successors = _successors(rules.size, rules.top_speed)
        speeds = np.arange(-rules.top_speed, rules.top_speed + 1.0)
        self.effort = rules.speed_cost * speeds**2

    def state(self, position: Ints, velocity: Ints | int) -> Ints:
        """The state along each axis."""
        return position * self.velocities + velocity + self.rules.top_speed

    def reach(self, position: Ints, steps: int) -> tuple[slice, slice]:
        """The cells along x and y that a member might get to in so many steps."""
        span = steps * self.rules.top_speed
        x, y = position.tolist()
        return (
            slice(max(x - span, 0), min(x + span + 1, self.rules.size)),
            slice(max(y - span, 0), min(y + span + 1, self.rules.size)),
        )

    def action_costs(self, position: Ints, velocity: Ints, cells: Floats) -> Floats:
        """The least total cost after each first action, indexed by (ax + 1, ay + 1).

        `cells[k]` is the cost of being in each cell of `reach(position, len(cells))` after
        `k + 1` steps. The cost of speed is added here.
        """
        count = self.velocities
        xs, ys = self.reach(position, len(cells))
        left, top = xs.start, ys.start
        value = np.zeros((cells.shape[1] * count, cells.shape[2] * count))
        for step in range(len(cells) - 1, -1, -1):
            within = cells[step, xs.start - left : xs.stop - left, ys.start - top : ys.stop - top]
            _charge(value, within, self.effort)
            if step:
                earlier_xs, earlier_ys = self.reach(position, step)
                value = _back_up(value, self._moves(earlier_xs, xs), self._moves(earlier_ys, ys))
                xs, ys = earlier_xs, earlier_ys
        x_next, y_next = self.successors[self.state(position, velocity)]
        return np.asarray(value[x_next - xs.start * count][:, y_next - ys.start * count])

    def _moves(self, before: slice, after: slice) -> Ints:
        """The successors of the states in some cells, counted from the first cell of `after`."""
        count = self.velocities
        first: int = after.start * count
        return self.successors[before.start * count : before.stop * count] - first

    def clairvoyant_costs(self, path: Ints, starts: Ints) -> Floats:
        """The least cost from rest at each start, alone and knowing the leader's whole path."""
        rules, successors = self.rules, self.successors
        line = np.arange(rules.size)
        value = np.zeros((len(successors), len(successors)))
        for x, y in path[:0:-1].tolist():
            cells = rules.distance_cost * np.add.outer(
                np.abs(line - x), np.abs(line - y), dtype=float
            )
            cells[x, y] = rules.collision_cost
            _charge(value, cells, self.effort)
            value = _back_up(value, successors, successors)
        states = self.state(starts, 0)
        return value[states[:, 0], states[:, 1]]


def accelerations(index: int) -> Ints:
    """The action at a flat index into `Planner.action_costs`."""
    return np.array((index // 3 - 1, index % 3 - 1))


@lru_cache(maxsize=8)
def _successors(size: int, top_speed: int) -> Ints:
    """The next state along one axis, by state and acceleration + 1."""
    moves = np.array(
        [
            [advance(position, velocity, push, size, top_speed) for push in (-1, 0, 1)]
            for position in range(size)
            for velocity in range(-top_speed, top_speed + 1)
        ]
    )
    table: Ints = moves[..., 0] * (2 * top_speed + 1) + moves[..., 1] + top_speed
    return table


@kernel("void(f8[:,::1], f8[:,:], f8[::1])")
def _charge(value: Floats, cells: Floats, effort: Floats) -> None:
    """Add to each state's value the cost of the step that ends in it."""
    count = len(effort)
    row = np.empty(value.shape[1])
    for x in range(cells.shape[0]):
        for y in range(cells.shape[1]):
            for vy in range(count):
                row[y * count + vy] = cells[x, y] + effort[vy]
        for vx in range(count):
            target, extra = value[x * count + vx], effort[vx]
            for column in range(len(row)):
                target[column] += row[column] + extra


@kernel("f8[:,::1](f8[:,::1], i8[:,::1], i8[:,::1])")
def _back_up(value: Floats, x_next: Ints, y_next: Ints) -> Floats:
    """The value one step earlier: for each pair of states, the least among its successors."""
    earlier = np.empty((len(x_next), len(y_next)))
    best = np.empty(value.shape[1])
    for x in range(len(x_next)):
        less, same, more = value[x_next[x, 0]], value[x_next[x, 1]], value[x_next[x, 2]]
        for y in range(len(best)):
            best[y] = min(less[y], same[y], more[y])
        for y in range(len(y_next)):
            earlier[x, y] = min(best[y_next[y, 0]], best[y_next[y, 1]], best[y_next[y, 2]])
    return earlier
