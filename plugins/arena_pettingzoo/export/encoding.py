"""Observations as trainers take them. Environments and `Policy` share this, so they agree."""

from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any

import numpy as np
from msgspec import Struct, inspect
from numpy.typing import NDArray

from arena import Arena, InputError

Arrays = dict[str, NDArray[Any]]


def to_arrays(observation: Struct | Mapping[str, Any]) -> Arrays:
    """Give the fields by name, in alphabetical order, each as an array with at least one axis.

    A number that may be None becomes two: whether it is given, and its value or 0. An array that
    is None or empty is left out. Flags become int8, and inner parts give `outer.inner`.
    """
    return dict(_arrays(observation, ""))


def flatten(arrays: Arrays) -> NDArray[np.float32]:
    """Give all the numbers in one vector."""
    return np.concatenate([array.ravel() for array in arrays.values()], dtype=np.float32)


def action_mask(arena: Arena[Any], setup: Any, observation: Any) -> Any:
    """As Gymnasium's `sample` takes it: an int8 array, or a tuple of one per number."""
    mask = arena.action_mask(setup, observation)
    return None if mask is None else _nest(mask.astype(np.int8))


def _nest(mask: NDArray[np.int8]) -> Any:
    return mask if mask.ndim == 1 else tuple(map(_nest, mask))


def _arrays(whole: Any, prefix: str) -> Iterator[tuple[str, NDArray[Any]]]:
    for name, value, optional, dtype in _parts(whole):
        if optional:
            yield prefix + name, np.array([value is not None, value or 0], dtype)
        elif isinstance(value, Struct | Mapping):
            yield from _arrays(value, f"{prefix}{name}.")
        elif isinstance(value, list) and _is_ragged(value):
            yield from _arrays(dict(enumerate(value)), f"{prefix}{name}.")
        elif value is not None and (array := np.array(value, dtype, ndmin=1)).size:
            if array.dtype.kind not in "biuf":
                raise InputError(f"the observation's {prefix}{name} is not made of numbers")
            yield prefix + name, array.view(np.int8) if array.dtype.kind == "b" else array


def _parts(whole: Any) -> list[tuple[str, Any, bool, Any]]:
    """Give each part's name and value, then what `_fields` knows of its type."""
    if isinstance(whole, Struct):
        return [
            (name, getattr(whole, name), optional, dtype)
            for name, optional, dtype in _fields(type(whole))
        ]
    return [(str(key), whole[key], False, None) for key in sorted(whole, key=str)]


def _is_ragged(items: list[Any]) -> bool:
    """Say whether the items do not stack into one array, as a Tuple space's may not."""
    nested = any(isinstance(item, Mapping) for item in items)
    return nested or len({getattr(item, "shape", ()) for item in items}) > 1


@cache
def _fields(kind: type[Struct]) -> list[tuple[str, bool, Any]]:
    """Each field's name, whether it is a number that may be None, and that number's type."""
    info = inspect.type_info(kind)
    assert isinstance(info, inspect.StructType)
    numbers = {inspect.FloatType: np.float64, inspect.IntType: np.int64, inspect.BoolType: np.int8}
    fields = []
    for field in sorted(info.fields, key=lambda field: field.name):
        kinds = set(_kinds(field.type))
        dtype = next((dtype for number, dtype in numbers.items() if number in kinds), None)
        fields.append((field.name, dtype is not None and inspect.NoneType in kinds, dtype))
    return fields


def _kinds(kind: inspect.Type) -> Iterator[type[inspect.Type]]:
    if isinstance(kind, inspect.Metadata):
        yield from _kinds(kind.type)
    elif isinstance(kind, inspect.UnionType):
        for member in kind.types:
            yield from _kinds(member)
    elif isinstance(kind, inspect.LiteralType) and all(type(v) is int for v in kind.values):
        yield inspect.IntType
    else:
        yield type(kind)
