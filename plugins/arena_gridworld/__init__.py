"""Many walkers learn a 5×5 grid from one global reward."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Annotated, ClassVar

from msgspec import Meta

from arena import AgentEntry, Arena, Game, StudyEntry, TimeLimits, View, hookimpl
from arena.scene import Scene
from arena_gridworld import drawing
from arena_gridworld.rules import ACTIONS, STATES, GridRules, Observation

if TYPE_CHECKING:
    from arena.task import Task

__all__ = ["ACTIONS", "STATES", "Observation"]


class GridWorld(Arena[GridRules]):
    name = "gridworld"
    summary = "Many walkers learn a 5×5 grid from one global reward"
    rules = GridRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {"afrl": {"shuffle": False}}
    observation = Observation
    action = Annotated[
        list[Annotated[int, Meta(ge=0, lt=ACTIONS)]],
        Meta(description="A move for each walker. Unshuffled: 0 north, 1 east, 2 south, 3 west"),
    ]
    seats = (1, 64)
    field = ("random", "q-learning", "kalman", "kalman-plus")
    format = "solo"
    brief: ClassVar[Mapping[str, object]] = {"steps": 6000}
    practice = "seed"
    no_task = "Each match hides its map. Enter kalman-cmac, or use --preset afrl."

    def game(self, rules: GridRules, seats: int, seed: int) -> Game:
        from arena_gridworld.game import GridGame

        return GridGame(rules, seats, seed)

    def time_limits(self, rules: GridRules) -> TimeLimits:
        # A remote seat pays for a round trip on every step, and a learner in plain Python for
        # every walker. Ten milliseconds a step covers a campus network.
        per_step = 0.01 + 5e-5 * rules.walkers
        return TimeLimits(move=1 + 1e-3 * rules.walkers, match=120 + per_step * rules.steps)

    def has_task(self, rules: GridRules) -> bool:
        return not rules.shuffle

    def task(self, rules: GridRules, seed: int) -> Task:
        from arena_gridworld.task import walker_task

        return walker_task(seed)

    def draw(self, view: View) -> Scene:
        return drawing.draw(view)


@hookimpl
def arena_arenas() -> list[GridWorld]:
    return [GridWorld()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("gridworld", name, f"arena_gridworld.agents.{agent}", summary)
        for name, agent, summary in [
            ("random", "q_learning:Random", "Moves at random"),
            ("q-learning", "q_learning:QLearning", "Q-learning from the global reward"),
            ("kalman", "q_learning:Kalman", "Q-learning from a Kalman filter's local reward"),
            ("kalman-cmac", "kalman_cmac:KalmanCmac", "CMAC from a Kalman filter's local reward"),
            (
                "kalman-plus",
                "kalman_plus.agent:KalmanPlus",
                "Predicts the crowd, and explores only in doubt",
            ),
        ]
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    return [
        StudyEntry(f"gridworld-{name}", f"arena_gridworld.studies.{study}", summary)
        for name, study, summary in [
            ("interference", "crowds:Interference", "Ten walkers without and with a Kalman filter"),
            ("scaling", "crowds:Scaling", "Q-learning and the Kalman filter as the crowd grows"),
            ("learning-rate", "parameters:LearningRate", "The Kalman learner's learning rate"),
            ("exploration", "parameters:Exploration", "The Kalman learner's epsilon by crowd size"),
            ("variance", "parameters:Variance", "The Kalman variance"),
            ("outlook", "outlook:Outlook", "Communication, softmax with cooling, and CMAC"),
        ]
    ]
