"""Finding the agent among a submission's files, as people hand them in. None of them is run."""

import re
from collections.abc import Callable
from pathlib import PurePosixPath

from arena import limits
from arena.entrants import notebooks
from arena.entrants.listing import BrokenSubmissionError, is_archive
from arena.entrants.programs import MANIFEST, find_program, language_of
from arena.entrants.python_code import (
    Imports,
    agent_classes,
    base_names,
    is_arenas,
    is_python,
    parse_files,
)
from arena.entrants.renamed import restore_names
from arena.entrants.submission import MAIN, NOTEBOOK, Files, InnerArchives, checked

_TEST = re.compile(r"(^|/)(tests?/|tests?(_[^/]*)?\.\w+$|conftest\.py$)|[_.]test\.\w+$", re.I)
_MAIN_FUNCTION = re.compile(rb"\b(int|void|fn)\s+main\s*\(")
_UNREAD_ARCHIVES = (".rar", ".7z", ".bz2", ".xz")


def find_main(name: str, files: Files) -> tuple[str, Files]:
    """Give the file to load, and all the files as they lie around it.

    That is `agent.py` or a program at the top, or else the one file that defines an agent. Only
    if there is none are notebooks read, and then archives opened. Two agents are an error.
    """
    files = given = _unwrapped(files)
    archives = InnerArchives(name, files)
    while not (found := _search(name, files)) and any(map(is_archive, files)):
        files = _unwrapped(archives.open(files))
    main, files = found or _only_python_file(name, given, files)
    return main, checked(name, files)


def agent_files(files: Files) -> list[str]:
    """Find the Python files that define an agent, but for tests and other agents' bases."""
    trees = parse_files(files)
    classes = agent_classes(trees)
    bases = {
        path: {base for each in own for base in base_names(each)} - {each.name for each in own}
        for path, own in classes.items()
        if not _TEST.search(path)
    }
    extended = set().union(*bases.values())
    found = [path for path, own in classes.items() if not extended & {each.name for each in own}]
    # A file with a syntax error may be the agent, and an older one must not play in its place.
    found += [
        path
        for path in filter(is_python, files.keys() - trees.keys())
        if notebooks.CLASS_LINE.search(files[path].decode(errors="replace"))
    ]
    return _preferring(sorted(found), _is_not_a_test)


def _search(name: str, files: Files) -> tuple[str, Files] | None:
    if len(files) == 1 and is_python(only := next(iter(files))):
        return only, files
    files = restore_names(files)
    if main := find_program(files) or _named_main(files):
        return main, files
    found = agent_files(files)
    if not found or all(map(_TEST.search, found)):
        files = _with_notebook(name, files)
        found = _preferring(agent_files(files) or _programs(files), _is_not_a_test)
    if not found:
        return None
    # Of files with the same bytes, any will do. One at the top beats old versions in a folder.
    found = sorted({files[path]: path for path in reversed(found)}.values())
    found = _preferring(found, lambda path: "/" not in path or _is_named_main(path))
    found = [main] if (main := _named_main(files)) else found
    if len(found) > 1:
        raise BrokenSubmissionError(
            f"{name} holds several agents ({', '.join(found[:5])}). Call the one that plays "
            f"{MAIN} and put it at the top or, if they are separate entrants, enter FOLDER/*"
        )
    return _at_the_top(found[0], files)


def _is_not_a_test(path: str) -> bool:
    return not _TEST.search(path)


def _is_named_main(path: str) -> bool:
    return PurePosixPath(path).name.lower() == MAIN


def _named_main(files: Files) -> str | None:
    found = [MAIN] if MAIN in files else [path for path in files if path.lower() == MAIN]
    return found[0] if len(found) == 1 else None


def _preferring(paths: list[str], is_better: Callable[[str], bool]) -> list[str]:
    return list(filter(is_better, paths)) or paths


def _unwrapped(files: Files) -> Files:
    """Take the files out of any single folders that wrap them."""
    while len(tops := {path.partition("/")[0] for path in files}) == 1 and tops != files.keys():
        files = {path.partition("/")[2]: data for path, data in files.items()}
    return files


def _with_notebook(name: str, files: Files) -> Files:
    """Add the files of the one notebook that defines an agent, beside that notebook."""
    found: dict[str, Files] = {}
    paths = sorted(path for path in files if path.lower().endswith(NOTEBOOK))
    if len(paths) > limits.NOTEBOOKS:
        raise BrokenSubmissionError(f"{name} holds over {limits.NOTEBOOKS} notebooks, the limit")
    for path in paths:
        own = notebooks.notebook_files(path, files[path])
        if own and own not in found.values():
            found[path] = own
    if len(found) > 1:
        raise BrokenSubmissionError(
            f"{name} holds several notebooks with an agent ({', '.join(found)}). "
            "Keep only the one that plays."
        )
    return files | {
        str(PurePosixPath(path).with_name(file)): data
        for path, own in found.items()
        for file, data in own.items()
    }


def _programs(files: Files) -> list[str]:
    """Find the main file of the program in each folder, unless some Python code uses Arena."""
    trees = [tree for path, tree in parse_files(files).items() if _is_not_a_test(path)]
    if any(is_arenas(name) for tree in trees for name in Imports(tree).names):
        return []
    folders: dict[PurePosixPath, Files] = {}
    for path in map(PurePosixPath, files):
        if language_of(path.name) or path.name.lower() == MANIFEST:
            folders.setdefault(path.parent, {})[path.name] = files[str(path)]
    found = []
    for folder, own in folders.items():
        started = [file for file, data in own.items() if _MAIN_FUNCTION.search(data)]
        mains = [main] if (main := find_program(own)) else started
        found += [str(folder / file) for file in mains]
    return _preferring(sorted(found), lambda path: path.lower().endswith(MANIFEST))


def _at_the_top(main: str, files: Files) -> tuple[str, Files]:
    """Move the main file's folder to the top. The files outside it stay where they are."""
    folder, _, name = main.rpartition("/")
    if not folder:
        return main, files
    prefix = f"{folder}/"
    moved = {p.removeprefix(prefix): data for p, data in files.items() if p.startswith(prefix)}
    # Code that imports its own folder by name, as in `from src import helper`, still finds it.
    package = PurePosixPath(folder).name
    if any(package in Imports(tree).packages for tree in parse_files(moved).values()):
        moved = {f"{package}/{p}": data for p, data in moved.items() if is_python(p)} | moved
    taken = {path.partition("/")[0] for path in moved}
    outside = {
        path: data
        for path, data in files.items()
        if not path.startswith(prefix) and path.partition("/")[0] not in taken
    }
    return name, outside | moved


def _only_python_file(name: str, given: Files, opened: Files) -> tuple[str, Files]:
    """Reading shows no agent, but loading may: a class can be made in many ways."""
    for files in (given, opened):
        code = _preferring(list(filter(is_python, files)), _is_not_a_test)
        if len(code := _preferring(code, _is_named_main)) == 1:
            return _at_the_top(code[0], files)
    listed = ", ".join(sorted(opened)[:5]) + (", ..." if len(opened) > 5 else "")
    held = f", only {listed}" if opened else ", and no other file"
    if any(path.lower().endswith(_UNREAD_ARCHIVES) for path in opened):
        remedy = "Unpack the archive, or hand it in as a zip."
    elif not code and any(map(language_of, opened)):
        remedy = f"Call the main source file main, or add an {MANIFEST} that says how to run it."
    else:
        remedy = "It needs a subclass of arena.Agent in a .py file or a notebook, or a program."
    raise BrokenSubmissionError(f"{name} holds no {MAIN}{held}. {remedy}")
