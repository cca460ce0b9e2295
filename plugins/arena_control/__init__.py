"""The two control problems of Wright et al., Agents Technology Research, section 4.1.2."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from importlib import resources
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import AgentEntry, Arena, Game, ModelBuilder, StudyEntry, TimeLimits, View, hookimpl
from arena.arrays import layout
from arena.scene import Scene
from arena_control.drawing import draw_car, draw_pole
from arena_control.rules import CAR_STEPS, CarObservation, ControlRules, PoleObservation, PoleRules

if TYPE_CHECKING:
    from arena.task import Task

__all__ = ["CarObservation", "PoleObservation"]

FIELD = ("random", "rl-sane", "neat", "cmac")


class MountainCar(Arena[ControlRules]):
    name = "mountain-car"
    summary = "Rock an underpowered car out of a valley"
    rules = ControlRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {"afrl": {"starts": "fixed"}}
    observation = CarObservation
    action = Annotated[
        NDArray[np.int64],
        layout("i8", "cars"),
        Meta(description="For each car: 0 reverses, 1 coasts, 2 drives forward"),
    ]
    seats = (1, 1)
    field = FIELD
    format = "solo"
    practice = "seed"

    def game(self, rules: ControlRules, seats: int, seed: int) -> Game:
        from arena_control.car import CAR
        from arena_control.game import CarGame

        return CarGame(CAR, rules, seed)

    def task(self, rules: ControlRules, seed: int) -> Task:
        from arena_control.car import CAR
        from arena_control.task import car_task

        return car_task(CAR, seed, raw=rules.features == "raw")

    def forfeit(self, rules: ControlRules) -> float:
        return -CAR_STEPS

    def forward_model(
        self, rules: ControlRules, setup: None, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_control.model import CarModel

        return partial(CarModel, rules, rng)

    def draw(self, view: View) -> Scene:
        return draw_car(view)

    def starter(self) -> str:
        return _read_starter("starter_car.py")


class DoublePole(Arena[PoleRules]):
    name = "double-pole"
    summary = "Balance a long and a short pole on one cart"
    rules = PoleRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "afrl": {"starts": "fixed", "steps": 100_000}
    }
    brief: ClassVar[Mapping[str, object]] = {"steps": 500}
    observation = PoleObservation
    action = Annotated[
        NDArray[np.int64],
        layout("i8", "carts"),
        Meta(description="For each cart: 0 pushes left, 1 not at all, 2 right"),
    ]
    seats = (1, 1)
    field = FIELD
    format = "solo"
    practice = "seed"

    def game(self, rules: PoleRules, seats: int, seed: int) -> Game:
        from arena_control.game import PoleGame
        from arena_control.pole import POLE

        return PoleGame(POLE, rules, seed)

    def task(self, rules: PoleRules, seed: int) -> Task:
        from arena_control.pole import POLE
        from arena_control.task import pole_task

        return pole_task(POLE, rules.steps, seed, raw=rules.features == "raw")

    def time_limits(self, rules: PoleRules) -> TimeLimits:
        return TimeLimits(match=max(120.0, 0.005 * rules.steps))

    def forward_model(
        self, rules: PoleRules, setup: None, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_control.model import PoleModel

        return partial(PoleModel, rules, rng)

    def draw(self, view: View) -> Scene:
        return draw_pole(view)

    def starter(self) -> str:
        return _read_starter("starter_pole.py")


def _read_starter(name: str) -> str:
    return resources.files(__name__).joinpath(name).read_text(encoding="utf-8")


@hookimpl
def arena_arenas() -> list[MountainCar | DoublePole]:
    return [MountainCar(), DoublePole()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry(arena.name, "random", "arena_control.agents:Random", "Acts at random")
        for arena in (MountainCar, DoublePole)
    ]


@hookimpl
def arena_studies() -> list[StudyEntry]:
    return [
        StudyEntry(f"rl-sane-{name}", f"arena_control.studies:{study}", summary)
        for name, study, summary in [
            ("neat", "AgainstNeat", "RL-SANE against NEAT on the car and the pole"),
            ("cmac", "AgainstCmac", "RL-SANE against CMAC: updates, states and time"),
            ("bound", "StateBound", "A fixed state bound against small and large mutation"),
        ]
    ]
