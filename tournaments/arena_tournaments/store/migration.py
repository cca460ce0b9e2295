"""Bringing a results file of an earlier format up to the current one, in one transaction."""

import sqlite3
from contextlib import closing

from arena_tournaments.store import format_1, schema

_LAYOUT = "SELECT name, sql FROM sqlite_master WHERE type = ? AND sql NOT NULL"


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def migrate(db: sqlite3.Connection) -> None:
    """After a kill, the file is as it was before or as it is after."""
    with db:
        db.execute("BEGIN IMMEDIATE")
        if version_of(db) == 1:  # another process may have got here first
            _rebuild_tables(db)
            format_1.upgrade_rows(db)
            db.execute(f"PRAGMA user_version = {schema.VERSION}")


def _rebuild_tables(db: sqlite3.Connection) -> None:
    """Make each table as the schema states it, keeping the columns that it had."""
    with closing(sqlite3.connect(":memory:")) as model:
        model.executescript(schema.TABLES)
        tables = model.execute(_LAYOUT, ("table",)).fetchall()
        indexes = model.execute(_LAYOUT, ("index",)).fetchall()
    present = dict(db.execute(_LAYOUT, ("table",)).fetchall())
    for name, statement in tables:
        if name not in present:
            db.execute(statement)
        elif present[name] != statement:
            columns = ", ".join(row[1] for row in db.execute(f"PRAGMA table_info({name})"))
            db.execute(f"ALTER TABLE {name} RENAME TO former")
            db.execute(statement)
            db.execute(f"INSERT INTO {name} ({columns}) SELECT {columns} FROM former")
            db.execute("DROP TABLE former")
    for _, statement in indexes:
        db.execute(statement)
