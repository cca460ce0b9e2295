"""Flocking behind a leader.

After Christopher Naughton, "Multi-Agent Flocking Behavior using a Modified POMDP".
"""

from __future__ import annotations

from functools import partial
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from arena import (
    AgentEntry,
    Arena,
    Game,
    ModelBuilder,
    Seat,
    StudyEntry,
    TimeLimits,
    View,
    hookimpl,
)
from arena.adapter import Adapter
from arena.scene import Scene
from arena_flocking.drawing import draw
from arena_flocking.rules import LEADER, FlockingRules, Observation, PublicRules

if TYPE_CHECKING:
    from arena.task import Task

__all__ = ["LEADER", "Observation", "PublicRules"]

_SMALL = {"size": 11, "steps": 20, "starts": [[1, 1]], "noise": 0.1}
_SMALL_CIRCLE = _SMALL | {"leader": "circle", "radius": 4, "period": 13, "phase": 0}


class Flocking(Arena[FlockingRules]):
    name = "flocking"
    summary = "Follow a leader through noise, slowly and without collisions"
    rules = FlockingRules
    public_rules = PublicRules
    presets: ClassVar = {
        "still": _SMALL | {"leader": "still"},
        "circle": _SMALL_CIRCLE,
        "noisy-circle": _SMALL_CIRCLE | {"noise": 3},
        "big": {"noise": 0.1, "leader": "circle", "radius": 8, "period": 40, "phase": 0},
    }
    observation = Observation
    action = Annotated[
        tuple[Literal[-1, 0, 1], Literal[-1, 0, 1]],
        Meta(description="The accelerations along x and y"),
    ]
    seats = (1, 256)
    field = ("still", "boids", "pomdp", "tracker")
    seeds = 50
    practice = "tournament"
    former_rules: ClassVar = {"practice": "alone"}

    def game(self, rules: FlockingRules, seats: int, seed: int) -> Game:
        from arena_flocking.game import FlockingGame

        return FlockingGame(rules, seats, seed)

    def seat_range(self, rules: FlockingRules) -> tuple[int, int]:
        fewest, most = self.seats
        return fewest, min(most, rules.size**2 - 1)

    def forfeit(self, rules: FlockingRules) -> float:
        """Minus the cost of a whole flight at top speed, as far from the leader as can be."""
        per_axis = rules.distance_cost * (rules.size - 1) + rules.speed_cost * rules.top_speed**2
        return -2 * per_axis * rules.steps

    def time_limits(self, rules: FlockingRules) -> TimeLimits:
        return TimeLimits(match=max(TimeLimits().match, 0.05 * rules.steps))

    def task(self, rules: PublicRules, seed: int) -> Task:
        from arena_flocking.tasks.alone import alone_task
        from arena_flocking.tasks.flock import flock_task

        return alone_task(rules, seed) if rules.practice == "alone" else flock_task(rules, seed)

    def adapter(self, seat: Seat) -> Adapter:
        from arena_flocking.tasks.features import FlockAdapter

        return FlockAdapter(seat)

    def forward_model(
        self, rules: PublicRules, setup: None, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_flocking.model import FlockingModel

        return partial(FlockingModel, rules, seat, rng)

    def draw(self, view: View) -> Scene:
        return draw(view)


@hookimpl
def arena_arenas() -> list[Flocking]:
    return [Flocking()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("flocking", name, f"arena_flocking.agents.{reference}", summary)
        for name, reference, summary in [
            ("still", "baselines:Still", "Never moves"),
            ("random", "baselines:Random", "Accelerates at random"),
            ("boids", "baselines:Boids", "Reynolds's cohesion, alignment and separation"),
            ("pomdp", "pomdp:Pomdp", "The paper's agent: beliefs, a beam and a short lookahead"),
            ("tracker", "tracker.agent:Tracker", "Infers the leader's motion, and plans far ahead"),
        ]
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    return [
        StudyEntry(name, f"arena_flocking.studies:{study}", summary)
        for name, study, summary in [
            ("flocking-horizon", "Horizon", "Naughton's Table 1: horizon, noise and the leader"),
            ("flocking-size", "FlockSize", "Naughton's Figure 4: cost per member by flock size"),
        ]
    ]
