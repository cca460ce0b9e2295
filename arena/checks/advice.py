"""The usual mistakes in a submission, each with its remedy. They are found by reading it."""

import ast
import re
import sys
from collections.abc import Iterator
from importlib import metadata, util
from pathlib import PurePosixPath

from arena.entrants.main_file import agent_files
from arena.entrants.python_code import Imports, Trees, is_python, loaded_files, parse_files
from arena.entrants.submission import Files

_REQUIREMENT = re.compile(r"^[ \t]*([A-Za-z0-9][\w.-]*)[ \t]*(?:$|[\[<>=!~#@\r])", re.MULTILINE)
_MOST_NAMES = 100
"""How many packages of one submission are looked up."""


def advice(main: str, files: Files) -> list[str]:
    """Give a sentence for each mistake in the files that the agent loads."""
    if not is_python(main):
        return []
    trees = parse_files(files)
    loaded = loaded_files(main, files, trees)
    running = {path: trees[path] for path in loaded if path in trees}
    remarks = [
        f"{path} is not UTF-8 text. Save it as UTF-8."
        for path in loaded
        if path not in trees and not _is_text(files[path])
    ]
    remarks += _missing_packages(files, running)
    for path, tree in running.items():
        if line := _input_line(tree):
            remarks.append(
                f"{path} calls input() on line {line}, and nobody types in a match. Remove the "
                'call, or put it under `if __name__ == "__main__":`.'
            )
    if idle := [path for path in agent_files(files) if path not in loaded]:
        remarks.append(f"The agent in {main} plays, and not the one in {', '.join(idle[:5])}.")
    return remarks


def _is_text(code: bytes) -> bool:
    try:
        return "\0" not in util.decode_source(code)
    except (SyntaxError, UnicodeError, LookupError):
        return False


def _missing_packages(files: Files, running: Trees) -> Iterator[str]:
    own = {PurePosixPath(part).stem for path in files for part in path.split("/")}
    imported = {
        package
        for tree in running.values()
        for node in _unguarded(tree)
        if isinstance(node, ast.Import) or (isinstance(node, ast.ImportFrom) and not node.level)
        for package in Imports(node).packages
    }
    absent = [name for name in sorted(imported - own)[:_MOST_NAMES] if not _is_importable(name)]
    if absent:
        yield (
            f"It imports {', '.join(absent)}, which is neither installed nor handed in. The "
            "organiser can install a package beside Arena, with pip."
        )
    listed = _REQUIREMENT.findall(files.get("requirements.txt", b"").decode("utf-8-sig", "replace"))
    if missing := [name for name in listed[:_MOST_NAMES] if not _is_installed(name)]:
        yield (
            f"requirements.txt lists {', '.join(missing)}, which is not installed. Arena installs "
            "nothing for a submission."
        )


def _is_importable(package: str) -> bool:
    """Looking for a top-level name imports nothing."""
    return package in sys.modules or util.find_spec(package) is not None


def _is_installed(requirement: str) -> bool:
    if any(True for _ in metadata.distributions(name=requirement)):
        return True
    return requirement.isidentifier() and _is_importable(requirement)


def _input_line(tree: ast.Module) -> int | None:
    calls = (node for node in _unguarded(tree) if isinstance(node, ast.Call))
    lines = [c.lineno for c in calls if isinstance(c.func, ast.Name) and c.func.id == "input"]
    return min(lines, default=None)


def _unguarded(tree: ast.Module) -> Iterator[ast.AST]:
    """Walk a file, but not its `try` blocks, nor what is for type checkers only."""
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        match node:
            case ast.Try() | ast.If(ast.Name("TYPE_CHECKING") | ast.Attribute(_, "TYPE_CHECKING")):
                continue
        yield node
        pending.extend(ast.iter_child_nodes(node))
