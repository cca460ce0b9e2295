"""Reading an entrant as users type it: `[LABEL=]SOURCE[,key=value...]`."""

import functools
import glob
import os
import re
import reprlib
from collections.abc import Iterable, Mapping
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

    def __post_init__(self) -> None:
        if not isinstance(self.source, str | os.PathLike | type):
            raise InputError(_what_to_pass(self.source))


Given = str | os.PathLike[str] | type[Agent] | Entry
_PARAMETER = re.compile(r",\s*([^\W\d][\w-]*)\s*=")


def _what_to_pass(given: object) -> str:
    if isinstance(given, Agent):
        name = type(given).__name__
        return (
            f"each match makes a new agent, so pass the class {name}, and not an instance of it. "
            f'For arguments, pass Entry({name}, parameters={{"name": value}}).'
        )
    if isinstance(given, functools.partial) and isinstance(given.func, type):
        name = given.func.__name__
        return f'pass Entry({name}, parameters={{"name": value}}) in place of a partial.'
    if callable(given):
        name = getattr(given, "__name__", "policy")
        name = name if name.isidentifier() else "policy"
        return (
            "an entrant cannot be a function. Pass a class that calls it:\n"
            "    class Mine(arena.Agent):\n"
            "        def act(self, observation):\n"
            f"            return {name}(observation)"
        )
    if isinstance(given, Mapping):
        return "pass a list of entrants. To give one a label, pass Entry(source, label)."
    return f"entrant {reprlib.repr(given)} is not a name, a path or an Agent class"


def listed(given: Given | Iterable[Given]) -> list[Any]:
    """One entrant may be given without a list."""
    if isinstance(given, str | type | Mapping) or not isinstance(given, Iterable):
        return [given]
    return list(given)


def parse_entries(given: Iterable[Given], folder: Path = Path()) -> list[Entry]:
    """One entry for each thing given, or for each path that a pattern such as `class/*` finds."""
    entries = []
    for item in listed(given):
        if isinstance(item, str):
            entries += _expand(_parse(item, folder))
        elif isinstance(item, Entry):
            entries.append(item)
        else:
            entries.append(Entry(item))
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
