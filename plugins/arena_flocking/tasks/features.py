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

FEATURES = 6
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

    They are the offset to the leader, the two velocities, and for each acceleration the chance of
    meeting another body, if the member coasts along the other axis.
    """
    position, velocity, across, drift = motion
    leader_velocity = tracks[LEADER * TRACK + VELOCITY + axis, lane]
    offset = tracks[LEADER * TRACK + PLACE + axis, lane] + leader_velocity - position
    features[0, lane] = min(max(offset / FAR, -1.0), 1.0)
    features[1, lane] = velocity / top_speed
    features[2, lane] = min(max(leader_velocity / top_speed, -1.0), 1.0)
    across, _ = advance(across, drift, 0, size, top_speed)
    variance = 0.3 + 0.4 * noise
    for action in range(3):
        along, _ = advance(position, velocity, action - 1, size, top_speed)
        risk = 0.0
        for top in range(0, bodies * TRACK, TRACK):
            if tracks[top + READINGS, lane]:
                squared = 0.0
                for index, own in (axis, along), (1 - axis, across):
                    ahead = tracks[top + PLACE + index, lane] + tracks[top + VELOCITY + index, lane]
                    squared += (ahead - own) ** 2
                if squared < 10 * variance:
                    risk += math.exp(-squared / (2 * variance)) / (math.tau * variance)
        features[3 + action, lane] = min(2 * risk, 1.0)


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
