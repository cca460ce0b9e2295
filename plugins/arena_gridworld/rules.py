"""The grid world's rules and map, and what a seat observes."""

from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Rules
from arena.arrays import layout

SIDE = 5
STATES = SIDE * SIDE
ACTIONS = 4

# A cell is SIDE * column + row. The report's state numbers are one higher.
COMPASS = ((-1, 0), (0, 1), (1, 0), (0, -1))
"""North, east, south and west, as changes of row and column."""
JUMPS = {5: 9, 15: 17}
"""Where every move from these cells leads."""
PRIZES = {5: 20, 15: 10}
"""What entering these cells pays."""


class GridRules(Rules, frozen=True):
    walkers: Annotated[int, Meta(ge=1, le=10_000, description="Walkers per seat")] = 10
    steps: Annotated[int, Meta(ge=1, le=10_000_000, description="Moves per walker")] = 100_000
    local_rewards: Annotated[bool, Meta(description="Reveal each walker's own reward")] = False
    shuffle: Annotated[
        bool, Meta(description="Relabel the states and the actions for each seed")
    ] = True


class Observation(Struct, frozen=True, gc=False):
    step: Annotated[int, Meta(description="Moves made so far")]
    states: Annotated[
        NDArray[np.int64],
        layout("i8", "walkers"),
        Meta(description="Where each of this seat's walkers is, from 0 to 24"),
    ]
    reward: Annotated[
        float, Meta(description="What all walkers of all seats earned by the last move; 0 at first")
    ]
    local_rewards: Annotated[
        NDArray[np.float64] | None,
        layout("f8", "walkers"),
        Meta(description="What each of this seat's walkers earned by it, if the rules reveal that"),
    ] = None
