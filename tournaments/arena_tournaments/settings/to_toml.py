"""Stored settings as the tournament file that would give them again."""

import re
from collections.abc import Mapping
from typing import Any

from msgspec import json, structs

from arena.entrants.entrant import Entrant
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import is_rule


def recipe(settings: Settings) -> str:
    """A sweep is written as its first point's entrants and rules, and the values that vary."""
    terms, points = settings.conditions, settings.points
    labels = points[0].labels if points else {each.number: each.label for each in settings.entrants}
    entrants = [each for each in settings.entrants if each.number in labels]
    options: dict[str, Any] = {
        "arena": terms.arena,
        "seed": settings.seed,
        "seeds": settings.seeds,
        "format": settings.format,
        "seats": settings.seats,
        "entrants": [_entry(labels[each.number], each) for each in entrants if not each.house],
        "house": [_entry(labels[each.number], each) for each in entrants if each.house] or None,
        "host": terms.host,
        **{f"{name}_time": limit for name, limit in structs.asdict(terms.limits).items()},
        "margin": settings.margin,
        "min_seeds": settings.min_seeds or None,
    }
    if evolution := settings.evolution:
        shares = {labels[n]: share for n, share in evolution.shares.items() if n in labels}
        options |= structs.asdict(evolution) | {"shares": shares or None}
    sweep = {
        name: list({repr(point.values[name]): point.values[name] for point in points}.values())
        for name in (points[0].values if points else ())
    }
    rules = {
        name: value for name, value in terms.rules.items() if not (name in sweep and is_rule(name))
    }
    tables = [
        f"[{name}]\n{_pairs(table)}"
        for name, table in [("rules", rules), ("sweep", sweep)]
        if table
    ]
    return "\n\n".join([_pairs(options), *tables])


def _entry(label: str, entrant: Entrant) -> str:
    parameters = (
        f",{name}={json.encode(value).decode()}" for name, value in entrant.parameters.items()
    )
    source = entrant.source.reference.removesuffix(":")
    # A folder's own name is not stored, but it is the default label.
    source = re.sub(r"^agent\.py", lambda _: f"./{label}", source)
    return f"{label}={label if entrant.source.kind == 'broken' else source}{''.join(parameters)}"


def _pairs(table: Mapping[str, Any], between: str = "\n") -> str:
    """TOML has no null, and a key that is left out takes its default."""
    return between.join(
        f"{name if name.isidentifier() and name.isascii() else _toml(name)} = {_toml(value)}"
        for name, value in table.items()
        if value is not None
    )


def _toml(value: object) -> str:
    if isinstance(value, dict):
        return f"{{ {_pairs(value, ', ')} }}"
    if isinstance(value, list | tuple):
        items = list(map(_toml, value))
        if sum(map(len, items)) < 70:
            return f"[{', '.join(items)}]"
        return "[\n" + "".join(f"    {item},\n" for item in items) + "]"
    return json.encode(value).decode()
