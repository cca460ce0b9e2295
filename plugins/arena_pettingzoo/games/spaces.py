"""Gymnasium's action spaces as plain data, so that no agent has to import Gymnasium."""

from __future__ import annotations

from collections.abc import Mapping
from typing import Any

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena import Choices, IllegalActionError, as_numbers, show


class Discrete(Struct, frozen=True, tag="discrete"):
    """One of the `count` whole numbers from `first`. A mask has a flag for each."""

    count: int
    first: int = 0

    def legal(self, mask: Any = None) -> list[int]:
        places = range(self.count) if mask is None else np.flatnonzero(mask).tolist()
        return [self.first + place for place in places]

    def check(self, action: object, mask: Any = None) -> Any:
        move = Choices(self.count, first=self.first).check(action)
        # Where a mask allows nothing, the game must still go on.
        if mask is not None and not mask[move - self.first] and np.any(mask):
            raise IllegalActionError(
                f"action {move} is not legal now: {show(self.legal(mask))} are"
            )
        return move

    def idle(self, mask: Any = None) -> Any:
        return self.first + (0 if mask is None else int(np.argmax(mask)))

    def sample(self, rng: np.random.Generator, mask: Any = None) -> Any:
        if mask is None:
            return self.first + int(rng.integers(self.count))
        legal = self.legal(mask) or [self.first]
        return legal[rng.integers(len(legal))]


class Box(Struct, frozen=True, tag="box"):
    """An array within bounds. Whole-number bounds stand for MultiDiscrete and MultiBinary too."""

    low: NDArray[Any]
    high: NDArray[Any]

    def check(self, action: object, mask: Any = None) -> Any:
        array = as_numbers(action)
        if array.shape != self.low.shape:
            raise IllegalActionError(
                f"action {show(action)} has shape {array.shape}, not {self.low.shape}"
            )
        with np.errstate(invalid="ignore", over="ignore"):
            cast = array.astype(self.low.dtype)
        whole = self.low.dtype.kind != "f"
        sound = cast == array if whole else np.isfinite(cast)
        if not (sound & (self.low <= cast) & (cast <= self.high)).all():
            numbers = "whole numbers" if whole else "numbers"
            raise IllegalActionError(
                f"action {show(action)} is not {numbers} from {show(self.low)} to {show(self.high)}"
            )
        return cast

    def idle(self, mask: Any = None) -> Any:
        return np.clip(np.zeros_like(self.low), self.low, self.high)

    def sample(self, rng: np.random.Generator, mask: Any = None) -> Any:
        if self.low.dtype.kind != "f":
            return rng.integers(self.low, self.high, endpoint=True)
        centre = self.idle()
        low = np.where(np.isfinite(self.low), self.low, centre - 1)
        high = np.where(np.isfinite(self.high), self.high, centre + 1)
        return 2 * rng.uniform(low / 2, high / 2)  # the whole width may be too large for a float


class Parts(Struct, frozen=True, tag="parts"):
    """A list of actions or, with `names`, a dict of them."""

    parts: list[Space]
    names: list[str] | None = None

    def check(self, action: object, mask: Any = None) -> Any:
        if self.names is None:
            if not isinstance(action, list | tuple) or len(action) != len(self.parts):
                raise IllegalActionError(f"action {show(action)} is not {len(self.parts)} parts")
        elif not isinstance(action, Mapping) or action.keys() != set(self.names):
            raise IllegalActionError(f"action {show(action)} is not a dict of {show(self.names)}")
        each = zip(self.parts, self._split(action), self._split(mask), strict=True)
        return self._join([part.check(own, flags) for part, own, flags in each])

    def idle(self, mask: Any = None) -> Any:
        each = zip(self.parts, self._split(mask), strict=True)
        return self._join([part.idle(flags) for part, flags in each])

    def sample(self, rng: np.random.Generator, mask: Any = None) -> Any:
        each = zip(self.parts, self._split(mask), strict=True)
        return self._join([part.sample(rng, flags) for part, flags in each])

    def _split(self, whole: Any) -> list[Any]:
        if whole is None:
            return [None] * len(self.parts)
        return [whole[key] for key in self.names or range(len(self.parts))]

    def _join(self, values: list[Any]) -> Any:
        return tuple(values) if self.names is None else dict(zip(self.names, values, strict=True))


Space = Discrete | Box | Parts
