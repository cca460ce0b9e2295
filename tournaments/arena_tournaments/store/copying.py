"""Copying results safely, even while they are being written."""

import os
import sqlite3
import tempfile
from contextlib import closing
from pathlib import Path

from arena.errors import InputError
from arena_tournaments.store.reader import Reader


def copy(results: str | os.PathLike[str], target: str | os.PathLike[str]) -> Path:
    """Write the results, as they are at one moment, into one new file that is whole by itself."""
    with Reader(results) as reader:
        path = Path(target)
        if path.is_dir():
            path /= reader.path.name
        if os.path.lexists(path):
            raise InputError(f"{path} exists already. Give another name.")
        try:
            with tempfile.TemporaryDirectory(prefix=".arena-", dir=path.parent) as folder:
                draft = Path(folder, "draft")
                with closing(sqlite3.connect(draft)) as db:
                    reader.back_up(db)
                    db.executescript(
                        "PRAGMA journal_mode = DELETE; DELETE FROM meta WHERE key = 'writer';"
                    )
                draft.chmod(reader.path.stat().st_mode & 0o777 | 0o200)
                draft.rename(path)
        except (OSError, sqlite3.OperationalError) as error:
            raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None
    return path
