"""Motion, sight and cost: the one copy that the game, the planners and the practice task use."""

import numpy as np
from numpy.typing import NDArray

from arena.arrays import Floats, Ints
from arena.kernels import kernel


@kernel("UniTuple(i8, 2)(i8, i8, i8, i8, i8)")
def advance(
    position: int, velocity: int, acceleration: int, size: int, top_speed: int
) -> tuple[int, int]:
    """The next position and velocity along one axis. A wall stops the member."""
    velocity = min(max(velocity + acceleration, -top_speed), top_speed)
    position += velocity
    if 0 <= position < size:
        return position, velocity
    return min(max(position, 0), size - 1), 0


@kernel("f8(i8, i8, f8, f8)")
def axis_cost(offset: int, velocity: int, distance_cost: float, speed_cost: float) -> float:
    """One axis's share of 5 Dist + 10 Vel, the paper's cost without collisions."""
    return distance_cost * abs(offset) + speed_cost * velocity**2


@kernel("b1(i8, i8, i8)")
def in_view(x_offset: int, y_offset: int, view: int) -> bool:
    """Whether a body at this offset can be seen."""
    return abs(x_offset) <= view and abs(y_offset) <= view


@kernel("Tuple((f8[::1], i8[::1]))(i8[:,::1], i8[:,::1], i8[:,::1], i8, i8, UniTuple(f8, 3))")
def fly(
    bodies: Ints,
    velocities: Ints,
    accelerations: Ints,
    size: int,
    top_speed: int,
    weights: tuple[float, float, float],
) -> tuple[Floats, Ints]:
    """Move the members in place, and give each one's cost and collisions for the step.

    Row 0 of `bodies` is the leader, already at its new cell.
    """
    distance_cost, speed_cost, collision_cost = weights
    seats = len(velocities)
    costs, collisions = np.zeros(seats), np.zeros(seats, np.int64)
    for seat in range(seats):
        for axis in range(2):
            position, velocity = advance(
                bodies[seat + 1, axis],
                velocities[seat, axis],
                accelerations[seat, axis],
                size,
                top_speed,
            )
            bodies[seat + 1, axis], velocities[seat, axis] = position, velocity
            costs[seat] += axis_cost(
                position - bodies[0, axis], velocity, distance_cost, speed_cost
            )
    for seat in range(seats):
        x, y = bodies[seat + 1, 0], bodies[seat + 1, 1]
        for body in range(seats + 1):
            collisions[seat] += body != seat + 1 and bodies[body, 0] == x and bodies[body, 1] == y
        costs[seat] += collision_cost * collisions[seat]
    return costs, collisions


@kernel("Tuple((f8[:,::1], b1[::1]))(i8[:,::1], i8, f8[:,:,::1], i8)")
def sense(bodies: Ints, seat: int, errors: Floats, view: int) -> tuple[Floats, NDArray[np.bool_]]:
    """One member's readings and which bodies it sees, with `errors` by seat, body and axis."""
    readings, visible = np.zeros((len(bodies), 2)), np.zeros(len(bodies), np.bool_)
    x, y = bodies[seat + 1, 0], bodies[seat + 1, 1]
    for body in range(len(bodies)):
        if body != seat + 1 and in_view(bodies[body, 0] - x, bodies[body, 1] - y, view):
            visible[body] = True
            for axis in range(2):
                readings[body, axis] = bodies[body, axis] + errors[seat, body, axis]
    return readings, visible
