"""Fuel-limited UAVs that fly to uncertain targets, alone or against rival teams.

The mission is that of the paper on the intelligent cooperative control architecture (iCCA).
"""

from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
from msgspec import Meta, structs
from numpy.typing import NDArray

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
from arena_uav.rules import Observation, UavRules
from arena_uav.scenario import CRASH_PENALTY, PAPER, Scenario, Target

if TYPE_CHECKING:
    from arena.task import Task

__all__ = ["PAPER", "Observation", "Scenario", "Target"]

AGENTS = {
    "random": ("baselines:Random", "Makes any legal move, and nearly always crashes"),
    "cbba": ("cbba.agent:OpenLoop", "Shares out the targets by one auction before take-off"),
    "cbba-replan": ("cbba.agent:Replanning", "Holds a new auction at every step"),
    "actor-critic": (
        "actor_critic.agent:ActorCritic",
        "Learns the scenario from nothing, in a table",
    ),
    "icca": ("actor_critic.agent:Icca", "The actor-critic with CBBA's advice and a risk override"),
    "optimal": ("baselines:Optimal", "The exact solution of a small solo mission"),
    "ace": ("ace.agent:Ace", "Plans joint routes at any size, and predicts its rivals"),
}


class Uav(Arena[UavRules]):
    name = "uav"
    summary = "A team of fuel-limited UAVs collects uncertain targets, solo or in a duel"
    rules = UavRules
    presets: ClassVar = {"large": {"uavs": 6, "nodes": 30, "horizon": 20}}
    steady: ClassVar = {"scenario": "paper"}
    observation = Observation
    action = Annotated[
        list[int], Meta(description="For each UAV, a neighbouring node or the one that it is on")
    ]
    setup = Scenario
    seats = (1, 8)
    group = 2
    field = tuple(AGENTS)
    format = "solo"

    def game(self, rules: UavRules, seats: int, seed: int) -> Game:
        from arena_uav.game import UavGame

        return UavGame(rules, seats, seed)

    def forfeit(self, rules: UavRules) -> float:
        return rules.fixed.crash_penalty if rules.fixed else CRASH_PENALTY

    def time_limits(self, rules: UavRules) -> TimeLimits:
        moves = rules.episodes * (rules.fixed or rules).horizon
        return TimeLimits(match=max(TimeLimits().match, 0.1 * moves))

    def steady_rules(self, given: Mapping[str, object]) -> Mapping[str, object]:
        """Random scenarios have steady shapes once their size is fixed."""
        sized = given.keys() & {"uavs", "nodes", "horizon"}
        if given.get("scenario", "random" if sized else "paper") == "random":
            return {"uavs": 3, "nodes": 10}
        return self.steady

    def for_trainers(self, rules: UavRules, setup: Scenario, observation: Observation) -> object:
        """A scenario that changes with the seed is part of what a policy must see."""
        if rules.fixed:
            return observation
        chart = setup.chart
        return structs.asdict(observation) | {
            "edges": chart.distance[1:, 1:] == 1,
            "target_node": chart.site,
            "target_p": chart.p,
            "target_reward": chart.reward,
            "target_window": np.column_stack((chart.opens, chart.closes)),
        }

    def action_mask(self, setup: Scenario, observation: Observation) -> NDArray[np.bool_]:
        mask = np.zeros((len(observation.nodes), setup.nodes), np.bool_)
        for uav, moves in enumerate(map(setup.moves, observation.nodes, observation.fuel)):
            mask[uav, np.subtract(moves, 1)] = True
        return mask

    def task(self, rules: UavRules, seed: int) -> "Task":
        from arena_uav.task import advantage_task

        return advantage_task(self, rules, seed)

    def adapter(self, seat: Seat) -> Adapter:
        from arena_uav.adapter import UavAdapter

        return UavAdapter(seat)

    def forward_model(
        self, rules: UavRules, setup: Scenario, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_uav.model import UavModel

        setup.moves(setup.base, 1)  # a large scenario works out its routes now, not in a move
        return partial(UavModel, rules, setup, seat, rng)

    def draw(self, view: View) -> Scene:
        from arena_uav.drawing import draw

        return draw(view)


@hookimpl
def arena_arenas() -> list[Uav]:
    return [Uav()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("uav", name, f"arena_uav.agents.{reference}", summary)
        for name, (reference, summary) in AGENTS.items()
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    summary = "iCCA against CBBA, the actor-critic and the optimum (Figures 4 and 5)"
    return [StudyEntry("icca", "arena_uav.studies:IccaStudy", summary)]
