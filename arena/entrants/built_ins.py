"""Which built-in agents a submission imports, found by reading it."""

import ast
import sys
from collections.abc import Iterator
from typing import Any

from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.entrants.python_code import Imports, is_python, loaded_files, parse_files
from arena.entrants.source import Fetch, Source
from arena.entrants.submission import Files, unpack

_LOOK_UP = "agent_class"


def imported_built_ins(arena: Arena[Any], main: str, files: Files) -> list[str]:
    """Name the registered agents that the agent's code imports or looks up, or their modules.

    The base classes that an arena offers are not among them. Tests, and what only runs as a
    script, may use any agent.
    """
    if not is_python(main):
        return []
    references = {entry.reference: name for name, entry in registry().agents(arena).items.items()}
    trees = parse_files(files)
    agents, modules = set[str](), set[str]()
    for path in set(loaded_files(main, files, trees)) & trees.keys():
        imports = Imports(trees[path])
        agents.update(_looked_up(trees[path], imports))
        for dotted in _dotted_names(trees[path], imports):
            for reference, name in references.items():
                module, _, attribute = reference.partition(":")
                if _is_the_class(dotted, module, attribute):
                    agents.add(name)
                # A plugin's top package holds its base classes too.
                elif "." in module and f"{dotted}.".startswith(f"{module}."):
                    modules.add(module)
    return sorted(agents or modules)


def barring_built_ins(arena: Arena[Any], source: Source, fetch: Fetch) -> Source:
    """Give a submission as it is or, if it imports a built-in agent, as one that cannot load."""
    if names := imported_built_ins(arena, source.module, unpack(fetch(source.content))):
        reason = f"it imports built-in code ({', '.join(names)}), which the organiser has barred"
        return Source("broken", reason)
    return source


def _is_the_class(dotted: str, module: str, attribute: str) -> bool:
    """A plugin's top package may offer the class as well as its own module does."""
    package = module.partition(".")[0]
    if dotted == f"{package}.{attribute}":
        return hasattr(sys.modules.get(package), attribute)
    return dotted.startswith(f"{module}.") and dotted.endswith(f".{attribute}")


def _dotted_names(tree: ast.Module, imports: Imports) -> set[str]:
    """Gather what is imported, what is reached through that, and text that `importlib` may get."""
    names = set(imports.names)
    for node in ast.walk(tree):
        if isinstance(node, ast.Attribute | ast.Name):
            names.add(imports.full_name(node))
        elif isinstance(node, ast.Constant) and isinstance(node.value, str):
            names.add(node.value.replace(":", "."))
    return {name for name in names if name.partition(".")[0] in registry().distributions}


def _looked_up(tree: ast.Module, imports: Imports) -> Iterator[str]:
    """Yield the name in each call of `agent_class`, or the function's own if that is hidden."""

    def is_look_up(node: ast.expr) -> bool:
        name = imports.full_name(node)
        return name.startswith("arena.") and name.endswith(f".{_LOOK_UP}")

    named = set()
    for node in ast.walk(tree):  # a call comes before its parts
        if isinstance(node, ast.Call) and is_look_up(node.func):
            given = [*node.args[1:], *(each.value for each in node.keywords if each.arg == "name")]
            if given and isinstance(given[0], ast.Constant):
                named.add(node.func)
                yield str(given[0].value)
        elif isinstance(node, ast.Attribute | ast.Name) and node not in named and is_look_up(node):
            yield f"an agent from arena.{_LOOK_UP}"
