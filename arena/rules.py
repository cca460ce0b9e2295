"""From presets, settings and files to an arena's typed rules, and back to plain data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from arena.definition import Arena, Rules
from arena.documents import SUFFIXES, read_document
from arena.errors import unknown
from arena.validation import alternatives, convert, plain


def resolve_rules(
    arena: Arena[Any],
    values: Mapping[str, object] | None = None,
    preset: str | None = None,
    folder: Path = Path(),
) -> dict[str, Any]:
    """Every rule's checked value. A file that a rule names is read now, relative to `folder`."""
    if preset is not None and preset not in arena.presets:
        raise unknown("preset", preset, arena.presets)
    merged = plain({**arena.presets.get(preset or "", {}), **(values or {})})
    for name in file_rules(arena):
        if isinstance(value := merged.get(name), str) and value.lower().endswith(SUFFIXES):
            merged[name] = read_document(folder / value)
    rules: dict[str, Any] = plain(convert(merged, arena.rules, "rule"))
    return rules


def file_rules(arena: Arena[Any]) -> list[str]:
    """The rules that may name a file."""
    info = inspect.type_info(arena.rules)
    assert isinstance(info, inspect.StructType)
    return [
        field.encode_name
        for field in info.fields
        if any(isinstance(kind, inspect.StructType) for kind in alternatives(field.type))
    ]


def typed_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> Any:
    """Resolved rules as the game takes them."""
    return msgspec.convert(rules, arena.rules)


def public_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> dict[str, Any]:
    """The part of resolved rules that agents may see."""
    public = _public_type(arena).__struct_encode_fields__
    return {name: value for name, value in rules.items() if name in public}


def typed_public_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> Any:
    """The public rules as an agent gets them."""
    return msgspec.convert(public_rules(arena, rules), _public_type(arena))


def has_task(arena: Arena[Any], rules: Mapping[str, Any]) -> bool:
    """Whether learners practise under these rules."""
    return arena.practice is not None and arena.has_task(typed_public_rules(arena, rules))


def _public_type(arena: Arena[Any]) -> type[Rules]:
    return arena.public_rules or arena.rules
