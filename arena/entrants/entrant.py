"""An entrant is an agent with parameters and a label that is unique in its tournament."""

from collections.abc import Iterator, Sequence
from itertools import count
from typing import Any

from msgspec import Struct

from arena import limits
from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.source import Blobs, Source, class_source, resolve_source
from arena.entrants.submission import size_limit
from arena.entrants.syntax import Entry
from arena.errors import InputError
from arena.inputs.convert import convert
from arena.text import one_line, printable

AGAIN = "\tagain"
"""Added to a label, this makes a plan differ from the entrant's last. No label holds a tab."""


class Entrant(Struct, frozen=True):
    """An agent with parameters and a label."""

    number: int
    """Unique in its tournament."""
    label: str
    source: Source
    parameters: dict[str, Any] = {}
    house: bool = False
    """An unranked opponent in every match."""


def resolve_entrants(
    arena: Arena[Any],
    ranked: Sequence[Entry],
    house: Sequence[Entry] = (),
    *,
    blobs: Blobs,
    size: int = limits.SUBMISSION_PACKED,
) -> list[Entrant]:
    """Give numbered entrants with distinct labels.

    Their submissions are added to `blobs`, and so is the code of an unpackaged arena.
    """
    if code := registry().unpackaged.get(arena.name):
        blobs[code.key] = code.packed
    entries = [*ranked, *house]
    if len(entries) > limits.ENTRANTS:
        raise InputError(f"{len(entries):,} entrants are over the limit of {limits.ENTRANTS:,}")
    taken: set[str] = set()
    for entry in entries:
        if entry.label is not None:
            if (label := check_label(entry.label)) in taken:
                raise InputError(f"the label {label!r} is given twice")
            taken.add(label)

    entrants = []
    with size_limit(size):
        sources = _sources(arena, entries, blobs)
    for number, (entry, (stem, source)) in enumerate(zip(entries, sources, strict=True)):
        if entry.label is None:
            label = next(label for label in _variants(stem) if label not in taken)
            taken.add(label)
        else:
            label = check_label(entry.label)
        parameters = convert(entry.parameters, dict[str, Any], f"{label}: parameter")
        entrants.append(Entrant(number, label, source, parameters, number >= len(ranked)))
    return entrants


def check_label(label: str) -> str:
    """An explicit label as it is stored and shown."""
    label = printable(label.strip())
    if not 0 < len(label) <= limits.LABEL:
        raise InputError(f"the label {label[:80]!r} must have 1 to {limits.LABEL} characters")
    return label


def _sources(arena: Arena[Any], entries: Sequence[Entry], blobs: Blobs) -> list[tuple[str, Source]]:
    """Each one's default label and source. An error names all that are wrong, as in a class."""
    sources, refusals = [], []
    for entry in entries:
        try:
            if isinstance(entry.source, type):
                sources.append((entry.source.__name__, class_source(entry.source, blobs)))
            else:
                sources.append(resolve_source(arena, entry.source, entry.folder, blobs))
        except InputError as error:
            refusals.append(str(error))
    if refusals:
        raise InputError("\n".join(dict.fromkeys(refusals)))
    return sources


def _variants(stem: str) -> Iterator[str]:
    stem = one_line(stem, limits.LABEL - 5) or "agent"
    yield stem
    yield from (f"{stem}-{number}" for number in count(2))
