"""Turning the parts of an action into plain arrays, or saying why they are illegal."""

import sys
from typing import Any

import numpy as np
from numpy.typing import NDArray

from arena import IllegalActionError, as_numbers, show
from arena.arrays import Floats
from arena.kernels import kernel
from arena_appraisal.rules import LARGEST

Rows = NDArray[np.int32]

_INT64 = np.dtype(np.int64)


@kernel([f"i8({number}[:, ::1], i8, i8, i8, i4[:, ::1])" for number in ("i8", "f8")])
def _copy_rows(given: NDArray[Any], first: int, second: int, third: int, rows: Rows) -> int:
    """Copy whole numbers below their column's count. Gives the first other cell, or -1."""
    counts = (first, second, third)
    for row in range(given.shape[0]):
        for column in range(given.shape[1]):
            number = given[row, column]
            if not (0 <= number < counts[column] and number == int(number)):
                return int(row * given.shape[1] + column)
            rows[row, column] = number
    return -1


@kernel("i8(f8[::1], f8, f8, b1)")
def _first_outside(numbers: Floats, low: float, high: float, nan_allowed: bool) -> int:
    for index, number in enumerate(numbers):
        if not (low <= number <= high or (nan_allowed and np.isnan(number))):
            return index
    return -1


def check_rows(
    value: Any, name: str, columns: tuple[str, ...], counts: tuple[int, int, int], most: int
) -> Rows | None:
    """A list of requests, each column a whole number below its count, or None if it is empty."""
    array = as_numbers(value, name)
    shape = array.shape
    if shape and not shape[0]:
        return None
    if shape and shape[0] > most:
        raise IllegalActionError(f"{name} has {len(array):,} requests, and the limit is {most:,}")
    if len(shape) != 2 or shape[1] != len(columns):
        raise IllegalActionError(f"{name} {show(value)} is not a list of ({', '.join(columns)})")
    ready = array.dtype is _INT64 and array.flags.carray
    rows = np.empty(shape, np.int32)
    cell = _copy_rows(array if ready else array.astype(np.float64, order="C"), *counts, rows)
    if cell >= 0:
        row, column = divmod(cell, len(columns))
        raise IllegalActionError(
            f"{name}[{row}] has {columns[column]} {show(array[row, column])}, "
            f"not a whole number from 0 to {counts[column] - 1}"
        )
    return rows


def check_answers(
    value: Any, name: str, count: int, low: float = -LARGEST, high: float = LARGEST
) -> float | Floats:
    """One number for all `count` requests or one for each. None and NaN stand for nothing."""
    if type(value) is float and low <= value <= high:
        return value
    if isinstance(value, (list, tuple)):
        value = [np.nan if number is None else number for number in value]
    array = as_numbers(value, name)
    if array.ndim and array.shape != (count,):
        raise IllegalActionError(
            f"{name} has shape {array.shape}: give one number for each of the {count} "
            "requests, or one for all"
        )
    return _within(array, name, low, high, nan_allowed=True)


def check_accepts(value: Any, count: int) -> float | Floats:
    """1 for each request that is accepted."""
    accepts = check_answers(value, "accepts", count, 0.0, 1.0)
    if np.any(accepts % 1 > 0):
        raise IllegalActionError(f"accepts {show(value)} holds something other than true or false")
    return accepts


def check_weights(value: Any, seats: int, eras: int) -> float | Floats:
    """One weight for all sellers, one for each, or one for each seller and era."""
    if type(value) is float and 0 <= value <= sys.float_info.max:
        return value
    array = as_numbers(value, "weights")
    if array.shape not in ((seats, eras), (seats,), ()):
        raise IllegalActionError(
            f"weights has shape {array.shape}, not ({seats}, {eras}) by seller and era, "
            f"({seats},) by seller, or one number"
        )
    return _within(array, "weights", 0.0, sys.float_info.max, nan_allowed=False)


def _within(
    array: NDArray[Any], name: str, low: float, high: float, nan_allowed: bool
) -> float | Floats:
    numbers = array.astype(np.float64, order="C")
    index = _first_outside(numbers.ravel(), low, high, nan_allowed)
    if index >= 0:
        allowed = f"from {low:g} to {high:g}" if high <= LARGEST else "that is finite and 0 or more"
        raise IllegalActionError(f"{name} holds {numbers.item(index)}, not a number {allowed}")
    return numbers if numbers.ndim else float(numbers)
