"""The layout of a results file, and making a new one. docs/results.md describes it."""

import os
import sqlite3
from collections.abc import Callable
from contextlib import closing
from pathlib import Path

import msgspec
import zstandard

from arena_protocols.codec import ProtocolError

APPLICATION = int.from_bytes(b"ARNA")
VERSION = 2
SERVER_RESULTS = "results.db"
"""The results file in a server's folder."""

REPLACED, WITHDRAWN = 1, 2
"""The values of `entrants.retired`, where it is not 0."""

DAMAGE = (sqlite3.DatabaseError, msgspec.DecodeError, zstandard.ZstdError, ProtocolError)
"""What reading a damaged file raises."""

TABLES = """
CREATE TABLE meta (key TEXT PRIMARY KEY, value TEXT NOT NULL);
CREATE TABLE entrants (
    number INTEGER PRIMARY KEY, label TEXT NOT NULL, entrant TEXT NOT NULL,
    retired INTEGER NOT NULL DEFAULT 0
);
CREATE TABLE blobs (key TEXT PRIMARY KEY, data BLOB NOT NULL);
CREATE TABLE practices (
    id TEXT PRIMARY KEY, entrant INTEGER NOT NULL, finished INTEGER NOT NULL,
    fault TEXT, reason TEXT, log TEXT NOT NULL, notes BLOB NOT NULL
);
CREATE TABLE matches (
    number INTEGER PRIMARY KEY, id TEXT NOT NULL,
    round INTEGER NOT NULL, position INTEGER,
    trial INTEGER NOT NULL, point INTEGER NOT NULL, digest BLOB NOT NULL,
    name TEXT UNIQUE, moves INTEGER NOT NULL DEFAULT 0, walkover INTEGER NOT NULL DEFAULT 0,
    UNIQUE (round, position)
);
CREATE TABLE seats (
    match INTEGER NOT NULL, seat INTEGER NOT NULL, entrant INTEGER NOT NULL,
    score REAL NOT NULL, fault TEXT, metrics TEXT NOT NULL, stage TEXT,
    moves INTEGER, mean_move REAL, longest_move REAL, cpu REAL, memory INTEGER,
    PRIMARY KEY (match, seat)
) WITHOUT ROWID;
CREATE TABLE logs (
    match INTEGER NOT NULL, seat INTEGER NOT NULL, reason TEXT, log TEXT NOT NULL,
    PRIMARY KEY (match, seat)
);
CREATE TABLE replays (
    match INTEGER PRIMARY KEY, plan BLOB NOT NULL, actions_hash BLOB NOT NULL,
    view BLOB NOT NULL, actions BLOB
);
CREATE TABLE uploads (
    player TEXT NOT NULL, number INTEGER NOT NULL, received TEXT NOT NULL,
    reference TEXT NOT NULL, content TEXT NOT NULL, verdict TEXT NOT NULL, entrant INTEGER,
    UNIQUE (player, number)
);
CREATE TABLE closings (name TEXT PRIMARY KEY, time TEXT NOT NULL);
"""


def create(path: Path, fill: Callable[[sqlite3.Connection], None]) -> None:
    """Make a results file that appears whole or not at all. Raises `FileExistsError`."""
    if os.path.lexists(path):
        raise FileExistsError
    draft = path.with_name(f".{path.name[:100]}.{os.getpid()}.draft")
    try:
        with closing(sqlite3.connect(draft)) as connection:
            connection.executescript(
                f"PRAGMA journal_mode = OFF; PRAGMA application_id = {APPLICATION};"
                f"PRAGMA user_version = {VERSION}; BEGIN; {TABLES}"
            )
            fill(connection)
            connection.commit()
        # SQLite would apply the log that a killed run left beside a file since deleted.
        for suffix in ("-wal", "-shm"):
            if not path.exists():
                Path(f"{path}{suffix}").unlink(missing_ok=True)
        try:
            path.hardlink_to(draft)  # unlike a rename, this fails if the name has been taken
        except FileExistsError:
            raise
        except OSError:  # a file system without links
            path.touch(exist_ok=False)
            draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)
