"""Checks that turn whatever an agent returned into a plain action, or say why it is illegal."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena.errors import IllegalActionError
from arena.text import show


def as_numbers(value: object, name: str = "action") -> NDArray[Any]:
    """`value` as an array of booleans, integers or floats, which may share its memory."""
    try:
        array = np.asarray(value)
    except (ValueError, TypeError, OverflowError):
        array = np.asarray(None)
    if array.dtype.kind not in "biuf":
        raise IllegalActionError(f"{name} {show(value)} is not a number or an array of numbers")
    return array


@dataclass(frozen=True, slots=True)
class Choices:
    """An action made of whole numbers, each one of the `count` that start at `first`."""

    count: int
    shape: tuple[int, ...] = ()
    first: int = 0

    def check(self, action: object) -> Any:
        """The action as an int or, with a shape, as a new int64 array."""
        if type(action) is int and not self.shape and 0 <= action - self.first < self.count:
            return action
        array = as_numbers(action)
        if array.shape != self.shape:
            if array.size != 1 or np.prod(self.shape) != 1:
                wanted = f"shape {self.shape}" if self.shape else "one number"
                raise IllegalActionError(
                    f"action {show(action)} has shape {array.shape}, not {wanted}"
                )
            array = array.reshape(self.shape)
        if array.size and not self._allows(array):
            wrong = next(number for number in array.flat if not self._allows(np.asarray(number)))
            holds = f"holds {show(wrong)}, which " if self.shape else ""
            raise IllegalActionError(f"action {show(action)} {holds}is not {self}")
        return array.astype(np.int64, order="C") if self.shape else int(array)

    def _allows(self, array: NDArray[Any]) -> bool:
        # argmin and argmax are several times quicker than min and max on short arrays.
        low, high = array.item(array.argmin()), array.item(array.argmax())
        whole = array.dtype.kind != "f" or bool((array == np.floor(array)).all())
        return whole and self.first <= low and high < self.first + self.count

    def __str__(self) -> str:
        last = self.first + self.count - 1
        if self.count == 2:
            return f"{self.first} or {last}"
        return f"a whole number from {self.first} to {last}"
