"""One flight of a flock behind its leader."""

from collections.abc import Mapping
from functools import cached_property

import numpy as np

from arena import Choices, Game, stream
from arena.arrays import Floats, Ints
from arena_flocking.dynamics import fly, sense
from arena_flocking.planning import Planner
from arena_flocking.rules import LEADER, FlockingRules, Observation, PublicRules
from arena_flocking.scenario import draw_scenario


class FlockingGame(Game):
    choices = Choices(3, shape=(2,), first=-1)
    rules: PublicRules

    def __init__(self, rules: FlockingRules, seats: int, seed: int) -> None:
        self.rules = rules
        self.scenario = draw_scenario(rules, seats, seed)
        self.noise = self.scenario.noise
        self.bodies = np.vstack((self.scenario.path[0], self.scenario.starts))
        self.velocities = np.zeros((seats, 2), dtype=np.int64)
        self.costs = np.zeros(seats)
        self.collisions = np.zeros(seats, dtype=np.int64)
        self.sensor = stream(seed, "readings")
        self.errors = self._draw_errors(self.sensor)

    def _draw_errors(self, rng: np.random.Generator) -> Floats:
        # Unseen bodies get errors too, so that nobody's moves shift anybody's luck.
        return rng.normal(0, self.noise, (len(self.costs), len(self.bodies), 2))

    def observe(self) -> dict[int, Observation]:
        if self.time == self.rules.steps:
            return {}
        return {
            seat: Observation(
                self.time,
                self.bodies[seat + 1].copy(),
                self.velocities[seat].copy(),
                self.noise,
                *sense(self.bodies, seat, self.errors, self.rules.view),
            )
            for seat in range(len(self.costs))
        }

    def idle(self, seat: int) -> Ints:
        return np.asarray(-np.sign(self.velocities[seat]))

    def step(self, actions: Mapping[int, Ints]) -> None:
        self.time += 1
        self.bodies[LEADER] = self.scenario.path[self.time]
        self._fly(actions)
        self.errors = self._draw_errors(self.sensor)

    def _fly(self, actions: Mapping[int, Ints]) -> None:
        rules = self.rules
        costs, collisions = fly(
            self.bodies,
            self.velocities,
            np.array([actions[seat] for seat in range(len(self.costs))]),
            rules.size,
            rules.top_speed,
            (rules.distance_cost, rules.speed_cost, rules.collision_cost),
        )
        self.costs += costs
        self.collisions += collisions

    def truncated(self) -> bool:
        return True

    def scores(self) -> list[float]:
        return [0.0 - cost for cost in self.costs.tolist()]

    def metrics(self, seat: int) -> dict[str, float]:
        return {"collisions": float(self.collisions[seat]), "bound": float(self._bounds[seat])}

    @cached_property
    def _bounds(self) -> Floats:
        return Planner(self.rules).clairvoyant_costs(self.scenario.path, self.scenario.starts)

    def backdrop(self) -> object:
        return {"size": self.rules.size, "steps": self.rules.steps, "noise": self.noise}

    def snapshot(self) -> object:
        return {"bodies": self.bodies.tolist(), "collisions": self.collisions.tolist()}
