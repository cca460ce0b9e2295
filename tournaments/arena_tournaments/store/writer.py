"""Writing a results file. Whatever `add` has returned from survives a kill."""

import hashlib
import platform
import sqlite3
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from msgspec import json, structs

from arena.catalogue.registry import DISTRIBUTION
from arena.entrants.entrant import Entrant
from arena.entrants.source import Blobs, Source
from arena.errors import InputError, StoppedError
from arena.match.practice import practice_blob
from arena.plans.plan import MatchPlan
from arena.records.compression import compress
from arena.records.results import Fault, MatchRecord, PracticeRecord, Record
from arena_protocols.codec import encode
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store import schema
from arena_tournaments.store.journal import journal_mode
from arena_tournaments.store.opening import inode, open_to_write
from arena_tournaments.store.reader import Reader


def create_results(path: Path, settings: Settings, blobs: Blobs) -> None:
    """Raises `FileExistsError` rather than overwrite anything."""
    libraries = (DISTRIBUTION, "msgspec", "numba", "numpy", "scipy")
    versions = {"python": platform.python_version(), "platform": platform.platform(terse=True)}
    versions |= {name: metadata.version(name) for name in libraries}

    def fill(connection: sqlite3.Connection) -> None:
        _put(connection, settings=structs.replace(settings, entrants=()), versions=versions)
        _enter(connection, settings.entrants, blobs)

    try:
        with suppress(FileExistsError):
            path.parent.mkdir(parents=True)
        schema.create(path, fill)
    except FileExistsError:
        raise
    except (OSError, sqlite3.Error) as error:
        raise InputError(f"cannot write {path}: {getattr(error, 'strerror', error)}") from None


class Store(Reader):
    """A results file, open for writing. Others can read it meanwhile."""

    def __init__(self, path: Path) -> None:
        super().__init__(path)
        self._served = self.get("settings", Settings).kind == "server"
        with self._writing():
            mode = journal_mode(self.path)
            self._db.executescript(f"PRAGMA journal_mode = {mode}; PRAGMA synchronous = NORMAL;")
            _put(self._db, writer=inode(self.path))

    def _open(self) -> sqlite3.Connection:
        return open_to_write(self.path)

    def close(self) -> None:
        if not self._served:  # a server has other writers
            with suppress(StoppedError):
                self.put(writer=None)
        # Without its log, the file can be copied alone, and read in a read-only folder.
        with suppress(sqlite3.Error):
            self._db.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE;")
        super().close()

    def put(self, **values: object) -> None:
        """Set keys of the `meta` table."""
        with self._writing():
            _put(self._db, **values)

    def add(self, records: Iterable[Record]) -> list[MatchRecord]:
        """Store records in one transaction. Gives the matches that were not there already."""
        with self._writing():
            new = []
            for record in records:
                if isinstance(record, PracticeRecord):
                    self._add_practice(record)
                elif self._add_match(record):
                    new.append(record)
            return new

    def enter(
        self, label: str, source: Source, parameters: dict[str, Any], blobs: Blobs
    ) -> Entrant:
        """Add an entrant in place of the one with its label. The very same one keeps its place."""
        with self._entering():
            return self._replace(label, source, parameters, blobs)

    @contextmanager
    def _entering(self) -> Iterator[None]:
        self._db.execute("PRAGMA synchronous = FULL")  # its owner is told that it is safe
        with self._writing():
            self._db.execute("BEGIN IMMEDIATE")
            yield

    def _replace(
        self, label: str, source: Source, parameters: dict[str, Any], blobs: Blobs
    ) -> Entrant:
        current = self.current(label)
        if current and (current.source, current.parameters) == (source, parameters):
            return current
        (number,) = self._db.execute("SELECT count(*) FROM entrants").fetchone()
        entrant = Entrant(number, label, source, parameters)
        query = "UPDATE entrants SET retired = ? WHERE label = ? AND NOT retired"
        self._db.execute(query, (schema.REPLACED, label))
        _enter(self._db, [entrant], blobs)
        return entrant

    def change_field(self, settings: Settings, blobs: Blobs) -> None:
        """Make a tournament's entrants those of `settings`. Its schedule must then be made anew."""
        with self._writing():
            known = self.entrants()
            _enter(
                self._db, [each for each in settings.entrants if each.number not in known], blobs
            )
            numbers = json.encode([each.number for each in settings.entrants]).decode()
            query = "UPDATE entrants SET retired = number NOT IN (SELECT value FROM json_each(?))"
            self._db.execute(query, (numbers,))
            self._clear_schedule(settings)

    def clear_schedule(self) -> None:
        """Take every match's place away. None is deleted, and `place` gives them new ones."""
        with self._writing():
            self._clear_schedule(self.settings())

    def place(self, plans: Iterable[MatchPlan]) -> None:
        """Give those of these matches that are stored already the places that their plans have."""
        if not self.has_set_aside():
            return
        with self._writing():
            changed = self._db.executemany(
                "UPDATE matches SET round = ?, position = ? WHERE name = ? AND position IS NULL",
                ((plan.round, plan.position, plan.id) for plan in plans),
            )
            if changed.rowcount:
                _put(self._db, revision=self.get("revision") + 1)

    def set_nonfinishers(self, numbers: Sequence[int]) -> None:
        """Record the outcome of screening, after which the schedule is fixed."""
        stored = self.get("settings", Settings)
        self.put(settings=structs.replace(stored, nonfinishers=tuple(numbers)))

    def _clear_schedule(self, settings: Settings) -> None:
        """A viewer that sees a new `revision` reads the scores again from the start."""
        unscreened = structs.replace(settings, entrants=(), nonfinishers=None, format_1=False)
        _put(self._db, settings=unscreened, planned=None, finished=False)
        if self._db.execute("UPDATE matches SET position = NULL").rowcount:
            _put(self._db, revision=(self.get("revision") or 0) + 1)

    def withdraw(self, *labels: str) -> None:
        """Take entrants off a ladder, with their earlier agents. Their matches are kept."""
        with self._entering():
            rows = [(schema.WITHDRAWN, label) for label in labels]
            self._db.executemany("UPDATE entrants SET retired = ? WHERE label = ?", rows)

    def drop_unfinished(self, practice: str | None = None) -> None:
        """Forget one practice, or all, that will not be finished."""
        with self._writing():
            query = "DELETE FROM practices WHERE NOT finished AND id = ifnull(?, id)"
            self._db.execute(query, (practice,))

    @contextmanager
    def _writing(self) -> Iterator[None]:
        try:
            with self._db:
                yield
            # The file is then whole without its log, for whoever copies it or finds it killed.
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        except sqlite3.OperationalError as error:
            who = "the server" if self._served else f"`arena resume {self.path}`"
            raise StoppedError(
                f"cannot write {self.path}: {error}. If the disk is full, make room; what was "
                f"stored is safe, and {who} goes on from there."
            ) from None

    def _add_match(self, record: MatchRecord) -> bool:
        cursor = self._db.execute(
            "INSERT OR IGNORE INTO matches VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
            (
                *(record.id, record.round, record.position, record.trial, record.point),
                *(record.digest, record.id, _moves(record), record.walkover),
            ),
        )
        if not cursor.rowcount:
            return False
        number = cursor.lastrowid
        for index, seat in enumerate(record.seats):
            kind, reason = _columns(seat.fault)
            row = number, index, seat.entrant, seat.score, kind, json.encode(seat.metrics).decode()
            stage = seat.fault.stage if seat.fault else None
            usage = structs.astuple(seat.usage) if seat.usage else (None,) * 5
            self._db.execute(
                "INSERT INTO seats VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
                (*row, stage, *usage),
            )
            if reason or seat.log:
                entry = number, index, reason, seat.log
                self._db.execute("INSERT INTO logs VALUES (?, ?, ?, ?)", entry)
        replay = number, record.plan, record.actions_hash, record.view, record.actions
        self._db.execute("INSERT INTO replays VALUES (?, ?, ?, ?, ?)", replay)
        return True

    def _add_practice(self, record: PracticeRecord) -> None:
        if self.has_blob(record.id):
            return
        kind, reason = _columns(record.fault)
        notes = compress(encode(record.notes))
        self._db.execute(
            "INSERT OR REPLACE INTO practices VALUES (?, ?, ?, ?, ?, ?, ?)",
            (record.id, record.entrant, record.finished, kind, reason, record.log, notes),
        )
        if record.finished:
            _enter(self._db, (), {record.id: practice_blob(record)})


def _moves(record: MatchRecord) -> int:
    """A number that two matches share if the same seats made the same moves for the same scores."""
    seats = [(seat.entrant, seat.score) for seat in record.seats]
    digest = hashlib.blake2b(encode((record.actions_hash, seats)), digest_size=8).digest()
    return int.from_bytes(digest, signed=True)


def _columns(fault: Fault | None) -> tuple[str | None, str | None]:
    return (fault.kind, fault.reason) if fault else (None, None)


def _put(connection: sqlite3.Connection, **values: object) -> None:
    rows = [(key, json.encode(value).decode()) for key, value in values.items()]
    connection.executemany("INSERT OR REPLACE INTO meta VALUES (?, ?)", rows)


def _enter(connection: sqlite3.Connection, entrants: Sequence[Entrant], blobs: Blobs) -> None:
    rows = [(each.number, each.label, json.encode(each).decode()) for each in entrants]
    connection.executemany("INSERT INTO entrants VALUES (?, ?, ?, 0)", rows)
    connection.executemany("INSERT OR IGNORE INTO blobs VALUES (?, ?)", blobs.items())
