"""Writing a folder for each student, under names that any file system and shell can take."""

import os
import re
import shutil
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from itertools import chain, count
from pathlib import Path

from arena import limits
from arena.entrants.listing import is_clutter
from arena.errors import InputError, StoppedError

_LONGEST = limits.LABEL - 5
"""A default label keeps this many characters. At four bytes each, they fit a file's name."""


def folder_name(text: str, suffix: str = "") -> str:
    """Give a name that is one visible folder, and that stays whole when it becomes a label."""

    def safe(text: str) -> str:
        printable = "".join(char if char.isprintable() else " " for char in text)
        return re.sub(r'[/\\:*?"<>|]', "_", printable)

    suffix = safe(suffix)[: _LONGEST // 2]
    name = safe(text).lstrip(" .-")[: _LONGEST - len(suffix)].rstrip(" .")
    return ("student" if not name or is_clutter(name) else name) + suffix


def folder_names(texts: Sequence[str]) -> list[str]:
    """Give names that differ, also where a file system ignores the case of letters."""
    names: dict[str, str] = {}
    for text in texts:
        options = (folder_name(text, s) for s in chain([""], (f"-{n}" for n in count(2))))
        name = next(name for name in options if name.casefold() not in names)
        names[name.casefold()] = name
    return list(names.values())


@contextmanager
def new_folder(path: Path) -> Iterator[Path]:
    """Give a draft to fill, which becomes `path` only once it is whole. Nothing is overwritten."""
    whole = path.resolve()
    draft = whole.with_name(f".{whole.name[:50]}.{os.getpid()}.draft") if whole.name else whole
    try:
        if whole.exists() and (not whole.is_dir() or any(whole.iterdir())):
            raise InputError(f"{path} exists already. Give a new or an empty folder.")
        draft.mkdir(parents=True)
        try:
            yield draft
            if whole.exists():  # a shell may stand in it, so it is filled and not replaced
                for child in list(draft.iterdir()):
                    child.rename(whole / child.name)
            else:
                draft.rename(whole)
        finally:
            shutil.rmtree(draft, ignore_errors=True)
    except UnicodeEncodeError as error:
        raise InputError(
            f"this locale cannot name a file {error.object!a}. Set PYTHONUTF8=1, and try again."
        ) from None
    except OSError as error:
        raise StoppedError(f"cannot write {path}: {error.strerror or error}") from None
