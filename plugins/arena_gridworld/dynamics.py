"""How a walker moves: the one compiled function behind the game and the practice task."""

import numpy as np
from numpy.typing import NDArray

from arena.kernels import kernel
from arena_gridworld.rules import ACTIONS, COMPASS, JUMPS, PRIZES, SIDE, STATES

_PAYS = STATES * ACTIONS


def _neighbour(cell: int, down: int, right: int) -> int:
    column, row = divmod(cell, SIDE)
    inside = 0 <= row + down < SIDE and 0 <= column + right < SIDE
    return cell + SIDE * right + down if inside else cell


def chart(states: NDArray[np.int64], directions: NDArray[np.int64]) -> NDArray[np.float64]:
    """The map as `move` reads it: where each state's actions lead, then what each state pays.

    `states` has the state that each cell is shown as, and `directions` the meaning of each action.
    """
    cells = np.argsort(states).tolist()
    leads_to = [
        states[JUMPS.get(cell, _neighbour(cell, *COMPASS[direction]))]
        for cell in cells
        for direction in directions
    ]
    return np.array(leads_to + [PRIZES.get(cell, 0) for cell in cells], np.float64)


@kernel()
def move(world: NDArray[np.float64], state: int, action: int) -> tuple[int, float]:
    """The state that a walker enters, and what that pays."""
    entered = int(world[state * ACTIONS + action])
    return entered, world[_PAYS + entered]
