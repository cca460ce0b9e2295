"""Reading an entrant as users type it: `[LABEL=]SOURCE[,key=value...]`."""

import glob
import os
import re
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from arena.agent import Agent
from arena.entrants.listing import LITTER
from arena.entrants.source import exists, split_class
from arena.errors import InputError
from arena.inputs.convert import literal


@dataclass(frozen=True)
class Entry:
    """An entrant as a caller gives it, for when a string will not do."""

    source: str | os.PathLike[str] | type[Agent]
    label: str | None = None
    parameters: dict[str, Any] = field(default_factory=dict)
    folder: Path = field(default_factory=Path)
    """What a path is relative to."""


Given = str | os.PathLike[str] | type[Agent] | Entry
_PARAMETER = re.compile(r",\s*([^\W\d][\w-]*)\s*=")


def parse_entries(given: Iterable[Given], folder: Path = Path()) -> list[Entry]:
    """One entry for each thing given, or for each path that a pattern such as `class/*` finds."""
    entries = []
    for item in [given] if isinstance(given, str) else given:
        if isinstance(item, str):
            entries += _expand(_parse(item, folder))
        elif isinstance(item, Entry):
            entries.append(item)
        elif isinstance(item, os.PathLike | type):
            entries.append(Entry(item))
        else:
            raise InputError(f"entrant {item!r} is not a name, a path or an Agent class")
    # A shell's `class/*` finds these too.
    return [
        entry
        for entry in entries
        if isinstance(entry.source, type) or Path(entry.source).name not in LITTER
    ]


def _parse(text: str, folder: Path) -> Entry:
    def is_path(text: str) -> bool:
        return bool(text) and exists(folder / split_class(text)[0])

    # A file's own name may hold "=" or ",", so what exists is never cut up.
    if is_path(text):
        return Entry(text, folder=folder)
    head, *rest = _PARAMETER.split(text.strip())
    parameters: dict[str, Any] = {}
    for key, value in zip(rest[::2], rest[1::2], strict=True):
        if (name := key.replace("-", "_")) in parameters:
            raise InputError(f"{text}: parameter {name} is given twice")
        parameters[name] = literal(value)
    label, source = None, head.strip()
    if "=" in source and not is_path(source):
        label, source = (part.strip() for part in source.split("=", 1))
    if not source or ("," in source and not is_path(source)):
        raise InputError(f"entrant {text!r} is not of the form [LABEL=]SOURCE[,key=value...]")
    return Entry(source, label, parameters, folder)


def _expand(entry: Entry) -> list[Entry]:
    pattern, folder = str(entry.source), entry.folder
    if not re.search(r"[*?]", pattern) or exists(folder / pattern):
        return [entry]
    paths = sorted(glob.glob(pattern, root_dir=folder))  # noqa: PTH207 (it may be absolute)
    if not paths:
        raise InputError(f"nothing matches {folder / pattern}")
    return [replace(entry, source=Path(path)) for path in paths]
