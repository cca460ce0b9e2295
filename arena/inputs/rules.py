"""From presets, settings and files to an arena's typed rules, and back to plain data."""

from collections.abc import Mapping
from pathlib import Path
from typing import Any

import msgspec
from msgspec import inspect

from arena.definition import Arena, Rules
from arena.errors import unknown
from arena.inputs.convert import alternatives, convert, plain
from arena.inputs.files import SUFFIXES, read_document


def resolve_rules(
    arena: Arena[Any],
    values: Mapping[str, object] | None = None,
    preset: str | None = None,
    brief: bool = False,
) -> dict[str, Any]:
    """Every rule's checked value. A file that a rule names is read now, and becomes the value.

    `brief` shortens the game for a check, as far as `values` allow.
    """
    if preset is not None and preset not in arena.presets:
        raise unknown("preset", preset, arena.presets)
    short = arena.brief if brief else {}
    merged = plain({**arena.presets.get(preset or "", {}), **short, **(values or {})})
    merged |= {name: read_document(Path(file)) for name, file in _files(arena, merged).items()}
    rules: dict[str, Any] = plain(convert(merged, arena.rules, "rule"))
    return rules


def anchor_files(arena: Arena[Any], values: Mapping[str, Any], folder: Path) -> dict[str, Any]:
    """`values` with the files that they name taken as relative to `folder`."""
    return {**values, **{name: str(folder / file) for name, file in _files(arena, values).items()}}


def rule_fields(arena: Arena[Any]) -> tuple[inspect.Field, ...]:
    """Each rule's name, type and default."""
    info = inspect.type_info(arena.rules)
    assert isinstance(info, inspect.StructType)
    return info.fields


def _files(arena: Arena[Any], values: Mapping[str, Any]) -> dict[str, str]:
    return {
        field.encode_name: value
        for field in rule_fields(arena)
        if isinstance(value := values.get(field.encode_name), str)
        and value.lower().endswith(SUFFIXES)
        and any(isinstance(kind, inspect.StructType) for kind in alternatives(field.type))
    }


def typed_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> Any:
    """Resolved rules as the game takes them."""
    return msgspec.convert({**arena.former_rules, **rules}, arena.rules)


def public_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> dict[str, Any]:
    """The part of resolved rules that agents may see."""
    public = _public_type(arena).__struct_encode_fields__
    return {name: value for name, value in rules.items() if name in public}


def typed_public_rules(arena: Arena[Any], rules: Mapping[str, Any]) -> Any:
    """The public rules as an agent gets them."""
    public = public_rules(arena, {**arena.former_rules, **rules})
    return msgspec.convert(public, _public_type(arena))


def decode_public_rules(arena: Arena[Any], encoded: bytes) -> Any:
    """The public part of rules that were encoded, as a cache's key must be."""
    return typed_public_rules(arena, msgspec.msgpack.decode(encoded))


def has_task(arena: Arena[Any], rules: Mapping[str, Any]) -> bool:
    """Whether learners can practise under these rules."""
    return arena.has_task(typed_public_rules(arena, rules))


def _public_type(arena: Arena[Any]) -> type[Rules]:
    return arena.public_rules or arena.rules
