"""An OpenSpiel state as a game."""

from collections.abc import Mapping, Sequence, Set
from typing import Any

import numpy as np
import pyspiel

from arena import Game, IllegalActionError, InputError, derive, show, stream
from arena_openspiel.catalogue import Kind
from arena_openspiel.rules import Observation, Setup, SpielRules

CHANCE, SIMULTANEOUS = int(pyspiel.PlayerId.CHANCE), int(pyspiel.PlayerId.SIMULTANEOUS)
NO_ACTION = -1
"""What OpenSpiel takes for a seat that has nothing to do in a simultaneous turn."""
OPENING_DRAWS = 200
LONGEST_TEXT = 4000


class SpielState(Game):
    """What a match and a forward model share: turns, simultaneous turns and chance."""

    kind: Kind
    state: Any
    rng: np.random.Generator
    turn: Sequence[int]
    """The seats that must act now."""

    def _next_turn(self) -> None:
        """Let chance move, and find who acts after it."""
        state = self.state
        while (player := state.current_player()) == CHANCE:
            state.apply_action(_outcome(state.chance_outcomes(), self.rng.random()))
        if player == SIMULTANEOUS:
            self.turn = [seat for seat in range(self.kind.seats) if state.legal_actions(seat)]
        else:
            self.turn = (player,) if player >= 0 else ()

    def observe(self) -> dict[int, Observation]:
        """Give each seat what OpenSpiel lets it know."""
        kind, state, seen = self.kind, self.state, {}
        observer = kind.observer()
        for seat in self.turn:
            if observer:
                observer.set_from(state, seat)
            seen[seat] = Observation(
                state.legal_actions(seat),
                observer.tensor.copy() if observer else np.zeros(0, np.float32),
                kind.text(state, seat) if kind.text else "",
                state.history() if kind.hides_nothing else None,
            )
        return seen

    def check(self, seat: int, action: object) -> int:
        move: int = action if type(action) is int else self.choices.check(action)
        if move not in (legal := self.state.legal_actions(seat)):
            raise IllegalActionError(f"action {show(move)} is not legal now: {show(legal)} are")
        return move

    def idle(self, seat: int) -> int:
        return int(self.state.legal_actions(seat)[0])

    def sample(self, seat: int) -> int:
        legal: list[int] = self.state.legal_actions(seat)
        return legal[int(self.rng.random() * len(legal))]

    def step(self, actions: Mapping[int, int]) -> None:
        if self.kind.takes_turns or not self.state.is_simultaneous_node():
            self.state.apply_action(actions[self.turn[0]])
        else:
            seats = range(self.kind.seats)
            self.state.apply_actions([actions.get(seat, NO_ACTION) for seat in seats])
        self.time += 1
        self._next_turn()

    def scores(self) -> list[float]:
        returns: list[float] = self.state.returns()
        return returns


class SpielGame(SpielState):
    def __init__(self, kind: Kind, rules: SpielRules, seed: int) -> None:
        self.kind, self.rules, self.choices = kind, rules, kind.choices
        if kind.hides_nothing:
            self.public = "snapshots"
        if kind.has_luck or rules.opening:
            self.rng = stream(seed, "chance")
        self._open(seed)
        self.time = 0
        self.moves = [0] * kind.seats
        self.last: list[tuple[int, str]] = []

    def _open(self, seed: int) -> None:
        """Start the game and play its random opening. One that ends the game is drawn again."""
        for _ in range(OPENING_DRAWS):
            self.state = self.kind.new_state(derive(seed, "game"))
            self._next_turn()
            for _ in range(self.rules.opening):
                if self.turn:
                    super().step({seat: self.sample(seat) for seat in self.turn})
            if self.turn or not self.rules.opening:
                return
        raise InputError(
            f"rule opening: {self.rules.game} is nearly always over after {self.rules.opening} "
            "random turns. Choose fewer."
        )

    def setup(self, seat: int) -> Setup:
        return Setup(self.choices.count, self.kind.shape)

    def step(self, actions: Mapping[int, int]) -> None:
        self.last = []
        for seat, action in actions.items():
            self.last.append((seat, self.state.action_to_string(seat, action)))
            self.moves[seat] += 1
        super().step(actions)
        if self.time == self.rules.moves:
            self.turn = ()

    def truncated(self) -> bool:
        return not self.state.is_terminal()

    def walkover(self, faulted: Set[int]) -> list[float] | None:
        kind = self.kind
        if not kind.is_won_or_lost:
            return None
        return [kind.lowest if seat in faulted else kind.highest for seat in range(kind.seats)]

    def metrics(self, seat: int) -> dict[str, float]:
        return {"moves": self.moves[seat]}

    def backdrop(self) -> object:
        return {"game": self.kind.name}

    def snapshot(self) -> object:
        return str(self.state)[:LONGEST_TEXT], self.last


def _outcome(outcomes: Sequence[tuple[int, float]], draw: float) -> int:
    """Give the outcome in whose share of the unit interval `draw` falls."""
    for outcome, chance in outcomes:
        draw -= chance
        if draw < 0:
            return outcome
    return max(outcomes, key=lambda each: each[1])[0]  # the chances were rounded down
