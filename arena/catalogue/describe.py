"""What is installed, as plain data for `arena list`."""

import typing
from typing import Any

import numpy as np
from msgspec import inspect, json, structs

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.inputs.convert import plain
from arena.inputs.rules import public_rules, resolve_rules, rule_fields, typed_rules


def describe_all() -> dict[str, Any]:
    return {
        "arenas": [describe(arena) for _, arena in sorted(registry().arenas.checked().items())],
        "studies": {name: study.summary for name, study in registry().studies.checked().items()},
        "broken_plugins": registry().broken,
    }


def describe(arena: Arena[Any], schemas: bool = False) -> dict[str, Any]:
    """With `schemas`, it also has a JSON Schema for each thing that agents get or give."""
    defaults = resolve_rules(arena)
    rules, public = typed_rules(arena, defaults), public_rules(arena, defaults)
    document = {
        "name": arena.name,
        "version": arena.version,
        "summary": arena.summary,
        "seats": arena.seats,
        "format": arena.format,
        "seeds": arena.seeds,
        "field": arena.field,
        "forfeit": arena.forfeit(rules),
        "time_limits": structs.asdict(arena.time_limits(rules)),
        "practice": arena.practice,
        "agents": _agents(arena),
        "presets": plain({name: dict(values) for name, values in arena.presets.items()}),
        "rules": {
            field.encode_name: {
                "default": defaults[field.encode_name],
                "description": _description(field.type),
                "hidden": field.encode_name not in public,
            }
            for field in rule_fields(arena)
        },
    }
    if schemas:
        kinds = {"rules": arena.rules, "setup": arena.setup}
        kinds |= {"observation": arena.observation, "action": arena.action}
        document["schemas"] = {
            name: json.schema(kind, schema_hook=_array_schema) for name, kind in kinds.items()
        }
    return document


def _agents(arena: Arena[Any]) -> dict[str, str]:
    """Give each agent's summary, but leave out those that search if there is never a model."""
    searchable = type(arena).forward_model is not Arena.forward_model
    entries = registry().agents(arena).checked()
    return {
        name: entry.summary
        for name, entry in entries.items()
        if searchable or entry.needs != "forward model"
    }


def _description(kind: inspect.Type) -> str:
    if isinstance(kind, inspect.UnionType):
        return next(filter(None, map(_description, kind.types)), "")
    extra = kind.extra_json_schema if isinstance(kind, inspect.Metadata) else None
    return str((extra or {}).get("description", ""))


def _array_schema(kind: Any) -> dict[str, Any]:
    if (typing.get_origin(kind) or kind) is not np.ndarray:
        raise NotImplementedError
    return {"type": "array", "format": "ndarray"}
