"""The forward model of a game that hides nothing: its state, rebuilt from the history."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from arena import ForwardModel
from arena_openspiel.catalogue import Kind
from arena_openspiel.game import SpielState
from arena_openspiel.rules import Observation

USUAL_STEP_MICROSECONDS = 12
STEP_MICROSECONDS = {
    "backgammon": 35,
    "crazyhouse": 25,
    "hive": 170,
    "mnk": 60,
    "shogi": 25,
    "yacht": 550,
}
"""The games whose steps take longer than usual, with room for a slow machine."""


class SpielModel(SpielState, ForwardModel):
    """`state` is OpenSpiel's own, for those who want its algorithms."""

    def __init__(self, kind: Kind, state: Any, rng: np.random.Generator) -> None:
        self.kind, self.choices, self.state, self.rng = kind, kind.choices, state, rng
        self.exact = not kind.has_luck
        self.step_time = STEP_MICROSECONDS.get(kind.name, USUAL_STEP_MICROSECONDS) * 1e-6
        self._next_turn()

    def unshare(self) -> None:
        self.state = self.state.clone()

    def acting(self) -> Sequence[int]:
        return self.turn

    def options(self, seat: int) -> list[list[int]]:
        return [self.state.legal_actions(seat)]

    def moves_left(self) -> int:
        """A game's stated length is a bound that few matches come near."""
        return int(min(self.kind.spiel.max_game_length(), 100))


class ModelFactory:
    """Builds one seat's models. It keeps the last state, so it replays only what is new."""

    def __init__(self, kind: Kind, rng: np.random.Generator) -> None:
        self.kind, self.rng = kind, rng
        self._state = kind.spiel.new_initial_state()

    def __call__(self, observation: Observation) -> SpielModel:
        history, known = observation.history or [], self._state.history()
        if history[: len(known)] != known:
            self._state, known = self.kind.spiel.new_initial_state(), []
        state, done = self._state, len(known)
        while done < len(history):
            if state.is_simultaneous_node():
                state.apply_actions(history[done : done + self.kind.seats])
                done += self.kind.seats
            else:
                state.apply_action(history[done])
                done += 1
        return SpielModel(self.kind, state.clone(), self.rng)
