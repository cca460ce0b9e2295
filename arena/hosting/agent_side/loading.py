"""From a source to an agent. This runs where the agent does, after any confinement."""

import dataclasses
import importlib
import inspect
import os
import pickle
import sys
import warnings
from collections.abc import Mapping
from functools import lru_cache
from importlib import machinery, util
from pathlib import Path
from types import ModuleType
from typing import Any, TypeGuard, cast

from arena.agent import Agent
from arena.entrants.source import PICKLE, Source
from arena.entrants.submission import MAIN
from arena.errors import InputError, unknown
from arena.hosting.agent_side.module_table import forget_submissions, put_first, stand_for_main
from arena.hosting.agent_side.spelling import misspellings
from arena.hosting.faults import FaultError, ParameterError
from arena.inputs.convert import convert

MODULE = "agent"
"""A submission's main file is imported under this name, whatever it is called."""
OTHER_MODULE = "__agent__"
"""It gets this name if the submission has another module or package called `agent`."""
_warned: dict[Any, Any] = {}
"""Lets an inline agent be warned once, and not in every match."""


def load_class(source: Source, folder: str | None, strict: bool) -> type[Agent]:
    """The class that a source names. `folder` holds a submission's files.

    A method that seems misspelt is a fault if `strict`. Otherwise the agent plays, with a warning.
    """
    if source.kind == "broken":
        raise FaultError("crash", source.reference)
    place, _, name = source.target.rpartition(":")
    if folder:
        forget_submissions(folder)
    if folder and place == PICKLE:
        agent: type[Agent] = pickle.loads(Path(folder, place).read_bytes())
        _check_spelling(agent, folder, strict)
        return agent
    is_file = place.lower().endswith(".py")
    if folder:
        put_first(folder, place if is_file else "")
    module = (
        _import_file(Path(folder, place)) if folder and is_file else importlib.import_module(place)
    )
    agent = _find_class(module, place, name, folder)
    if source.kind != "registered":
        _check_spelling(agent, folder, strict)
    return agent


def unload(folder: str | None) -> None:
    """Undo what loading the submission in `folder` did to a process that goes on running."""
    if folder:
        forget_submissions(folder)
        if folder in sys.path:
            sys.path.remove(folder)


def build(agent: type[Agent], parameters: Mapping[str, Any]) -> Agent:
    """Make an instance, with its parameters checked against their annotations.

    The parameters are the constructor's, and the fields of dataclass bases. A field that the
    constructor does not take is set once it has run.
    """
    if not parameters:
        return agent()
    declared = _declared(cast(type, agent))
    named = {name: each for name, each in declared.items() if each.kind is not each.VAR_KEYWORD}
    takes_any = len(named) < len(declared)
    fields = {name: each for name, each in _fields(cast(type, agent)).items() if name not in named}
    named |= fields
    values = dict(parameters)
    try:
        for name, value in parameters.items():
            if name not in named and not takes_any:
                raise unknown("parameter", name, named)
            if name in named and not isinstance(kind := named[name].annotation, str):
                kind = Any if kind is inspect.Parameter.empty else kind
                values[name] = convert(value, kind, "parameter", name)
        for name, each in named.items():
            if each.default is each.empty and name not in values:
                raise InputError(f"parameter {name} has no default, so give {name}=VALUE")
    except InputError as error:
        raise ParameterError(str(error)) from None
    try:
        built = agent(**{name: values[name] for name in values if takes_any or name not in fields})
    except ValueError as error:
        raise ParameterError(str(error)) from None
    for name in fields.keys() & values.keys():
        object.__setattr__(built, name, values[name])
    return built


def _fields(agent: type) -> dict[str, inspect.Parameter]:
    """The optional parameters of the nearest dataclass among the agent and its bases."""
    for base in agent.__mro__:
        if "__dataclass_fields__" in vars(base):
            names = {field.name for field in dataclasses.fields(base)}
            return {
                name: each
                for name, each in _declared(base).items()
                if name in names and each.default is not each.empty
            }
    return {}


@lru_cache(maxsize=256)
def _declared(agent: type) -> dict[str, inspect.Parameter]:
    try:
        signature = inspect.signature(agent, eval_str=True)
    except NameError:  # an annotation names something that only type checkers import
        signature = inspect.signature(agent)
    parameters = signature.parameters.items()
    return {name: each for name, each in parameters if each.kind is not each.VAR_POSITIONAL}


def _import_file(path: Path) -> ModuleType:
    taken = path.with_name(MODULE).is_dir() or (
        path.name.lower() != MAIN and path.with_name(MAIN).exists()
    )
    name = OTHER_MODULE if taken else MODULE
    # As a package, so that `from .helper import x` works as well as `import helper`.
    spec = util.spec_from_file_location(
        name,
        path,
        loader=machinery.SourceFileLoader(name, str(path)),
        submodule_search_locations=[str(path.parent)],
    )
    assert spec
    assert spec.loader
    module = sys.modules[name] = util.module_from_spec(spec)
    stand_for_main(module)
    try:
        spec.loader.exec_module(module)
    except ModuleNotFoundError as error:
        error.add_note(
            "An agent may import installed packages and its own submission. To bring other files "
            f"along, put them in a folder with {MAIN}, and enter the folder."
        )
        raise
    except (SyntaxError, ValueError):
        if b"\0" in path.read_bytes():  # as in a file that was saved as UTF-16
            raise FaultError("crash", "its source is not UTF-8 text. Save it as UTF-8.") from None
        raise
    return module


def _is_agent(value: object) -> TypeGuard[type[Agent]]:
    return isinstance(value, type) and issubclass(value, Agent) and value is not Agent


def _is_submitted(cls: type, folder: str | None) -> bool:
    file = getattr(sys.modules.get(cls.__module__), "__file__", None) or ""
    return bool(folder) and file.startswith(f"{folder}{os.sep}")


def _check_spelling(agent: type[Agent], folder: str | None, strict: bool) -> None:
    own = [
        cls
        for cls in agent.__mro__
        if cls.__module__ == agent.__module__ or _is_submitted(cls, folder)
    ]
    if found := misspellings(agent, own):
        if strict:
            raise FaultError("crash", " And ".join(found))
        warnings.warn_explicit(
            " And ".join(found), UserWarning, agent.__name__, 0, registry=_warned
        )


def _find_class(module: ModuleType, place: str, name: str, folder: str | None) -> type[Agent]:
    if _is_agent(named := vars(module).get(name)):
        return named
    agents = {key: value for key, value in vars(module).items() if _is_agent(value)}
    if name:
        raise FaultError("crash", f"{place}: {unknown('Agent class', name, agents)}")

    submitted = {agent: key for key, agent in agents.items() if _is_submitted(agent, folder)}
    # Imported classes count only when the file defines none; a base without `act` never does.
    own = [agent for agent in submitted if agent.__module__ == module.__name__] or list(submitted)
    found = [agent for agent in own if agent.act is not Agent.act and not inspect.isabstract(agent)]
    if len(found) == 1:
        return found[0]
    if found:
        names = ", ".join(submitted[agent] for agent in found)
        raise FaultError("crash", f"{place} has several agents ({names}). Name one: FILE:Class")
    for agent in own:
        _check_spelling(agent, folder, strict=True)
    raise FaultError("crash", f"{place} has no subclass of arena.Agent with an act method")
