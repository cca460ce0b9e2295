"""Undoing the names that browsers, course systems and editors give to copies of a file."""

import re
from collections import Counter
from collections.abc import Collection
from pathlib import PurePosixPath

from arena import limits
from arena.entrants.programs import MANIFEST, language_of
from arena.entrants.python_code import Imports, is_python, parse_files
from arena.entrants.submission import Files

_COPY = re.compile(r"(?: ?\(\d+\)|-\d+)+(?=\.\w+$)|(?<=\.py)\.txt$")
"""As in `helper (1).py`, Canvas's `helper-2.py` and Notepad's `helper.py.txt`."""


def restore_names(files: Files, expected: Collection[str] = ()) -> Files:
    """Give a file its first name again, if that is `expected` or the code asks for it.

    A file keeps its name if the code uses that, or if another file could claim the first one.
    """
    plain = {path: _COPY.sub("", path) for path in files}
    claims = Counter(plain.values())
    folders = {str(folder) for path in files for folder in PurePosixPath(path).parents}
    copies = [p for p, name in plain.items() if p != name and claims[name] == 1]
    if not copies:
        return files
    sources = (data for path, data in files.items() if is_python(path) or language_of(path))
    code = b"\n".join(sources)[: limits.DOCUMENT].decode(errors="replace")
    modules = {
        part
        for tree in parse_files(files).values()
        for name in Imports(tree).names
        for part in name.split(".")
    }

    def is_wanted(old: PurePosixPath, new: PurePosixPath) -> bool:
        if str(new) in folders or (old.name in code and not is_python(new.name)):
            return False
        if new.name in (MANIFEST, *expected):
            return True
        if is_python(new.name):
            return new.stem in modules or not is_python(old.name)
        return (new.stem if language_of(new.name) else new.name) in code

    renamed = {p: plain[p] for p in copies if is_wanted(PurePosixPath(p), PurePosixPath(plain[p]))}
    return {renamed.get(path, path): data for path, data in files.items()}
