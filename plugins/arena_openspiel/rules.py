"""What users set and what agents see in an OpenSpiel game."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Rules
from arena.arrays import layout

MOST_SEATS = 100

Option = bool | int | float | Annotated[str, Meta(max_length=10_000)]


class SpielRules(Rules, frozen=True):
    game: Annotated[
        str,
        Meta(max_length=1000, description="OpenSpiel's name for it, such as go(board_size=9)"),
    ] = "connect_four"
    options: Annotated[
        dict[str, Option],
        Meta(max_length=64, description='The game\'s parameters: {"board_size": 9}'),
    ] = {}  # noqa: RUF012 (msgspec copies it)
    moves: Annotated[
        int, Meta(ge=1, le=10_000_000, description="Turns after which a game is cut")
    ] = 100_000
    opening: Annotated[
        int, Meta(ge=0, le=100, description="Random turns that open a game, drawn from its seed")
    ] = 0


class Setup(Struct, frozen=True):
    actions: Annotated[int, Meta(description="How many actions the game has, counted from 0")]
    shape: Annotated[tuple[int, ...], Meta(description="The layout of the observation's tensor")]


class Observation(Struct, frozen=True, gc=False):
    legal: Annotated[list[int], Meta(description="The actions that this seat may play now")]
    tensor: Annotated[
        NDArray[np.float32],
        layout("f4", "features"),
        Meta(description="What this seat knows, as a flat array; empty if the game offers none"),
    ]
    text: Annotated[str, Meta(description="The same as text; empty if the game offers none")]
    history: Annotated[
        list[int] | None,
        Meta(description="All actions so far, those of chance too; none if anything is hidden"),
    ] = None
