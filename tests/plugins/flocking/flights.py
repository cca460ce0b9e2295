"""Short ways to fly, for the tests."""

import msgspec
import numpy as np

from arena.testing import play
from arena_flocking import Flocking
from arena_flocking.rules import FlockingRules


def rules(preset=None, **values):
    return msgspec.convert({**Flocking.presets.get(preset, {}), **values}, FlockingRules)


def new_game(seats=1, seed=0, preset=None, **values):
    return Flocking().game(rules(preset, **values), seats, seed)


def move(game, *actions):
    game.step({seat: game.check(seat, action) for seat, action in enumerate(actions)})


def costs(entrants, seeds, preset=None, **values):
    """The cost by seed and seat, in real matches."""
    matches = [
        play("flocking", entrants, rules=values, preset=preset, seed=seed) for seed in range(seeds)
    ]
    assert not [seat.fault for match in matches for seat in match.seats if seat.fault]
    return -np.array([[seat.score for seat in match.seats] for match in matches])
