"""Stored settings as the tournament file that would give them again."""

from typing import Any

import tomli_w
from msgspec import json, structs

from arena.entrants.entrant import Entrant
from arena.entrants.submission import MAIN
from arena.limits import MIB, Resources
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import is_rule


def recipe(settings: Settings) -> str:
    """A sweep is written as its first point's entrants and rules, and the values that vary."""
    first, points = settings.tournaments()[0], settings.points
    conditions = first.conditions
    sweep = {
        name: list({repr(point.values[name]): point.values[name] for point in points}.values())
        for name in (points[0].values if points else ())
    }
    swept_rules = set(filter(is_rule, sweep))
    rules = {name: value for name, value in conditions.rules.items() if name not in swept_rules}
    document = {
        "arena": conditions.arena,
        "seed": settings.seed,
        "seeds": settings.seeds,
        "format": settings.format,
        "seats": settings.seats,
        "entrants": [_entry(each, first) for each in first.entrants if not each.house],
        "house": [_entry(each, first) for each in first.entrants if each.house] or None,
        **{f"{name}_time": limit for name, limit in structs.asdict(conditions.limits).items()},
        **_sizes(conditions.resources),
        "built_ins": None if conditions.built_ins else False,
        **settings.format_options,
        "rules": rules or None,
        "sweep": sweep or None,
    }
    text: str = tomli_w.dumps(_without_nulls(document))
    if conditions.code:
        return f"# Put the arena's .py file in place of its name, and give --trust-arena.\n{text}"
    return text


def _sizes(resources: Resources) -> dict[str, float]:
    """The limits on size that are not the defaults, in MiB."""
    names = "memory", "scratch", "submission_size"
    sizes = zip(names, structs.astuple(resources), structs.astuple(Resources()), strict=True)
    return {name: size / MIB for name, size, usual in sizes if size != usual}


def _entry(entrant: Entrant, settings: Settings) -> str:
    source = _path(entrant, settings)
    parameters = "".join(
        f",{name}={json.encode(value).decode()}" for name, value in entrant.parameters.items()
    )
    return f"{entrant.label}={source}{parameters}"


def _path(entrant: Entrant, settings: Settings) -> str:
    """Where no path is stored, the label stands for a folder, since it is that by default."""
    source = entrant.source
    if source.is_installed:
        return source.reference
    if entrant.label in settings.paths:
        return settings.paths[entrant.label]
    if source.kind == "broken":
        return f"./{entrant.label}"
    reference = source.reference.removesuffix(":")
    if reference.startswith(MAIN):
        return f"./{entrant.label}{reference.removeprefix(MAIN)}"
    namesakes = {
        each.source.content for each in settings.entrants if each.source.module == source.module
    }
    return reference if len(namesakes) == 1 else f"./{entrant.label}/{reference}"


def _without_nulls(value: Any) -> Any:
    """TOML has no null, and a key that is left out takes its default."""
    if isinstance(value, dict):
        return {name: _without_nulls(item) for name, item in value.items() if item is not None}
    if isinstance(value, list | tuple):
        return list(map(_without_nulls, value))
    return value
