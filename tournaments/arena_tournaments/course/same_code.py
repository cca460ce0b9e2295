"""Fingerprints under which two submissions are the same, however their files are named."""

import ast
import hashlib
from collections.abc import Iterable, Iterator

from arena.entrants.programs import language_of
from arena.entrants.python_code import is_python, loaded_files, parse_files
from arena.entrants.submission import Files

FEWEST_NODES = 50
"""Two people may well write the same few lines, so shorter code has no fingerprint."""
_DOCUMENTS = (".pdf", ".doc", ".docx", ".odt", ".html", ".md", ".png", ".jpg", ".jpeg")


def files_fingerprint(files: Files) -> bytes:
    """Hash the contents of all files but reports, without their names and kinds of line ending."""
    kept = (data for path, data in files.items() if not path.lower().endswith(_DOCUMENTS))
    return _hash(data.replace(b"\r\n", b"\n") for data in kept)


def code_fingerprint(main: str, files: Files) -> bytes | None:
    """Hash the code that plays, without its layout, comments and the names that it chose.

    Of a program in another language, only the layout is left out.
    """
    if not is_python(main):
        sources = [b"".join(data.split()) for path, data in files.items() if language_of(path)]
        return _hash(sources) if sources else None
    trees = parse_files(files)
    running = [trees.get(path) for path in loaded_files(main, files, trees)]
    outlines = [list(_outline(tree)) for tree in running if tree]
    if len(outlines) < len(running) or sum(map(len, outlines)) < FEWEST_NODES:
        return None
    return _hash("\n".join(outline).encode() for outline in outlines)


def _hash(parts: Iterable[bytes]) -> bytes:
    digests = sorted(hashlib.sha256(part).digest() for part in parts)
    return hashlib.sha256(b"".join(digests)).digest()


def _outline(tree: ast.Module) -> Iterator[str]:
    """Describe each node. The names that the code binds are numbered as they first appear."""
    own = _bound_names(tree)
    numbers: dict[str, int] = {}
    pending: list[ast.AST] = [tree]
    while pending:
        node = pending.pop()
        if _is_text_alone(node) or isinstance(node, ast.expr_context):
            continue
        words: list[object] = [type(node).__name__]
        for _, value in ast.iter_fields(node):
            if isinstance(value, list):
                words.append(sum(1 for each in value if not _is_text_alone(each)))
            elif isinstance(value, int):  # Python refuses to write a huge one in decimal
                words.append(hex(value))
            elif isinstance(value, str) and value in own and not isinstance(node, ast.Constant):
                words.append(numbers.setdefault(value, len(numbers)))
            elif not isinstance(value, ast.AST):
                words.append(value)
        yield ascii(words)
        pending.extend(reversed(list(ast.iter_child_nodes(node))))


def _is_text_alone(node: object) -> bool:
    return isinstance(node, ast.Expr) and isinstance(node.value, ast.Constant)


def _bound_names(tree: ast.Module) -> set[str]:
    names = set()
    for node in ast.walk(tree):
        match node:
            case (
                ast.Name(id=name, ctx=ast.Store())
                | ast.Attribute(attr=name, ctx=ast.Store())
                | ast.arg(arg=name)
                | ast.FunctionDef(name=name)
                | ast.ClassDef(name=name)
            ):
                names.add(name)
    return names
