"""Where an agent's code comes from, fixed at the moment that it enters."""

import os
import pkgutil
import re
import sys
from collections.abc import Callable
from functools import cache
from importlib import metadata
from pathlib import Path
from typing import Any, Literal

from msgspec import Struct, structs

from arena.agent import Agent
from arena.catalogue.locations import is_installed, location
from arena.catalogue.registry import DISTRIBUTION, registry
from arena.definition import Arena
from arena.entrants.learners import may_learn
from arena.entrants.listing import ARCHIVES, BrokenSubmissionError, is_archive
from arena.entrants.programs import LANGUAGES, MANIFEST, is_program
from arena.entrants.submission import NOTEBOOK, Files, pack, read_submission
from arena.errors import InputError
from arena.text import name_as_text, printable

PICKLE = "agent.pickle"
_SUFFIXES = (".py", NOTEBOOK, *ARCHIVES, *LANGUAGES)

Blobs = dict[str, bytes]
"""Packed submissions by content hash, and practice results by id."""

Fetch = Callable[[str], bytes]
"""Gives a blob by its key."""


class Source(Struct, frozen=True, omit_defaults=True):
    """An agent's code."""

    kind: Literal["registered", "installed", "submission", "broken", "remote"]
    reference: str
    """A registered name, `module:Class`, `file.py:Class` or `file.py:` for its only agent.

    For a broken source, it says why that is broken.
    """
    content: str = ""
    """A submission's hash, or `distribution==version`."""
    arena: str = ""
    """The arena in which a registered name is looked up."""
    learner: bool = False
    """Whether it may define `practise`. Where the arena does not ask everyone, only these are."""

    @property
    def target(self) -> str:
        """The reference to load. A name is looked up now, so its module may have moved."""
        if self.kind != "registered":
            return self.reference
        return registry().agents(registry().arenas[self.arena])[self.reference].reference

    @property
    def module(self) -> str:
        return self.target.rpartition(":")[0]

    @property
    def is_installed(self) -> bool:
        """Whether its code is on the machine, and not in the results."""
        return self.kind in ("registered", "installed")

    @property
    def is_program(self) -> bool:
        """Whether it is started as a process of its own, rather than imported."""
        return self.kind == "submission" and is_program(self.module)

    @property
    def content_here(self) -> str | None:
        """For an installed source, the distribution and version that would run on this machine."""
        if not self.is_installed:
            return self.content
        return _unpackaged_key(self.arena, self.module) or _distribution(self.module)

    @property
    def is_own(self) -> bool:
        """Whether it is this distribution's. A stored claim is not taken on trust."""
        return self.is_installed and f"{self.content_here}".startswith(f"{DISTRIBUTION}==")


def split_class(text: str) -> tuple[str, str]:
    """`file.py:Class` as its two parts. The second is empty if there is no class."""
    place, colon, name = text.rpartition(":")
    return (place, name) if colon and name.isidentifier() else (text, "")


def resolve_source(
    arena: Arena[Any], given: str | os.PathLike[str], folder: Path, blobs: Blobs
) -> tuple[str, Source]:
    """The default label and the source of a name or a path. A submission is added to `blobs`."""
    agents, text = registry().agents(arena), os.fspath(given)
    if isinstance(given, str) and text in agents.items:
        return text, _registered_source(arena, text, blobs)
    place, name = split_class(text)
    path = folder / os.path.expanduser(place)  # noqa: PTH111 (it never raises)
    if place and exists(path):
        return _path_source(path, name, blobs)
    if "/" in place or place.lower().endswith((MANIFEST, *_SUFFIXES)):
        raise InputError(f"there is no file or folder {path}")
    if name and re.fullmatch(r"\w+(\.\w+)*", place):
        names = {entry.reference: entry.name for entry in agents.items.values()}
        if text in names:
            return name, _registered_source(arena, names[text], blobs)
        return name, _module_source(text, blobs)
    return text, _registered_source(arena, text, blobs)


def class_source(agent: type[Agent], blobs: Blobs) -> Source:
    """The source of a caller's own class, which travels with all it needs that is not installed."""
    if not issubclass(agent, Agent):
        raise InputError(f"{agent.__name__} is not a subclass of arena.Agent")
    return structs.replace(_class_code(agent, blobs), learner=hasattr(agent, "practise"))


def _class_code(agent: type[Agent], blobs: Blobs) -> Source:
    from arena.catalogue.pickling import pickle_by_value

    home = sys.modules.get(agent.__module__)
    if _distribution(agent.__module__) and getattr(home, agent.__qualname__, None) is agent:
        return _module_source(f"{agent.__module__}:{agent.__qualname__}", blobs)
    try:
        pickled = pickle_by_value(agent)
    except Exception as error:
        raise InputError(f"{agent.__name__} cannot be sent to its process: {error}") from None
    files = {PICKLE: pickled, "imports.py": _imports_in(pickled).encode()}
    return _submission(agent.__name__, files, f"{PICKLE}:", blobs)


def _imports_in(pickled: bytes) -> str:
    """Write out the libraries that a pickle names, so that a host can import them in advance."""
    import pickletools

    texts = {text for _, text, _ in pickletools.genops(pickled) if isinstance(text, str)}
    files = {
        name: getattr(sys.modules[name], "__file__", None) for name in texts & sys.modules.keys()
    }
    return "".join(
        f"import {name}\n"
        for name, file in sorted(files.items())
        if file and is_installed(Path(file))
    )


def exists(path: Path) -> bool:
    """Whether there is such a path. Text that could be no path at all is not one."""
    try:
        return path.exists()
    except OSError:
        return False


def _path_source(path: Path, name: str, blobs: Blobs) -> tuple[str, Source]:
    from arena.entrants.main_file import find_main

    if path.name.lower() == MANIFEST:
        path = path.parent
    whole = path.absolute() if path.name not in ("", "..") else path.resolve()
    label = path.stem.removesuffix(".tar")
    if label.lower() == "agent" and not is_archive(path.name):
        label = whole.parent.name
    if whole.is_dir():
        label = whole.name
    label = name_as_text(label)
    if not (path.is_dir() or (path.is_file() and path.name.lower().endswith(_SUFFIXES))):
        raise InputError(
            f"{path} is not a .py file, a notebook, a folder or a .zip, nor JavaScript, Java, C, "
            f"C++ or Rust. Leave it out or, for a program, enter a folder with an {MANIFEST}."
        )
    try:
        main, files = find_main(whole.name, read_submission(whole))
    except BrokenSubmissionError as error:
        return label, Source("broken", printable(str(error)))
    return label, _submission(whole.name, files, f"{main}:{name}", blobs)


def _registered_source(arena: Arena[Any], name: str, blobs: Blobs) -> Source:
    entry = registry().agents(arena)[name]
    if key := _unpackaged_key(arena.name, entry.reference.rpartition(":")[0]):
        learner = hasattr(pkgutil.resolve_name(entry.reference), "practise")
        return Source("registered", name, key, arena.name, learner)
    source = _module_source(entry.reference, blobs)
    if not source.is_installed:
        return source
    return Source("registered", name, source.content, arena.name, learner=entry.is_learner)


def _module_source(reference: str, blobs: Blobs) -> Source:
    module = reference.rpartition(":")[0]
    if content := _distribution(module):
        # Only importing it would tell, and a stranger's code must not run in this process.
        return Source("installed", reference, content, learner=True)
    top = module.partition(".")[0]
    path = location(top)
    if path is None:
        raise InputError(f"no module {top!r} is installed. For a file, give its path.")
    prefix = f"{top}/" if path.is_dir() else ""
    files = {prefix + name: data for name, data in read_submission(path).items()}
    return _submission(top, files, reference, blobs)


def _submission(name: str, files: Files, reference: str, blobs: Blobs) -> Source:
    content, blobs[content] = pack(name, files)
    return Source("submission", reference, content, learner=may_learn(files))


def _unpackaged_key(arena: str, module: str) -> str | None:
    """Give the hash of an unpackaged arena's code, if `module` is that code."""
    code = registry().unpackaged.get(arena)
    return code.key if code and code.module == module else None


@cache
def _distribution(module: str) -> str | None:
    top = module.partition(".")[0]
    distribution = registry().distributions.get(top)
    if distribution is None and (path := location(top)) and is_installed(path):
        names = metadata.packages_distributions().get(top)
        distribution = metadata.distribution(names[0]) if names else None
    return f"{distribution.name}=={distribution.version}" if distribution else None
