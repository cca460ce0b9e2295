"""The iterated prisoner's dilemma. This package is the template for arena authors."""

from functools import partial
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

import numpy as np
from msgspec import Meta

from arena import AgentEntry, Arena, ModelBuilder, Seat, View, hookimpl
from arena.scene import Scene
from arena_dilemma.adapter import DilemmaAdapter
from arena_dilemma.drawing import draw
from arena_dilemma.game import DilemmaGame
from arena_dilemma.rules import COOPERATE, DEFECT, DilemmaRules, Observation

if TYPE_CHECKING:
    from arena.task import Task

__all__ = ["COOPERATE", "DEFECT", "Observation"]


class Dilemma(Arena[DilemmaRules]):
    name = "dilemma"
    summary = "The iterated prisoner's dilemma"
    rules = DilemmaRules
    presets: ClassVar = {"axelrod-second": {"rounds": 100_000, "prob_end": 0.00346}}
    observation = Observation
    action = Annotated[Literal[0, 1], Meta(description="0 cooperates, 1 defects")]
    seats = (2, 2)
    field = ("cooperator", "defector", "tit-for-tat", "random")
    sparring = (*field, "joss", "tit-for-two-tats", "suspicious-tit-for-tat", "win-stay-lose-shift")

    def game(self, rules: DilemmaRules, seats: int, seed: int) -> DilemmaGame:
        return DilemmaGame(rules, seed)

    def forfeit(self, rules: DilemmaRules) -> float:
        """No sound seat scores less, however long the match lasts."""
        return min(0.0, *rules.payoffs[COOPERATE], *rules.payoffs[DEFECT]) * rules.rounds

    def task(self, rules: DilemmaRules, seed: int) -> "Task":
        """The game is quick, so learners get three times the usual steps."""
        from arena.sparring import game_task

        return game_task(self, rules, seed, budget=1_500_000)

    def adapter(self, seat: Seat) -> DilemmaAdapter:
        return DilemmaAdapter(seat)

    def forward_model(
        self, rules: DilemmaRules, setup: None, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_dilemma.model import DilemmaModel

        return partial(DilemmaModel, rules, seat, rng)

    def draw(self, view: View) -> Scene:
        return draw(view)


@hookimpl
def arena_arenas() -> list[Dilemma]:
    return [Dilemma()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("dilemma", name, f"arena_dilemma.agents:{agent}", summary)
        for name, agent, summary in [
            ("cooperator", "Cooperator", "Always cooperates"),
            ("defector", "Defector", "Always defects"),
            ("tit-for-tat", "TitForTat", "Cooperates, then copies the rival's last move"),
            ("random", "Random", "Defects with probability p"),
            ("alternator", "Alternator", "Cooperates and defects in turn"),
            ("grim", "Grim", "Cooperates until the rival defects once, and never again"),
            ("tit-for-two-tats", "TitForTwoTats", "Defects only after two defections in a row"),
            ("two-tits-for-tat", "TwoTitsForTat", "Answers a defection with two"),
            ("suspicious-tit-for-tat", "SuspiciousTitForTat", "Defects, then copies the rival"),
            ("generous-tit-for-tat", "GenerousTitForTat", "Copies, but forgives with chance p"),
            ("joss", "Joss", "Copies, but returns cooperation only with chance p"),
            ("win-stay-lose-shift", "WinStayLoseShift", "Changes its move when the rival defects"),
            ("soft-majority", "SoftMajority", "Plays the rival's commoner move"),
            ("prober", "Prober", "Tests the rival, and exploits one that does not hit back"),
            ("extortioner", "Extortioner", "The zero-determinant strategy Extort-2"),
        ]
    ]
