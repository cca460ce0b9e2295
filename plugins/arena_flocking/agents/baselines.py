"""Members that do not plan."""

from dataclasses import dataclass
from typing import Annotated

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import Agent
from arena_flocking.rules import LEADER, Observation

NEIGHBOURHOOD = 4
"""The Manhattan distance within which a boid matches another member's velocity."""
PERSONAL_SPACE = 2
"""The straight distance within which a boid steers away from a body."""

Gain = Annotated[float, Meta(ge=0, le=100)]


class Still(Agent):
    """Never moves."""

    def act(self, observation: Observation) -> tuple[int, int]:
        return 0, 0


class Random(Agent):
    """Accelerates at random."""

    def act(self, observation: Observation) -> NDArray[np.int64]:
        return self.seat.rng.integers(-1, 2, size=2)


@dataclass
class Boids(Agent):
    """The three rules of Craig Reynolds, "Flocks, Herds, and Schools", with a leader to follow.

    Readings are smoothed by an alpha-beta filter.
    """

    cohesion: Gain = 0.2
    alignment: Gain = 0.5
    separation: Gain = 0.5
    alpha: Annotated[float, Meta(gt=0, le=1)] = 0.9

    def start(self) -> None:
        bodies = self.seat.count + 1
        self.places = np.zeros((bodies, 2))
        self.velocities = np.zeros((bodies, 2))
        self.seen = np.zeros(bodies, dtype=np.bool_)

    def act(self, observation: Observation) -> NDArray[np.int64]:
        self._smooth(observation)
        position = observation.position
        target = self.places[LEADER] if self.seen[LEADER] else self.seat.rules.centre
        wanted = (
            self.cohesion * (target - position)
            + self.alignment * self._common_velocity(position)
            + self.separation * self._escape(position)
        )
        velocity = np.rint(wanted).clip(-1, 1).astype(np.int64)
        return np.asarray(np.sign(velocity - observation.velocity))

    def _smooth(self, observation: Observation) -> None:
        followed = (self.seen & observation.visible)[:, None]
        expected = self.places + self.velocities
        error = observation.readings - expected
        beta = self.alpha**2 / (2 - self.alpha)
        self.places = np.where(followed, expected + self.alpha * error, observation.readings)
        self.velocities = np.where(followed, self.velocities + beta * error, 0.0)
        self.seen = observation.visible

    def _common_velocity(self, position: NDArray[np.int64]) -> NDArray[np.float64]:
        near = np.abs(self.places - position).sum(axis=1) <= NEIGHBOURHOOD
        near[LEADER] = True
        velocities = self.velocities[near & self.seen]
        return np.asarray(velocities.sum(axis=0) / max(len(velocities), 1))

    def _escape(self, position: NDArray[np.int64]) -> NDArray[np.float64]:
        away = position - (self.places + self.velocities)[self.seen]
        lengths = np.hypot(*away.T)
        close = lengths < PERSONAL_SPACE
        push = np.zeros(2)
        for offset, length in zip(away[close], lengths[close], strict=True):
            push += offset / (length * max(length, 0.5)) if length else self.seat.rng.normal(size=2)
        return push
