"""The agent in a Jupyter notebook, as Python files without the experiments around it."""

import ast
import re
import symtable
from collections.abc import Iterator
from dataclasses import dataclass

from arena import limits
from arena.entrants.listing import BrokenSubmissionError
from arena.entrants.python_code import Imports, agent_classes, parse, parse_files
from arena.entrants.submission import MAIN, Files

CLASS_LINE = re.compile(r"^class\s+\w+\s*\(", re.MULTILINE)
"""How a subclass is recognised in code that cannot be parsed."""

_EXPERIMENTS = ("arena_tournaments", "arena.testing", "matplotlib", "IPython", "google.colab")
"""A statement that uses one of these tries the agent out, and is no part of it."""
_WRITE_FILE = re.compile(r"\s*%%(?:writefile|file) +(-a +)?(?:\./)?(\w[\w.-]*) *\n")
_TIMED_CELL = re.compile(r"\A\s*%%(time|capture)\b.*")
_MAGIC = re.compile(r"^([ \t]*)(?:(?:\w+ *= *)?[%!]+[A-Za-z./].*|[\w.]+\?+)$", re.MULTILINE)


@dataclass(frozen=True, eq=False)
class _Statement:
    cell: int
    text: str
    node: ast.stmt
    reads: set[str]
    binds: set[str]


def notebook_files(name: str, content: bytes) -> Files:
    """Give the files that hold a notebook's agent, or none if it defines no agent.

    They are those that its `%%writefile` cells write and, unless the agent is among them, an
    `agent.py` with the agent's class and the statements on which that depends.
    """
    files: Files = {}
    cells = {}
    for number, text in _code_cells(name, content):
        if written := _WRITE_FILE.match(text):
            earlier = files.get(written[2], b"") if written[1] else b""
            files[written[2]] = earlier + text[written.end() :].encode() + b"\n"
        else:
            cells[number] = text
    if agent_classes(parse_files(files)):
        return files
    statements = [each for cell in cells.items() for each in _statements(name, *cell)]
    whole = ast.Module([each.node for each in statements], [])
    if not (agents := agent_classes({name: whole}).get(name)):
        return {}
    lines, cell = [], 0
    for each in _needed(statements, {agent.name for agent in agents}):
        if each.cell != cell:
            cell = each.cell
            lines.append(f"\n# Cell {cell}")
        lines.append(each.text)
    return files | {MAIN: "\n".join(lines).lstrip().encode() + b"\n"}


def _code_cells(name: str, content: bytes) -> list[tuple[int, str]]:
    import nbformat

    try:
        text = content.decode("utf-8-sig")
        notebook = nbformat.convert(nbformat.reader.reads(text), 4)  # type: ignore[no-untyped-call]
        cells = [
            (number, cell.source.encode().decode())
            for number, cell in enumerate(notebook.cells, 1)
            if cell.cell_type == "code"
        ]
    except Exception:  # nbformat raises whatever a missing or mistyped field leads to
        raise BrokenSubmissionError(f"{name} is not a readable notebook. Save it again.") from None
    if sum(len(text) for _, text in cells) > limits.MIB:
        raise BrokenSubmissionError(f"{name} has over 1 MiB of code, the limit for a notebook")
    return cells


def _statements(name: str, cell: int, text: str) -> Iterator[_Statement]:
    """Yield a cell's statements. As in Jupyter, a cell that is not valid defines nothing."""
    text = _TIMED_CELL.sub("", text).replace("\r\n", "\n")
    if text.lstrip().startswith("%%"):
        return
    tree = parse(text) or parse(text := _MAGIC.sub(r"\1pass", text))
    if tree is None:
        if CLASS_LINE.search(text):
            raise BrokenSubmissionError(f"cell {cell} of {name} is not valid Python. Correct it.")
        return
    lines = text.encode().splitlines()
    for node in tree.body:
        first = min(each.lineno for each in [node, *getattr(node, "decorator_list", ())])
        own = lines[first - 1 : node.end_lineno]
        own[-1] = own[-1][: node.end_col_offset]
        own[0] = own[0][node.col_offset :]
        source = b"\n".join(own).decode()
        try:
            table = symtable.symtable(source, name, "exec")
        except (SyntaxError, RecursionError):
            continue
        symbols = table.get_symbols()
        binds = {each.get_name() for each in symbols if each.is_assigned() or each.is_imported()}
        yield _Statement(cell, source, node, _globals_used(table), binds)


def _globals_used(table: symtable.SymbolTable) -> set[str]:
    names = {
        each.get_name()
        for each in table.get_symbols()
        if each.is_global() and (each.is_referenced() or each.is_declared_global())
    }
    return names.union(*map(_globals_used, table.get_children()))


def _needed(statements: list[_Statement], agents: set[str]) -> list[_Statement]:
    """Keep, in their order, the statements that define or change whatever the agents use."""
    statements = _without_experiments(statements, agents)
    definitions = ast.FunctionDef, ast.ClassDef, ast.Import, ast.ImportFrom
    constant = {n for each in statements if isinstance(each.node, definitions) for n in each.binds}
    functions = {s.node.name: s.reads for s in statements if isinstance(s.node, ast.FunctionDef)}
    writers: dict[str, list[_Statement]] = {}
    kept = {each for each in statements if _is_always_needed(each.node)}
    for each in statements:
        changed = set() if isinstance(each.node, definitions) else _changed(each, functions)
        for name in each.binds | _stored_into(each.node) | (changed - constant):
            writers.setdefault(name, []).append(each)
    pending = list(agents)
    while pending:
        for each in writers.pop(pending.pop(), []):
            kept.add(each)
            pending.extend(each.reads)
    return [each for each in statements if each in kept]


def _without_experiments(statements: list[_Statement], agents: set[str]) -> list[_Statement]:
    """Drop what uses a tournament or a plot, and what uses the results of that."""
    tainted: set[str] = set()
    defined: set[str] = set()
    kept = []
    for each in statements:
        is_import = isinstance(each.node, ast.Import | ast.ImportFrom)
        imported = Imports(each.node).names if is_import else ()
        is_experiment = each.reads & tainted or any(n.startswith(_EXPERIMENTS) for n in imported)
        if is_experiment and not (isinstance(each.node, ast.ClassDef) and each.binds & agents):
            tainted |= each.binds - defined
        else:
            tainted -= each.binds
            defined |= each.binds
            kept.append(each)
    return kept


def _is_always_needed(node: ast.stmt) -> bool:
    """Tell whether an import has effects that the names it binds do not show."""
    return isinstance(node, ast.ImportFrom) and (
        node.module == "__future__" or node.names[0].name == "*"
    )


def _stored_into(node: ast.stmt) -> set[str]:
    """Give the names whose items or attributes a statement assigns when it runs."""
    if isinstance(node, ast.FunctionDef | ast.ClassDef):
        return set()
    parts = (each for each in ast.walk(node) if isinstance(each, ast.Attribute | ast.Subscript))
    return {_root(each) for each in parts if not isinstance(each.ctx, ast.Load)}


def _changed(statement: _Statement, functions: dict[str, set[str]]) -> set[str]:
    """Give the names that its calls may change: by a method, or by the notebook's functions."""
    calls = (each for each in ast.walk(statement.node) if isinstance(each, ast.Call))
    names = {_root(call.func) for call in calls}
    if pending := list(statement.reads & functions.keys()):
        names |= statement.reads
        while pending:
            reached = functions[pending.pop()] - names
            names |= reached
            pending.extend(reached & functions.keys())
    return names


def _root(node: ast.expr) -> str:
    while isinstance(node, ast.Attribute | ast.Subscript):
        node = node.value
    return node.id if isinstance(node, ast.Name) else ""
