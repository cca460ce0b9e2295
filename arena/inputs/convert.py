"""Typed values from what users wrote, with errors in the users' terms."""

import json
import math
import os
import re
from collections.abc import Iterator
from typing import Any

import msgspec
import numpy as np
from msgspec import inspect

from arena.errors import InputError, unknown
from arena.text import show

_MESSAGE = re.compile(r"(?P<problem>.*?)(?: - at (?:`key` in )?`\$(?P<path>.*)`)?", re.DOTALL)
_STEP = re.compile(r"\.(\w+)|\[(\d+)\]")


def literal(text: str) -> Any:
    """A value as typed on a command line: JSON, a number as Python reads it, or else text."""
    text = text.strip()
    spelling = {"true": "true", "false": "false", "none": "null"}.get(text.lower(), text)
    for read in (json.loads, int, float):
        try:
            return read(spelling)
        except (ValueError, RecursionError):
            continue
    return text


def plain(value: Any) -> Any:
    """`value` in the types that JSON has."""

    def simplify(item: Any) -> Any:
        if isinstance(item, np.ndarray | np.generic):
            return item.tolist()
        if isinstance(item, os.PathLike):
            return os.fspath(item)
        raise InputError(f"{show(item)} is not a number, text, list or table")

    return msgspec.to_builtins(value, enc_hook=simplify)


def convert(value: Any, kind: Any, noun: str, name: str = "") -> Any:
    """`value` as a `kind`. Errors speak of the `noun` (such as "rule") called `name`."""
    value = plain(value)
    try:
        result = msgspec.convert(value, kind, strict=False)
    except msgspec.ValidationError as error:
        raise _explain(str(error), value, kind, noun, name) from None
    for path, item in _leaves(plain(result), name):
        if isinstance(item, float) and not math.isfinite(item):
            raise InputError(f"{noun} {path}: {item} is not a finite number")
        if isinstance(item, int) and not -(2**63) <= item < 2**63:
            raise InputError(f"{noun} {path}: {show(item)} is too large")
    return result


def alternatives(kind: inspect.Type) -> list[inspect.Type]:
    """The types that a value of `kind` may have, without their annotations."""
    if isinstance(kind, inspect.Metadata):
        return alternatives(kind.type)
    if isinstance(kind, inspect.UnionType):
        return [option for member in kind.types for option in alternatives(member)]
    return [kind]


def _leaves(value: Any, path: str) -> Iterator[tuple[str, Any]]:
    if isinstance(value, dict):
        for key, item in value.items():
            yield from _leaves(item, f"{path}.{key}".lstrip("."))
    elif isinstance(value, list | tuple):
        for index, item in enumerate(value):
            yield from _leaves(item, f"{path}[{index}]")
    else:
        yield path, value


def _explain(message: str, value: Any, kind: Any, noun: str, name: str) -> InputError:
    found = _MESSAGE.fullmatch(message)
    assert found
    problem, path = found["problem"], found["path"] or ""
    kinds = alternatives(inspect.type_info(kind))
    for key, index in _STEP.findall(path.partition("[...]")[0]):
        value = value[key or int(index)]
        kinds = [option for outer in kinds for inner in _inner(outer, key) for option in inner]
    where = f"{noun} {(name + path).lstrip('.')}".strip()

    if stray := re.fullmatch(r"Object contains unknown field `(.*)`", problem, re.DOTALL):
        known = [
            f.encode_name for k in kinds if isinstance(k, inspect.StructType) for f in k.fields
        ]
        if name or path:
            return InputError(f"{where}: {unknown('key', stray[1], known)}")
        return unknown(noun, stray[1], known)
    if problem.startswith("Invalid enum value"):
        known = [str(v) for k in kinds if isinstance(k, inspect.LiteralType) for v in k.values]
        return InputError(f"{where}: {unknown('value', str(value), known)}")
    if problem.startswith("Expected"):
        wanted = problem.removeprefix("Expected ").partition(", got ")[0].replace("`", "")
        return InputError(f"{where}: expected {wanted}, not {show(value)}")
    return InputError(f"{where}: {problem.replace('Object missing required field', 'missing')}")


def _inner(kind: inspect.Type, key: str) -> Iterator[list[inspect.Type]]:
    if isinstance(kind, inspect.StructType):
        yield from (alternatives(f.type) for f in kind.fields if f.encode_name == key)
    elif isinstance(kind, inspect.CollectionType):
        yield alternatives(kind.item_type)
