"""The forward model: a flight from one member's observation, with guesses for what it lacks."""

from collections.abc import Mapping, Sequence

import numpy as np

from arena import ForwardModel
from arena.arrays import Ints
from arena_flocking.game import FlockingGame
from arena_flocking.rules import Observation, PublicRules

PLACEMENT_DRAWS = 20


class FlockingModel(FlockingGame, ForwardModel):
    """Each body that is seen starts in the cell of its reading, and any other in one out of view.

    One observation shows no motion but the member's own. So the others start at rest, and the
    leader stays where it is. An agent that knows better may write to `bodies` and `velocities`.
    """

    horizon = 8

    def __init__(
        self, rules: PublicRules, seat: int, rng: np.random.Generator, observation: Observation
    ) -> None:
        self.rules, self.rng = rules, rng
        self.time, self.noise = observation.step, observation.noise
        seats = len(observation.readings) - 1
        self.bodies = np.rint(observation.readings).clip(0, rules.size - 1).astype(np.int64)
        for body in np.flatnonzero(~observation.visible):
            self.bodies[body] = self._out_of_view(observation.position)
        self.bodies[seat + 1] = observation.position
        self.velocities = np.zeros((seats, 2), np.int64)
        self.velocities[seat] = observation.velocity
        self.costs = np.zeros(seats)
        self.collisions = np.zeros(seats, np.int64)
        self.step_time = 15e-6 + 10e-6 * seats

    def _out_of_view(self, position: Ints) -> Ints:
        """Draw a few cells, and give the first that is out of view, or else the first."""
        cells = self.rng.integers(self.rules.size, size=(PLACEMENT_DRAWS, 2))
        unseen = np.abs(cells - position).max(axis=1) > self.rules.view
        return np.asarray(cells[unseen.argmax()])

    def unshare(self) -> None:
        self.bodies, self.velocities = self.bodies.copy(), self.velocities.copy()
        self.costs, self.collisions = self.costs.copy(), self.collisions.copy()

    def acting(self) -> Sequence[int]:
        return range(len(self.costs) if self.time < self.rules.steps else 0)

    def observe(self) -> dict[int, Observation]:
        self.errors = self._draw_errors(self.rng)
        return super().observe()

    def sample(self, seat: int) -> Ints:
        """Mostly hold the course or brake, since a member that jerks about only pays for speed."""
        draw = self.rng.random()
        if draw < 0.5:
            return np.zeros(2, np.int64)
        return self.idle(seat) if draw < 0.9 else np.asarray(super().sample(seat))

    def step(self, actions: Mapping[int, Ints]) -> None:
        self.time += 1
        self._fly(actions)

    def metrics(self, seat: int) -> dict[str, float]:
        return {"collisions": float(self.collisions[seat])}

    def moves_left(self) -> int:
        return self.rules.steps - self.time
