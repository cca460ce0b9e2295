"""Finding a format by its name, among Arena's own and those of the plugins."""

import pkgutil
from contextlib import suppress
from functools import cache
from typing import TYPE_CHECKING, Any

from arena.catalogue.registry import Names, registry
from arena.errors import InputError
from arena.hooks import FormatEntry

if TYPE_CHECKING:
    from arena_tournaments.formats.format import Format

_BUILT_IN = [
    FormatEntry(name, f"arena_tournaments.formats.{reference}", summary)
    for name, reference, summary in [
        ("round-robin", "round_robin:RoundRobin", "Every group of entrants meets"),
        ("solo", "solo:Solo", "Each entrant plays alone, or with copies of itself"),
        ("gauntlet", "gauntlet:Gauntlet", "Each entrant meets only the same fixed opponents"),
        ("compare", "compare:Compare", "A gauntlet of two, until the better is clear"),
        ("race", "race:Race", "A gauntlet in which those who are clearly behind drop out"),
        ("knockout", "knockout:Knockout", "Pairs meet, and the winners go on"),
        ("evolution", "evolution:Evolution", "A population shifts towards what earns more"),
    ]
]


def format_entries() -> Names[FormatEntry]:
    return registry().formats(_BUILT_IN)


@cache
def format_class(name: str) -> "type[Format[Any]]":
    entry = format_entries()[name]
    try:
        found: type[Format[Any]] = pkgutil.resolve_name(entry.reference)
    except Exception as error:
        raise InputError(f"the format {name} does not load: {error!r}") from None
    return found


def working_formats() -> "dict[str, type[Format[Any]]]":
    """All formats by name. One that is broken is left out, and says why only when it is used."""
    found = {}
    for name in format_entries().items:
        with suppress(InputError):
            found[name] = format_class(name)
    return found


def option_owners() -> dict[str, str]:
    """For each option that belongs to a format, the name of a format that takes it."""
    return {
        option: name
        for name, format in working_formats().items()
        for option in format.options_type.__struct_fields__
    }
