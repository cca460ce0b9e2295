"""A sweep: the same tournament at every combination of some rules' and parameters' values."""

import math
from collections.abc import Iterator, Mapping, Sequence
from itertools import product
from typing import Any

from msgspec import json, structs

from arena.entrants.entrant import Entrant
from arena.errors import InputError, unknown
from arena.text import one_line, show

MOST_VARIANTS = 2_000
"""Points times entrants."""

Axes = dict[str, list[Any]]
"""The values of each rule, or of each `LABEL.parameter`."""


def read_axes(table: Mapping[str, Any]) -> Axes:
    """A `[sweep]` table with flat names. TOML makes an inner table of `random.p = [...]`."""
    axes: Axes = {}
    for key, values in _flat(table):
        label, _, name = key.removeprefix("rules.").rpartition(".")
        name = name.replace("-", "_")
        if label:
            name = f"{label}.{name}"
        if not isinstance(values, list | tuple) or not values:
            raise InputError(f"sweep {name}: expected a list of values, not {show(values)}")
        if len(values) > MOST_VARIANTS:
            raise InputError(f"sweep {name}: over the limit of {MOST_VARIANTS:,} values")
        if name in axes:
            raise InputError(f"sweep {name} is given twice")
        for place, value in enumerate(values):
            if value in values[:place]:
                raise InputError(f"sweep {name}: the value {show(value)} is given twice")
        axes[name] = list(values)
    return axes


def _flat(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for key, value in table.items():
        if isinstance(value, Mapping) and value:
            yield from _flat(value, f"{prefix}{key}.")
        else:
            yield prefix + key, value


def is_rule(name: str) -> bool:
    return "." not in name


def combinations(axes: Axes, entrants: Sequence[Entrant]) -> list[dict[str, Any]]:
    """The values at each point. The last axis changes fastest."""
    labels = [entrant.label for entrant in entrants]
    for name in axes:
        if not is_rule(name) and (label := name.rpartition(".")[0]) not in labels:
            raise InputError(f"sweep {name}: {unknown('entrant', label, labels)}")
    if (points := math.prod(map(len, axes.values()))) * len(entrants) > MOST_VARIANTS:
        raise InputError(
            f"sweep: {points:,} points of {len(entrants)} entrants are over the limit of "
            f"{MOST_VARIANTS:,} in all. Use fewer values."
        )
    return [dict(zip(axes, values, strict=True)) for values in product(*axes.values())]


def variants(
    entrants: Sequence[Entrant], values: Mapping[str, Any], point: int, first: int
) -> list[Entrant]:
    """The entrants of one point, numbered from `first`. With their own labels, none are pooled."""
    return [
        structs.replace(
            entrant,
            number=first + place,
            label=label_at(entrant.label, values, point),
            parameters=entrant.parameters
            | {
                name.rpartition(".")[2]: value
                for name, value in values.items()
                if name.rpartition(".")[0] == entrant.label
            },
        )
        for place, entrant in enumerate(entrants)
    ]


def label_at(label: str, values: Mapping[str, Any], point: int) -> str:
    return f"{label} [{caption(values, point)}]"


def caption(values: Mapping[str, Any], point: int | None = None) -> str:
    """Such as `rounds=10, random.p=0.5`. Where it is cut short, the point's number follows."""
    whole = ", ".join(f"{name}={spell(value)}" for name, value in values.items())
    short = one_line(whole, 80)
    return short if short == whole or point is None else f"{short} #{point}"


def spell(value: Any) -> str:
    """A value as it would be typed on the command line."""
    return value if isinstance(value, str) else json.encode(value).decode()
