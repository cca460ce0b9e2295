"""What users set and what agents see, in both control arenas."""

from typing import Annotated, Literal

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Rules
from arena.arrays import layout

ACTIONS = 3
TRAINING = 100
"""The size of the training set, as in the report."""

CAR_STEPS = 2500
CAR_SOLVED = 53
"""The most steps that the training set's cars may take on average."""
VALLEY = (-1.2, 0.5)
"""The wall on the left and the goal on the right."""

TRACK = 2.4
"""How far the cart may move from the middle, in metres."""
HALF_LENGTHS = (0.5, 0.05)


class ControlRules(Rules, frozen=True):
    bodies: Annotated[
        int, Meta(ge=1, le=10_000, description="Cars or carts that are scored, each from its start")
    ] = TRAINING
    starts: Annotated[
        Literal["hidden", "fixed"],
        Meta(
            description="Drawn anew for each seed, or a fixed series: the training set, then more"
        ),
    ] = "hidden"
    features: Annotated[
        Literal["scaled", "raw"],
        Meta(description="Whether learners see the state scaled to about ±1, or as it is"),
    ] = "scaled"


class PoleRules(ControlRules, frozen=True):
    steps: Annotated[
        int, Meta(ge=1, le=10_000_000, description="Steps of 0.02 s that a cart must last")
    ] = 10_000


Time = Annotated[int, Meta(description="Steps so far")]


class CarObservation(Struct, frozen=True, gc=False):
    time: Time
    state: Annotated[
        NDArray[np.float64],
        layout("f8", "cars", 2),
        Meta(description="A row per car: position, velocity"),
    ]
    running: Annotated[
        NDArray[np.bool_],
        layout("b1", "cars"),
        Meta(description="Whether each car has yet to reach the goal"),
    ]


class PoleObservation(Struct, frozen=True, gc=False):
    time: Time
    state: Annotated[
        NDArray[np.float64],
        layout("f8", "carts", 6),
        Meta(
            description="A row per cart: x, v, then angle and spin of the long and the short pole"
        ),
    ]
    running: Annotated[
        NDArray[np.bool_],
        layout("b1", "carts"),
        Meta(description="Whether each cart has yet to fail"),
    ]
