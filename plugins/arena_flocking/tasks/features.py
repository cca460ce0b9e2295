"""What a learner makes of its readings of a flock. Its practice and its matches share this.

A member's tracks are the rows of one column, so that they can be part of a lane's state.
"""

import math

import numpy as np

from arena import Seat
from arena.adapter import Adapter
from arena.arrays import Floats, Ints
from arena.kernels import kernel
from arena_flocking.dynamics import advance
from arena_flocking.rules import LEADER, Observation

FEATURES = 7
FAR = 5.0
"""The offset, in cells, that the first feature calls 1."""

# A track has a place and a velocity along each axis, and the count of readings in a row.
PLACE, VELOCITY, READINGS, TRACK = 0, 2, 4, 5


@kernel("void(f8[:,::1], i8, i8, i8)")
def forget(tracks: Floats, lane: int, bodies: int, centre: int) -> None:
    """Begin the tracks. Until it is seen, the leader is looked for at the centre."""
    for row in range(bodies * TRACK):
        tracks[row, lane] = centre if row % TRACK < VELOCITY else 0.0


@kernel("void(f8[:,::1], i8, i8, b1, f8, f8, f8)")
def follow(
    tracks: Floats, lane: int, body: int, visible: bool, x: float, y: float, noise: float
) -> None:
    """Update a track with an alpha-beta filter, whose gains fall as the noise rises."""
    top = body * TRACK
    readings = tracks[top + READINGS, lane] = tracks[top + READINGS, lane] + 1 if visible else 0.0
    for axis, reading in enumerate((x, y)):
        place, velocity = top + PLACE + axis, top + VELOCITY + axis
        if not visible:
            tracks[velocity, lane] = 0.0
            continue
        alpha = 1 / (1 + 0.6 * noise)
        expected = tracks[place, lane] + tracks[velocity, lane]
        tracks[place, lane] = expected + max(alpha, 1 / readings) * (reading - expected)
        if readings > 1:
            tracks[velocity, lane] += alpha**2 / (2 - alpha) / 2 * (reading - expected)


@kernel()
def _meeting(x: float, y: float, noise: float) -> float:
    """Roughly the chance that a body which is expected at this offset is in the cell."""
    variance = 0.3 + 0.4 * noise
    squared = (x**2 + y**2) / variance
    return math.exp(-squared / 2) / (math.tau * variance) if squared < 10 else 0.0


@kernel("void(f8[:,::1], f8[:,::1], i8, i8, i8, UniTuple(i8, 4), i8, i8, f8)")
def describe(
    features: Floats,
    tracks: Floats,
    lane: int,
    bodies: int,
    axis: int,
    motion: tuple[int, int, int, int],
    size: int,
    top_speed: int,
    noise: float,
) -> None:
    """Write one axis's features, from the position and velocity along it and then across it.

    They are the offset to the leader, the two velocities, the position, the push away from the
    leader, that from the other members, and how much likelier a collision is after speeding up
    than after slowing down. Each body is taken to be where its track will be after this step.
    """
    position, velocity, across, drift = motion
    leader_velocity = tracks[LEADER * TRACK + VELOCITY + axis, lane]
    offset = tracks[LEADER * TRACK + PLACE + axis, lane] + leader_velocity - position
    across, _ = advance(across, drift, 0, size, top_speed)
    faster, _ = advance(position, velocity, 1, size, top_speed)
    slower, _ = advance(position, velocity, -1, size, top_speed)
    from_leader = from_others = risk = 0.0
    for top in range(0, bodies * TRACK, TRACK):
        if not tracks[top + READINGS, lane]:
            continue
        along = tracks[top + PLACE + axis, lane] + tracks[top + VELOCITY + axis, lane]
        aside = tracks[top + PLACE + 1 - axis, lane] + tracks[top + VELOCITY + 1 - axis, lane]
        squared = (position - along) ** 2 + (across - aside) ** 2 + 0.01
        push = (position - along) / math.sqrt(squared) / (1 + squared**2 / 16) / (1 + noise / 2)
        if top == LEADER * TRACK:
            from_leader = push
        else:
            from_others += push
        risk += _meeting(faster - along, across - aside, noise)
        risk -= _meeting(slower - along, across - aside, noise)
    values = (
        offset / FAR,
        velocity / top_speed,
        leader_velocity / top_speed,
        2 * position / (size - 1) - 1,
        from_leader,
        from_others,
        2 * risk,
    )
    for feature, value in enumerate(values):
        features[feature, lane] = min(max(value, -1.0), 1.0)


class FlockAdapter(Adapter):
    """A row for each axis. But for collisions the cost is their sum, so one policy serves both."""

    features = FEATURES
    actions = 3

    def __init__(self, seat: Seat) -> None:
        self._rules, self._bodies = seat.rules, seat.count + 1
        self._tracks = np.zeros((self._bodies * TRACK, 1))
        forget(self._tracks, 0, self._bodies, seat.rules.centre)

    def to_features(self, observation: Observation) -> Floats:
        rules, noise = self._rules, observation.noise
        for body, (x, y) in enumerate(observation.readings.tolist()):
            follow(self._tracks, 0, body, observation.visible[body], x, y, noise)
        axes = list(zip(observation.position.tolist(), observation.velocity.tolist(), strict=True))
        rows, settings = np.empty((2, FEATURES, 1)), (rules.size, rules.top_speed, noise)
        for axis, row in enumerate(rows):
            describe(
                row, self._tracks, 0, self._bodies, axis, axes[axis] + axes[1 - axis], *settings
            )
        return rows[..., 0]

    def to_action(self, indices: Ints) -> Ints:
        return indices - 1
