"""OpenSpiel's games as one arena. This module needs no OpenSpiel, so it loads without the extra."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from importlib import util
from typing import TYPE_CHECKING, Annotated, ClassVar

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import AgentEntry, Arena, Game, InputError, ModelBuilder, View, hookimpl
from arena.scene import Scene
from arena_openspiel.drawing import draw
from arena_openspiel.rules import MOST_SEATS, Observation, Setup, SpielRules

if TYPE_CHECKING:
    from arena_openspiel.catalogue import Kind

__all__ = ["Observation", "Setup"]


class OpenSpiel(Arena[SpielRules]):
    name = "openspiel"
    summary = "OpenSpiel's board, card and matrix games (needs the openspiel extra)"
    rules = SpielRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "backgammon": {"game": "backgammon"},
        "chess": {"game": "chess"},
        "connect-four": {"game": "connect_four"},
        "go-9": {"game": "go", "options": {"board_size": 9}},
        "leduc-poker": {"game": "leduc_poker"},
        "tictactoe": {"game": "tic_tac_toe"},
    }
    brief: ClassVar[Mapping[str, object]] = {"moves": 200}
    observation = Observation
    action = Annotated[int, Meta(description="One of the observation's legal actions")]
    setup = Setup
    seats = (1, MOST_SEATS)
    field = ("random", "first")

    def game(self, rules: SpielRules, seats: int, seed: int) -> Game:
        kind = _kind(rules)
        from arena_openspiel.game import SpielGame

        return SpielGame(kind, rules, seed)

    def seat_range(self, rules: SpielRules) -> tuple[int, int]:
        seats = _kind(rules).seats
        return seats, seats

    def sides(self, rules: SpielRules) -> Sequence[int] | None:
        return _kind(rules).sides

    def comparison_rules(self, rules: SpielRules) -> Mapping[str, object]:
        opening = _kind(rules).usual_opening()
        return {"opening": opening} if opening else {}

    def forfeit(self, rules: SpielRules) -> float:
        if rules.game == SpielRules().game:  # listing the arena must not need the extra
            return -1.0
        return _kind(rules).lowest

    def has_forward_model(self, rules: SpielRules) -> bool:
        return _kind(rules).has_model

    def forward_model(
        self, rules: SpielRules, setup: Setup, seat: int, seats: int, rng: np.random.Generator
    ) -> ModelBuilder:
        from arena_openspiel.model import ModelFactory

        return ModelFactory(_kind(rules), rng)

    def for_trainers(self, rules: SpielRules, setup: Setup, observation: Observation) -> object:
        return {"observation": observation.tensor.reshape(setup.shape)}

    def action_mask(self, setup: Setup, observation: Observation) -> NDArray[np.bool_]:
        mask = np.zeros(setup.actions, np.bool_)
        mask[observation.legal] = True
        return mask

    def draw(self, view: View) -> Scene:
        return draw(view)


_kinds: dict[tuple[object, ...], Kind] = {}


def _kind(rules: SpielRules) -> Kind:
    """Load the game that the rules name, once in each process."""
    key = rules.game, *((name, type(value), value) for name, value in rules.options.items())
    if key not in _kinds:
        if not util.find_spec("pyspiel"):
            raise InputError(
                "the openspiel arena needs OpenSpiel. "
                "In Arena's folder, run: pip install '.[openspiel]'"
            )
        from arena_openspiel.catalogue import load_kind

        _kinds[key] = load_kind(rules)
    return _kinds[key]


@hookimpl
def arena_arenas() -> list[OpenSpiel]:
    return [OpenSpiel()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("openspiel", name, f"arena_openspiel.agents:{agent}", summary)
        for name, agent, summary in [
            ("random", "Random", "Plays any legal action"),
            ("first", "First", "Plays the first legal action"),
        ]
    ]
