"""Reading from a submission's text which modules it imports. Nothing of it is run."""

import re
import sys
from collections.abc import Iterator
from itertools import accumulate, islice
from pathlib import PurePosixPath
from typing import NamedTuple

from arena.catalogue.registry import registry
from arena.entrants.source import Source
from arena.entrants.submission import Files
from arena.hosting.process.spawn import ONE_THREAD

MOST_NAMES = 500

_IMPORT = re.compile(
    r"(?:^|[;:])[ \t]*(?:from[ \t]+(\w[\w.]*)[ \t]+)?import\b[ \t]*(\([^()]*\)|[\w., \t]*)",
    re.MULTILINE,
)
_NAME = re.compile(r"(?:^|[,(])\s*(\w+(?:\.\w+){0,20})")
_LOOK_UP = re.compile(r"""agent_class\(\s*["']([\w-]+)["'],\s*["']([\w-]+)["']""")
_COMMENT = re.compile(r"#.*")
_SETS_VARIABLE = re.compile(
    r"""environ(?:\[["'](\w+)["']\]\s*=(?!=)|\.setdefault\(["'](\w+)|\.update\()"""
)


class Imports(NamedTuple):
    """What can be imported before an agent is forked."""

    own_modules: list[str]
    libraries: list[str]


def imports_of(files: Files) -> Imports:
    """Give the modules that a submission seems to import, other than its own and Python's."""
    code = {name: data for name, data in sorted(files.items()) if name.lower().endswith(".py")}
    local = {PurePosixPath(name).parts[0].removesuffix(".py") for name in code}
    found = (name for data in code.values() for name in _imported(data.decode("ascii", "ignore")))
    names = (name for name in found if name.partition(".")[0] not in local)
    return sort_imports(list(islice(dict.fromkeys(names), MOST_NAMES)))


def sort_imports(names: list[str]) -> Imports:
    """Tell Arena's own modules from libraries, and put each module's parents before it."""
    imports = Imports([], [])
    parents = (each for name in names for each in accumulate(name.split("."), "{}.{}".format))
    for name in dict.fromkeys(parents):
        top = name.partition(".")[0]
        if top == "arena":
            if name in ("arena.kernels", "arena.task"):
                imports.own_modules.append(name)
        elif top in registry().distributions and Source("installed", f"{top}:").is_own:
            imports.own_modules.append(name)
        elif top not in sys.stdlib_module_names and not name.endswith("__main__"):
            imports.libraries.append(name)
    return imports


def _imported(text: str) -> Iterator[str]:
    text = _COMMENT.sub("", text.replace("\r", "\n"))
    # A library may read a variable as it is imported, so what follows one is left to the agent.
    for found in _SETS_VARIABLE.finditer(text):
        if (found[1] or found[2]) not in ONE_THREAD:
            text = text[: found.start()]
            break
    for package, listed in _IMPORT.findall(text):
        if package:
            yield package
        for name in _NAME.findall(listed):
            yield f"{package}.{name}" if package else name
    for arena, name in _LOOK_UP.findall(text):
        if found_arena := registry().arenas.items.get(arena):
            entry = registry().agents(found_arena).items.get(name)
            if entry:
                yield entry.reference.partition(":")[0]
