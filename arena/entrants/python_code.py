"""What a submission's Python files say, found by reading them. Nothing here runs them."""

import ast
import sys
import warnings
from collections.abc import Mapping

from arena import limits
from arena.agent import Agent
from arena.catalogue.registry import registry

Trees = dict[str, ast.Module]
"""Parsed files by path."""


def is_python(path: str) -> bool:
    return path.lower().endswith(".py")


def parse(code: bytes | str) -> ast.Module | None:
    """Give the syntax tree, or None if the code is not valid Python."""
    try:
        with warnings.catch_warnings(action="ignore"):
            return ast.parse(code)
    except (SyntaxError, ValueError, RecursionError, MemoryError):
        return None


def parse_files(files: Mapping[str, bytes]) -> Trees:
    """Parse the valid Python files, from the top folder down, within the limit on documents.

    What a file does only when it runs as a script is left out.
    """
    trees, room = {}, limits.DOCUMENT
    for path in sorted(filter(is_python, files), key=lambda path: (path.count("/"), path)):
        if len(files[path]) <= room:
            room -= len(files[path])
            if tree := parse(files[path]):
                tree.body = [node for node in tree.body if not _is_script_only(node)]
                trees[path] = tree
    return trees


def _is_script_only(node: ast.stmt) -> bool:
    match node:
        case ast.If(
            ast.Compare(ast.Name("__name__"), [ast.Eq()], [ast.Constant("__main__")]), _, []
        ):
            return True
    return False


class Imports:
    """The names that one file imports, wherever in the file it does so."""

    def __init__(self, tree: ast.AST) -> None:
        self.names: set[str] = set()
        """Everything imported, by its dotted name. A relative import loses its leading dots."""
        self._aliases: dict[str, str] = {}
        self._starred: list[str] = []
        for node in ast.walk(tree):
            if isinstance(node, ast.Import):
                for alias in node.names:
                    self.names.add(alias.name)
                    top = alias.name.partition(".")[0]
                    self._aliases[alias.asname or top] = alias.name if alias.asname else top
            elif isinstance(node, ast.ImportFrom):
                for alias in node.names:
                    full = f"{node.module}.{alias.name}" if node.module else alias.name
                    self.names.add(full)
                    self._aliases[alias.asname or alias.name] = full
                    if alias.name == "*":
                        self._starred.append(node.module or "")

    @property
    def packages(self) -> set[str]:
        """The top-level names of what is imported."""
        return {name.partition(".")[0] for name in self.names}

    def full_name(self, node: ast.expr) -> str:
        """Give the dotted name of an expression such as `np.random.rand`, or else no text."""
        attributes: list[str] = []
        while isinstance(node, ast.Attribute):
            attributes.insert(0, node.attr)
            node = node.value
        if not isinstance(node, ast.Name):
            return ""
        starred = (
            f"{module}.{node.id}"
            for module in self._starred
            if hasattr(sys.modules.get(module), node.id) or module not in sys.modules
        )
        return ".".join([self._aliases.get(node.id) or next(starred, node.id), *attributes])


def loaded_files(main: str, files: Mapping[str, bytes], trees: Trees) -> list[str]:
    """List the main file and the Python files that it seems to import, directly or not."""
    by_module: dict[str, list[str]] = {}
    for path in sorted(filter(is_python, files.keys() - {main})):
        module = path[: -len(".py")].removesuffix("/__init__").rpartition("/")[2]
        by_module.setdefault(module, []).append(path)
    loaded = [main]
    for path in loaded:  # the list grows as each file's imports are reached
        if path not in trees:
            continue
        # Text may name a module for `importlib`.
        constants = (node for node in ast.walk(trees[path]) if isinstance(node, ast.Constant))
        names = Imports(trees[path]).names | {
            str(n.value) for n in constants if n.value in by_module
        }
        for part in sorted(
            {part for name in names if not is_arenas(name) for part in name.split(".")}
        ):
            loaded.extend(by_module.pop(part, []))
    return loaded


def is_arenas(name: str) -> bool:
    """Tell whether a dotted name lies in Arena or in one of its plugins."""
    package = name.partition(".")[0]
    return package == "arena" or package in registry().distributions


def base_names(definition: ast.ClassDef) -> set[str]:
    """Give the last part of the name of each base class."""
    bases = (base for base in definition.bases if isinstance(base, ast.Name | ast.Attribute))
    return {base.id if isinstance(base, ast.Name) else base.attr for base in bases}


def agent_classes(trees: Trees) -> dict[str, list[ast.ClassDef]]:
    """Find the classes that derive from an agent, by file. A file without one is left out."""
    heirs: dict[str, list[tuple[str, ast.ClassDef]]] = {}
    found: list[tuple[str, ast.ClassDef]] = []
    for path, tree in trees.items():
        imports = Imports(tree)
        looked_up = {
            target.id
            for node in tree.body
            if isinstance(node, ast.Assign) and _is_agent(node.value, imports)
            for target in node.targets
            if isinstance(target, ast.Name)
        }
        for node in tree.body:
            if not isinstance(node, ast.ClassDef):
                continue
            if looked_up & base_names(node) or any(_is_agent(b, imports) for b in node.bases):
                found.append((path, node))
            else:
                for name in base_names(node):
                    heirs.setdefault(name, []).append((path, node))
    by_file: dict[str, list[ast.ClassDef]] = {}
    for path, node in found:  # the list grows as the heirs of each class are reached
        by_file.setdefault(path, []).append(node)
        found.extend(heirs.pop(node.name, []))
    return by_file


def _is_agent(node: ast.expr, imports: Imports) -> bool:
    """Tell whether an expression names one of the agent classes of Arena or its plugins."""
    if isinstance(node, ast.Call):
        return imports.full_name(node.func) == "arena.agent_class"
    module, _, name = imports.full_name(node).rpartition(".")
    if not is_arenas(module):
        return False
    # What is not loaded yet, or is misspelt, is taken for an agent rather than imported.
    value = getattr(sys.modules.get(module), name, Agent)
    return isinstance(value, type) and issubclass(value, Agent)
