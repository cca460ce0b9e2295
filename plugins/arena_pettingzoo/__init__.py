"""The bridge to PettingZoo and Gymnasium, in both directions.

Their games play here as the arena `pettingzoo`. Our arenas become their environments through
`parallel_env` and `gym_env`, and a `Policy` enters what was trained there. This module needs
neither library, so the plugin loads without the extra.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar

import numpy as np
from msgspec import Meta
from numpy.typing import NDArray

from arena import AgentEntry, Arena, Game, View, hookimpl
from arena.scene import Scene
from arena_pettingzoo.export.policy import Policy
from arena_pettingzoo.extra import require_extra
from arena_pettingzoo.games import facts
from arena_pettingzoo.games.drawing import draw
from arena_pettingzoo.games.rules import MOST_SEATS, Observation, Setup, ZooRules
from arena_pettingzoo.games.spaces import Discrete

if TYPE_CHECKING:
    from arena_pettingzoo.export.environments import GymArena, ParallelArena

__all__ = ["Observation", "Policy", "Setup", "gym_env", "parallel_env"]


def parallel_env(arena: Any, **options: Any) -> ParallelArena:
    """Make an arena into a PettingZoo parallel environment. `ParallelArena` has the options."""
    require_extra()
    from arena_pettingzoo.export.environments import ParallelArena

    return ParallelArena(arena, **options)


def gym_env(arena: Any, opponents: Sequence[Any] = (), **options: Any) -> GymArena:
    """Make one seat of an arena into a Gymnasium environment. `GymArena` has the options."""
    require_extra()
    from arena_pettingzoo.export.environments import GymArena

    return GymArena(arena, opponents, **options)


class Zoo(Arena[ZooRules]):
    name = "pettingzoo"
    summary = "Any installed PettingZoo game (needs the pettingzoo extra)"
    rules = ZooRules
    presets: ClassVar[Mapping[str, Mapping[str, object]]] = {
        "rps": {"game": "classic/rps-v2"},
        "connect-four": {"game": "classic/connect_four-v3"},
        "tictactoe": {"game": "classic/tictactoe-v3"},
    }
    brief: ClassVar[Mapping[str, object]] = {"moves": 1000}
    observation = Observation
    action = Annotated[Any, Meta(description="A member of the seat's action space")]
    setup = Setup
    seats = (1, MOST_SEATS)
    field = ("random", "first")

    def game(self, rules: ZooRules, seats: int, seed: int) -> Game:
        require_extra()
        from arena_pettingzoo.games.game import ZooGame

        return ZooGame(rules, seed)

    def seat_range(self, rules: ZooRules) -> tuple[int, int]:
        require_extra()
        from arena_pettingzoo.games.catalogue import seat_names

        seats = len(seat_names(rules))
        return seats, seats

    def sides(self, rules: ZooRules) -> Sequence[int] | None:
        require_extra()
        from arena_pettingzoo.games.catalogue import seat_names

        return facts.sides(rules.game, seat_names(rules))

    def comparison_rules(self, rules: ZooRules) -> Mapping[str, object]:
        if not facts.is_board_game(rules):
            return {}
        return {"opening": facts.OPENINGS[facts.family(rules.game)]}

    def forfeit(self, rules: ZooRules) -> float:
        return facts.forfeit(rules)

    def for_trainers(self, rules: ZooRules, setup: Setup, observation: Observation) -> Any:
        seen = observation.observation
        if not isinstance(seen, Mapping):
            return {"observation": seen}
        return {name: part for name, part in seen.items() if name != "action_mask"}

    def action_mask(self, setup: Setup, observation: Observation) -> NDArray[np.bool_] | None:
        if observation.mask is None or not isinstance(setup.actions, Discrete):
            return None
        return np.asarray(observation.mask, np.bool_)

    def draw(self, view: View) -> Scene:
        return draw(view)


@hookimpl
def arena_arenas() -> list[Zoo]:
    return [Zoo()]


@hookimpl
def arena_agents() -> list[AgentEntry]:
    return [
        AgentEntry("pettingzoo", name, f"arena_pettingzoo.agents:{agent}", summary)
        for name, agent, summary in [
            ("random", "Random", "Plays any legal action"),
            ("first", "First", "Plays the first legal action"),
        ]
    ]
