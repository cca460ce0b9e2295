"""The iterated prisoner's dilemma. This package is the template for arena authors."""

from typing import Annotated, Literal

from msgspec import Meta

from arena import AgentEntry, Arena, Seat, View, hookimpl
from arena.scene import Scene
from arena_dilemma.adapter import DilemmaAdapter
from arena_dilemma.drawing import draw
from arena_dilemma.game import DilemmaGame
from arena_dilemma.rules import COOPERATE, DEFECT, DilemmaRules, Observation

__all__ = ["COOPERATE", "DEFECT", "Observation"]


class Dilemma(Arena[DilemmaRules]):
    name = "dilemma"
    summary = "The iterated prisoner's dilemma"
    rules = DilemmaRules
    observation = Observation
    action = Annotated[Literal[0, 1], Meta(description="0 cooperates, 1 defects")]
    seats = (2, 2)
    field = ("cooperator", "defector", "tit-for-tat", "random")

    def game(self, rules: DilemmaRules, seats: int, seed: int) -> DilemmaGame:
        return DilemmaGame(rules)

    def adapter(self, seat: Seat) -> DilemmaAdapter:
        return DilemmaAdapter(seat)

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
        ]
    ]
