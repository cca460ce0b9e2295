"""Finding a method that was meant to override another, but whose name is misspelt."""

import difflib
import inspect
import sys
from collections.abc import Iterable, Iterator, Sequence
from types import CodeType, FunctionType

from arena.agent import Agent

LONG = 10
"""A name with this many letters is still recognised after more than one slip."""


def misspellings(agent: type[Agent], authored: Sequence[type]) -> list[str]:
    """Describe each method of the `authored` classes that has nearly the name of a hook.

    Hooks are the inherited public methods, and `practise`. A method is taken for a helper if the
    author's code mentions it, or also overrides the hook. Otherwise nothing would ever call it.
    """
    defined = {name: value for cls in authored for name, value in vars(cls).items()}
    inherited = {
        name: value
        for cls in agent.__mro__
        if cls not in authored
        for name, value in vars(cls).items()
    }
    hooks = {"practise", *_public_methods(inherited)} - {"note", *defined}
    suspects = [
        (name, hook)
        for name in _public_methods(defined)
        if name not in inherited and name != "practise"
        for hook in sorted(hooks, key=lambda hook: (-_likeness(name, hook), hook))[:1]
        if _is_slip(name.lower().replace("_", ""), hook.replace("_", ""))
    ]
    if not suspects:
        return []
    mentioned = _mentioned_by(authored)
    return [
        f"nothing calls the method `{name}` of {agent.__name__}. Did you mean `{hook}`?"
        for name, hook in suspects
        if name not in mentioned
    ]


def _public_methods(members: dict[str, object]) -> list[str]:
    return [
        name
        for name, value in members.items()
        if isinstance(value, FunctionType) and not name.startswith("_")
    ]


def _likeness(name: str, hook: str) -> float:
    return difflib.SequenceMatcher(None, name.lower(), hook).ratio()


def _is_slip(name: str, hook: str) -> bool:
    """Whether one letter was added, dropped or changed, or two were swapped."""
    if name[-1].isdigit() or len(name) > len(hook) + 2:  # `review2` and `review_old` are set aside
        return False
    if len(hook) >= LONG and _likeness(name, hook) >= 0.84:
        return True
    while name and hook and name[0] == hook[0]:
        name, hook = name[1:], hook[1:]
    while name and hook and name[-1] == hook[-1]:
        name, hook = name[:-1], hook[:-1]
    return max(len(name), len(hook)) <= 1 or (len(name) == 2 and name == hook[::-1])


def _mentioned_by(classes: Iterable[type]) -> set[str]:
    """The names and strings in the code of these classes, and in the rest of their modules."""
    names: set[str] = set()
    for cls in classes:
        members = (
            vars(sys.modules[cls.__module__]).values() if cls.__module__ in sys.modules else ()
        )
        beside = [each for each in members if getattr(each, "__module__", None) == cls.__module__]
        for owner in (cls, *beside):
            for value in vars(owner).values() if isinstance(owner, type) else [owner]:
                names.update(_mentioned_in(value))
    return names


def _mentioned_in(value: object) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, CodeType):
        if value.co_flags & inspect.CO_OPTIMIZED:  # a class's body only defines its names
            yield from value.co_names
        yield from _mentioned_in(value.co_consts)
    elif isinstance(value, tuple | list | frozenset):
        for each in value:
            yield from _mentioned_in(each)
    elif isinstance(value, dict):
        yield from _mentioned_in(list(value.values()))
    else:  # a function, perhaps wrapped as a property or by a decorator
        for attribute in ("__code__", "__wrapped__", "fget", "func"):
            if (inner := getattr(value, attribute, None)) is not None:
                yield from _mentioned_in(inner)
