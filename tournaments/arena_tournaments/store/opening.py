"""Opening a results file wherever it lies, whatever its format, and however it was copied."""

import shutil
import sqlite3
import tempfile
import threading
from contextlib import closing, suppress
from functools import cache, lru_cache
from pathlib import Path

from msgspec import json

from arena.errors import InputError, StoppedError
from arena_tournaments.store import schema
from arena_tournaments.store.migration import migrate, version_of

_copying = threading.Lock()


def open_to_write(path: Path) -> sqlite3.Connection:
    """A file of an earlier format is migrated where it lies."""
    _require_file(path)
    try:
        db = _connect(path)
    except sqlite3.Error as error:
        raise _unreadable(path, error) from None
    try:
        if _check(db, path) < schema.VERSION:
            migrate(db)
    except schema.DAMAGE as error:
        db.close()
        raise _unreadable(path, error) from None
    return db


def open_to_read(path: Path) -> sqlite3.Connection:
    """Reading never migrates a user's file. It reads a private copy where it must."""
    _require_file(path)
    try:
        db = _connect(path)
        if _check(db, path) == schema.VERSION:
            return db
        db.close()
    except sqlite3.OperationalError:
        pass  # SQLite cannot read a file with a log in a read-only folder
    except schema.DAMAGE as error:
        raise _unreadable(path, error) from None
    try:
        with _copying:
            return _connect(_private_copy(path, _state(path)))
    except schema.DAMAGE as error:
        raise _unreadable(path, error) from None
    except OSError as error:
        raise StoppedError(f"cannot read {path}: {error.strerror}") from None


def damaged(path: Path, why: object) -> InputError:
    return InputError(
        f"{path} is damaged: {why}. If it was copied while it was being written, copy the "
        "original again with `arena copy`."
    )


def inode(path: Path) -> int:
    """A writer stores this in the file. A file that holds another number is a copy."""
    return path.stat().st_ino % 2**63


def _require_file(path: Path) -> None:
    if not path.is_file():
        raise InputError(f"there is no results file {path}")


def _unreadable(path: Path, error: Exception) -> InputError:
    if getattr(error, "sqlite_errorname", "").startswith("SQLITE_CORRUPT"):
        return damaged(path, error)
    return InputError(f"cannot open {path} as a results file: {error}")


def _connect(path: Path) -> sqlite3.Connection:
    return sqlite3.connect(f"{path.resolve().as_uri()}?mode=rw", timeout=30, uri=True)


def _check(db: sqlite3.Connection, path: Path) -> int:
    """Refuse a file that is not ours, is too new, or is a torn copy. Gives its format."""
    try:
        if db.execute("PRAGMA application_id").fetchone()[0] != schema.APPLICATION:
            raise InputError(f"{path} is not a results file of Arena's")
        if (version := version_of(db)) > schema.VERSION:
            raise InputError(
                f"{path} has format {version}, and this Arena reads {schema.VERSION}. Upgrade it."
            )
        writer = db.execute("SELECT value FROM meta WHERE key = 'writer'").fetchone()
        if writer and json.decode(writer[0]) not in (None, inode(path)):
            _check_copy(path, _state(path))
    except BaseException:
        db.close()
        raise
    return version


@lru_cache(maxsize=16)
def _check_copy(path: Path, state: object) -> None:
    """A copy that was taken during a run may hold pages from two moments, so read them all."""
    with closing(_connect(path)) as db:
        (verdict,) = db.execute("PRAGMA integrity_check(1)").fetchone()
        if verdict != "ok":
            raise damaged(path, "its pages do not fit together")
        counts = db.execute(
            """SELECT (SELECT count(*) FROM matches), (SELECT count(*) FROM replays),
                      (SELECT count(DISTINCT match) FROM seats)"""
        )
        if len(set(counts.fetchone())) > 1:
            raise damaged(path, "it holds only a part of some matches")


def _parts(path: Path) -> list[Path]:
    """The file, and the log or journal beside it."""
    beside = (path.resolve().with_name(path.resolve().name + end) for end in ("-wal", "-journal"))
    return [path.resolve(), *(each for each in beside if each.exists())]


def _state(path: Path) -> object:
    """This changes whenever the file does."""
    states = []
    for part in _parts(path):
        with suppress(FileNotFoundError):
            status = part.stat()
            states.append((part, status.st_ino, status.st_size, status.st_mtime_ns))
    return tuple(states)


@cache
def _private_folder() -> "tempfile.TemporaryDirectory[str]":
    return tempfile.TemporaryDirectory(prefix="arena-read-", ignore_cleanup_errors=True)


_copies: dict[Path, tuple[object, Path]] = {}


def _private_copy(path: Path, state: object) -> Path:
    """A migrated copy, which serves until the original changes or this process ends."""
    if known := _copies.pop(original := path.resolve(), None):
        if known[0] == state:
            _copies[original] = known
            return known[1]
        shutil.rmtree(known[1].parent, ignore_errors=True)
    folder = Path(tempfile.mkdtemp(dir=_private_folder().name))
    for part in _parts(path):
        shutil.copyfile(part, folder / part.name)
    copy = folder / original.name
    try:
        open_to_write(copy).close()
    except InputError as error:
        raise InputError(str(error).replace(str(copy), str(path))) from None
    _copies[original] = state, copy
    return copy
