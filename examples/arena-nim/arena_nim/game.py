"""The rules of Nim."""

from collections.abc import Mapping, Set
from typing import Annotated

import numpy as np
from msgspec import Meta, Struct
from numpy.typing import NDArray

from arena import Choices, Game, IllegalActionError, Rules, stream


class NimRules(Rules, frozen=True):
    heaps: Annotated[int, Meta(ge=1, le=20, description="Heaps at the start")] = 3
    size: Annotated[int, Meta(ge=1, le=60, description="The most counters in a heap")] = 7


class Observation(Struct, frozen=True):
    heaps: Annotated[NDArray[np.int64], Meta(description="The counters left in each heap")]


def nim_sum(heaps: NDArray[np.int64]) -> int:
    return int(np.bitwise_xor.reduce(heaps))


class NimGame(Game):
    def __init__(self, rules: NimRules, seed: int) -> None:
        self.rules = rules
        self.choices = Choices(rules.heaps * rules.size)
        self.heaps = stream(seed, "heaps").integers(1, rules.size + 1, rules.heaps)
        self.first_sum = nim_sum(self.heaps)

    def setup(self, seat: int) -> NimRules:
        return self.rules

    def observe(self) -> dict[int, Observation]:
        # Only the seat whose turn it is, and a copy, which the agent may change as it likes.
        return {self.time % 2: Observation(self.heaps.copy())} if self.heaps.any() else {}

    def check(self, seat: int, action: object) -> int:
        move: int = self.choices.check(action)
        heap, left = divmod(move, self.rules.size)
        if left >= self.heaps[heap]:
            raise IllegalActionError(
                f"action {move} leaves {left} in heap {heap}, which has only {self.heaps[heap]}"
            )
        return move

    def idle(self, seat: int) -> int:
        return int(self.heaps.argmax()) * self.rules.size

    def step(self, actions: Mapping[int, int]) -> None:
        heap, left = divmod(actions[self.time % 2], self.rules.size)
        self.heaps[heap] = left
        self.time += 1

    def scores(self) -> list[float]:
        winner = None if self.heaps.any() else (self.time - 1) % 2
        return [float(seat == winner) for seat in range(2)]

    def walkover(self, faulted: Set[int]) -> list[float]:
        # A fault ends the game, and the other seat has won.
        return [float(seat not in faulted) for seat in range(2)]

    def metrics(self, seat: int) -> dict[str, float]:
        return {"first_sum": self.first_sum}

    def snapshot(self) -> object:
        return self.heaps.tolist()
