"""Arenas that belong to no plugin: one file, or a class in a notebook.

Such an arena's code is stored with its results, and travels to every process that plays it. It
runs unconfined, so nothing here is called on stored code unless the user has asked for that.
"""

import copy
import hashlib
import inspect
import io
import linecache
import os
import pickle
import re
import sys
import tokenize
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import machinery, util
from pathlib import Path
from types import ModuleType
from typing import Any

from msgspec import DecodeError, Struct, msgpack

from arena import limits
from arena.agent import Agent
from arena.catalogue.locations import location
from arena.catalogue.registry import Unpackaged, registry
from arena.definition import Arena
from arena.errors import InputError
from arena.hooks import AgentEntry

GivenArena = str | os.PathLike[str] | type[Arena[Any]] | Arena[Any]
"""An installed arena's name, `file.py`, `file.py:Class`, or an `Arena` class or object."""

_FILE = re.compile(r"(.*\.py)(?::(\w+))?", re.IGNORECASE | re.DOTALL)


class ArenaCode(Struct, frozen=True):
    """An arena's code, as it is stored."""

    module: str
    data: bytes
    file: str = ""
    """The name of the file whose text `data` is. Without one, it is a pickled arena."""
    chosen: str = ""
    """The class to use, in a file with several arenas."""


def names_a_file(given: object) -> bool:
    return isinstance(given, str | os.PathLike) and bool(_FILE.fullmatch(os.fspath(given)))


def find_arena(given: GivenArena) -> Arena[Any]:
    """Give the arena that a user means. One that is not installed is loaded and registered."""
    if isinstance(given, str | os.PathLike):
        if found := _FILE.fullmatch(os.fspath(given)):
            return load_code(_read(Path(found[1]), found[2] or ""))
        return registry().arenas[os.fspath(given)]
    kind = given if isinstance(given, type) else type(given)
    if not issubclass(kind, Arena):
        raise InputError(f"arena {given!r} is not a name, a .py file or a subclass of arena.Arena")
    name = getattr(kind, "name", "")
    if name not in registry().unpackaged and type(registry().arenas.items.get(name)) is kind:
        return registry().arenas[name]
    from arena.catalogue.pickling import pickle_by_value

    arena = _make(given) if isinstance(given, type) else given
    try:
        code = ArenaCode(f"_arena_{kind.__name__}", pickle_by_value(arena))
    except Exception as error:
        raise InputError(f"{kind.__name__} cannot be sent to other processes: {error}") from None
    with _new_module(code.module) as module:
        return _register(arena, module, msgpack.encode(code))


def load_stored_code(key: str, fetch: Callable[[str], bytes]) -> None:
    """Run the code that has this hash, whatever else a results file may hold in its place."""
    if all(loaded.key != key for loaded in registry().unpackaged.values()):
        if _key(packed := fetch(key)) != key:
            raise InputError("the stored arena is damaged: its code does not have its hash")
        load_code(packed)


def _key(packed: bytes) -> str:
    return hashlib.sha256(packed).hexdigest()


def load_code(packed: bytes) -> Arena[Any]:
    """Run an arena's code and register the arena, unless that has been done."""
    for name, loaded in registry().unpackaged.items():
        if loaded.packed == packed:
            return registry().arenas[name]
    code = decode_code(packed)
    with _new_module(code.module) as module:
        try:
            if code.file:
                _execute(code, module)
                arena = _make(_arena_class(code, module))
            else:
                arena = pickle.loads(code.data)
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            frames = traceback.extract_tb(error.__traceback__)
            lines = [f", line {frame.lineno}" for frame in frames if frame.filename == code.file]
            place = (code.file or "the stored arena") + "".join(lines[-1:])
            raise InputError(f"{place}: {type(error).__name__}: {error}") from None
        return _register(arena, module, packed)


def decode_code(packed: bytes) -> ArenaCode:
    """Read stored code without running it."""
    try:
        return msgpack.decode(packed, type=ArenaCode)
    except DecodeError as error:
        raise InputError(f"the stored arena is damaged: {error}") from None


def _read(path: Path, chosen: str) -> bytes:
    try:
        with path.expanduser().open("rb") as stream:
            data = stream.read(limits.DOCUMENT + 1)
    except OSError as error:
        raise InputError(f"cannot read the arena {path}: {error.strerror}") from None
    if len(data) > limits.DOCUMENT:
        raise InputError(f"{path} is over {limits.in_mib(limits.DOCUMENT)}, the limit")
    return msgpack.encode(ArenaCode(_module_name(path), data, path.name, chosen))


def _module_name(path: Path) -> str:
    """Agents import the arena by its file's name, unless another module has that name."""
    stem = re.sub(r"\W", "_", path.stem)
    ours = {loaded.module for loaded in registry().unpackaged.values()}
    taken = stem in {"agent", *sys.stdlib_module_names}
    if stem not in ours and (other := location(stem)):
        taken = taken or other.resolve() != path.expanduser().resolve()
    return f"_arena_{stem}" if taken else stem


@contextmanager
def _new_module(name: str) -> Iterator[ModuleType]:
    """Make an importable module. If it cannot be filled, the one before it comes back."""
    earlier = sys.modules.get(name)
    sys.modules[name] = util.module_from_spec(machinery.ModuleSpec(name, None))
    try:
        yield sys.modules[name]
    except BaseException:
        del sys.modules[name]
        if earlier:
            sys.modules[name] = earlier
        raise


def _execute(code: ArenaCode, module: ModuleType) -> None:
    compiled = compile(code.data, code.file, "exec", dont_inherit=True)
    encoding, _ = tokenize.detect_encoding(io.BytesIO(code.data).readline)
    lines = code.data.decode(encoding).splitlines(keepends=True)
    linecache.cache[code.file] = len(code.data), None, lines, code.file  # for tracebacks
    exec(compiled, vars(module))


def _defined(module: ModuleType, base: type[Any]) -> list[type[Any]]:
    """Give the public subclasses of `base` that a module defines."""
    return [
        value
        for name, value in vars(module).items()
        if isinstance(value, type)
        and issubclass(value, base)
        and (value.__module__, value.__name__) == (module.__name__, name)
        and not name.startswith("_")
    ]


def _arena_class(code: ArenaCode, module: ModuleType) -> type[Arena[Any]]:
    found = [kind for kind in _defined(module, Arena) if code.chosen in ("", kind.__name__)]
    found = [kind for kind in found if not inspect.isabstract(kind)] or found
    if not found:
        wanted = f"the arena {code.chosen}" if code.chosen else "a subclass of arena.Arena"
        raise InputError(
            f"{code.file} does not define {wanted}. An agent's file comes after the arena, as in "
            f"`arena run dilemma {code.file}`."
        )
    if len(found) > 1:
        choices = " or ".join(f"{code.file}:{kind.__name__}" for kind in found)
        raise InputError(f"{code.file} defines several arenas. Give {choices}.")
    return found[0]


def _make(kind: type[Arena[Any]]) -> Arena[Any]:
    try:
        return kind()
    except TypeError as error:
        raise InputError(f"cannot make the arena {kind.__name__}: {error}") from None


def _register(arena: Arena[Any], module: ModuleType, packed: bytes) -> Arena[Any]:
    """Register the arena with its agents: those of its file, and the classes in its field."""
    field = getattr(type(arena), "field", None)
    classes = [kind for kind in _defined(module, Agent) if kind.act is not Agent.act]
    classes += [each for each in field or () if isinstance(each, type)]
    names = {
        kind: re.sub(r"(?<=[a-z0-9])(?=[A-Z])", "-", kind.__name__).lower() for kind in classes
    }
    vars(module).update({kind.__name__: kind for kind in classes})
    home = getattr(arena, "name", "")
    entries = {
        name: AgentEntry(home, name, f"{module.__name__}:{kind.__name__}", _summary(kind))
        for kind, name in names.items()
    }
    for entry in getattr(module, "arena_agents", tuple)():
        if hasattr(module, class_name := entry.reference.rpartition(":")[2]):
            entry = AgentEntry(home, entry.name, f"{module.__name__}:{class_name}", entry.summary)
        entries[entry.name] = entry
    arena = copy.copy(arena)  # the caller's own object must pickle the same next time
    given = names if field is None else field
    vars(arena)["field"] = tuple(names.get(each, each) for each in given)
    registry().add(arena, entries.values(), Unpackaged(_key(packed), module.__name__, packed))
    return arena


def _summary(kind: type[Agent]) -> str:
    return (kind.__doc__ or kind.__name__).strip().partition("\n")[0]
