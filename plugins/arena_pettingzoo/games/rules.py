"""What users set and what agents see in a PettingZoo game."""

from typing import Annotated, Any

from msgspec import Meta, Struct

from arena import Rules
from arena_pettingzoo.games.spaces import Space

MOST_SEATS = 1000

Option = bool | int | float
"""No text: a game could take it for a module or a path, and rules may come from a stranger."""


class ZooRules(Rules, frozen=True):
    game: Annotated[
        str, Meta(max_length=200, description="An id in PettingZoo's registry of installed games")
    ] = "classic/rps-v2"
    options: Annotated[
        dict[str, Option],
        Meta(max_length=64, description='Numbers and flags for the game: {"max_cycles": 100}'),
    ] = {}  # noqa: RUF012 (msgspec copies it)
    moves: Annotated[
        int, Meta(ge=1, le=10_000_000, description="Moves of all seats after which a game is cut")
    ] = 100_000
    forfeit: Annotated[
        Annotated[float, Meta(ge=-1e12, le=1e12)] | None,
        Meta(description="The most that a faulted seat scores; none is the game's lowest, or -1"),
    ] = None
    opening: Annotated[
        int, Meta(ge=0, le=100, description="Random moves that open a game, drawn from its seed")
    ] = 0


class Setup(Struct, frozen=True):
    name: Annotated[str, Meta(description="PettingZoo's name for this seat, such as player_0")]
    actions: Annotated[Space, Meta(description="This seat's action space")]


class Observation(Struct, frozen=True, gc=False):
    observation: Annotated[Any, Meta(description="As PettingZoo gives it, with lists for tuples")]
    reward: Annotated[float, Meta(description="What this seat earned since its last move")]
    mask: Annotated[Any, Meta(description="The action mask, if the game has one")] = None
