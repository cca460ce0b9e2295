"""Reading a results file, finished or still being written."""

import hashlib
import os
import sqlite3
from array import array
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

import numpy as np
import zstandard
from msgspec import Struct, json, structs
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.match.practice import NO_PRODUCT
from arena.plans.plan import decode_plan
from arena.records.frames import unpack_view
from arena.records.results import Fault, MatchRecord, PracticeRecord, SeatResult, Usage
from arena.records.view import Notes, View
from arena_protocols.codec import Decoder
from arena_tournaments.ranking.scores import FAULTS, ROW, Scores, order_by
from arena_tournaments.settings.ladder import LadderState
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store import schema
from arena_tournaments.store.opening import damaged, open_to_read

_decode_notes: Decoder[Notes] = Decoder(Notes)
_decode_metrics = json.Decoder(dict[str, float]).decode
_PLACE = "round", "position", "trial", "point", "moves"
_SCHEDULED = "WHERE position NOT NULL ORDER BY round, position"
_USAGE = "seats.moves, mean_move, longest_move, cpu, memory"
_FAULT_CODE = " ".join(f"WHEN '{kind}' THEN {code}" for code, kind in enumerate(FAULTS, 1))


class LogEntry(Struct):
    """What one seat printed, and its fault. A practice has no match and no seat."""

    match: str | None
    seat: int | None
    entrant: int
    fault: Fault | None
    log: str


class StoredSeat(NamedTuple):
    """One seat of one match, as it was recorded."""

    match: int
    id: str
    round: int
    trial: int
    point: int
    seat: int
    entrant: int
    score: float
    fault: str | None
    metrics: dict[str, float]
    usage: Usage | None


class Reader:
    """`path` is a results file or a server's folder. Use it from one thread, in a `with` block."""

    def __init__(self, path: str | os.PathLike[str]) -> None:
        if not isinstance(path, str | os.PathLike):
            raise InputError(f"pass results or the path of their file, not a {type(path).__name__}")
        path = Path(path)
        self.path = path / schema.SERVER_RESULTS if path.is_dir() else path
        self._db = self._open()
        self._collected = array("d")
        self._db.create_function("collect", 1, self._collected.append)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self.close()
        if isinstance(error, schema.DAMAGE):
            raise damaged(self.path, error) from None

    def _open(self) -> sqlite3.Connection:
        return open_to_read(self.path)

    def close(self) -> None:
        # This reader may have kept the writer from bringing the file itself up to date.
        with suppress(sqlite3.Error):
            self._db.execute("PRAGMA wal_checkpoint(PASSIVE)")
        self._db.close()

    @contextmanager
    def snapshot(self) -> Iterator[None]:
        """All reads in this block see the file as it was at one moment."""
        self._db.execute("SAVEPOINT moment")
        try:
            yield
        finally:
            self._db.execute("RELEASE moment")

    def back_up(self, target: sqlite3.Connection) -> None:
        """Copy the whole file, as it is at one moment."""
        self._db.backup(target)

    def get(self, key: str, kind: Any = Any) -> Any:
        """A value of the `meta` table, or None."""
        row = self._db.execute("SELECT value FROM meta WHERE key = ?", (key,)).fetchone()
        return row and json.decode(row[0], type=kind)

    def settings(self) -> Settings:
        """The settings, with the entrants that have not been replaced or removed."""
        settings: Settings = self.get("settings", Settings)
        current = tuple(self.entrants(retired=False).values())
        if settings.kind != "server" or not (ladder := self.get("ladder", LadderState)):
            return structs.replace(settings, entrants=current)
        named = [*ladder.round.field, *ladder.settled.field, *ladder.settled.nonfinishers]
        rows = self._db.execute(
            """SELECT entrant FROM entrants WHERE retired = ?
               AND number IN (SELECT value FROM json_each(?))
               AND label IN (SELECT label FROM entrants WHERE NOT retired)""",
            (schema.REPLACED, json.encode(named).decode()),
        )
        replaced = tuple(json.decode(text, type=Entrant) for (text,) in rows)
        return structs.replace(settings, entrants=current, ladder=ladder, replaced=replaced)

    def entrants(self, retired: bool = True) -> dict[int, Entrant]:
        """The entrants by number."""
        query = "SELECT number, entrant FROM entrants WHERE ? OR NOT retired ORDER BY number"
        rows = self._db.execute(query, (retired,))
        return {number: json.decode(text, type=Entrant) for number, text in rows}

    def current(self, label: str) -> Entrant | None:
        """The entrant that has this label now."""
        query = "SELECT entrant FROM entrants WHERE label = ? AND NOT retired"
        row = self._db.execute(query, (label,)).fetchone()
        return json.decode(row[0], type=Entrant) if row else None

    def retirements(self) -> int:
        """A number that rises whenever an entrant is replaced or withdrawn."""
        return int(self._db.execute("SELECT total(retired) FROM entrants").fetchone()[0])

    def has_blob(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM blobs WHERE key = ?", (key,)).fetchone())

    def blob(self, key: str) -> bytes:
        row = self._db.execute("SELECT data FROM blobs WHERE key = ?", (key,)).fetchone()
        if row is None:
            raise InputError(f"{self.path} is damaged: it lacks the submission or practice {key}")
        return bytes(row[0])

    def count(self) -> int:
        """How many matches are stored, whether or not the schedule has a place for them."""
        return int(self._db.execute("SELECT count(*) FROM matches").fetchone()[0])

    def rounds(self) -> int:
        """One more than the last round that has a match."""
        return int(self._db.execute("SELECT ifnull(max(round) + 1, 0) FROM matches").fetchone()[0])

    def positions(self, round: int) -> set[int]:
        """The positions that have been played in a round."""
        rows = self._db.execute(
            "SELECT position FROM matches WHERE round = ? AND position NOT NULL", (round,)
        )
        return {position for (position,) in rows}

    def digest(self) -> str:
        """A hash of the schedule, the actions and the scores."""
        whole = hashlib.sha256()
        query = "SELECT digest FROM matches WHERE round >= 0 AND position NOT NULL"
        for (digest,) in self._db.execute(f"{query} ORDER BY round, position"):
            whole.update(digest)
        return whole.hexdigest()

    def has_set_aside(self) -> bool:
        """Whether any stored match may have lost its place in the schedule."""
        return bool(self.get("revision"))

    def scores(self, round: int | None = None, after: int = 0) -> Scores:
        """The seats of one round or all, from the scheduled matches with a number above `after`.

        They come by match number, and then by seat.
        """
        matches = "matches WHERE number > :after AND position NOT NULL"
        seats = "seats WHERE match > :after"
        if round is not None:
            matches += " AND round = :round"
        if round is not None or self.has_set_aside():
            seats = f"seats WHERE match IN (SELECT number FROM {matches})"
        fault = f"iif(fault IS NULL, 0, CASE fault {_FAULT_CODE} END)"
        given = {"after": after, "round": round}

        def whole_numbers(table: str, *columns: str) -> list[NDArray[np.int64]]:
            # A column as one text takes far less time than a tuple for each row.
            query = f"SELECT {', '.join(f'group_concat({name})' for name in columns)} FROM {table}"
            texts = self._db.execute(query, given).fetchone()
            return [np.fromstring(text or "", np.int64, sep=",") for text in texts]

        with self.snapshot():
            numbers, *places = whole_numbers(matches, "number", *_PLACE)
            # Text would round the scores, so the same scan hands them to a function.
            del self._collected[:]
            match, seat, entrant, faults, _ = whole_numbers(
                seats, "match", "seat", "entrant", fault, "collect(score)"
            )
        scores, order = np.empty(len(match), ROW), order_by(match, seat)
        own = {"match": match, "seat": seat, "entrant": entrant, "fault": faults}
        for name, column in {**own, "score": np.array(self._collected)}.items():
            scores[name] = column[order]
        by_number = order_by(numbers)
        owners = by_number[np.searchsorted(numbers[by_number], match[order])]
        for name, column in zip(_PLACE, places, strict=True):
            scores[name] = column[owners]
        return scores

    def metrics(
        self, matches: Sequence[int] | None = None, entrant: int | None = None
    ) -> Iterator[tuple[int, int, dict[str, float]]]:
        """Each seat's match number, entrant and metrics: of some matches, one entrant, or all."""
        query = "SELECT match, entrant, metrics FROM seats WHERE metrics != '{}'"
        if matches is not None:
            query += " AND match IN (SELECT value FROM json_each(:matches))"
        if entrant is not None:
            query += " AND entrant = :entrant"
        given = {"matches": json.encode(matches).decode(), "entrant": entrant}
        for match, number, text in self._db.execute(query, given):
            yield match, number, _decode_metrics(text)

    def seats(self) -> Iterator[StoredSeat]:
        """Every seat, in the order of the schedule. Matches without a place in it come last."""
        rows = self._db.execute(
            f"""SELECT number, id, round, trial, point, seat, entrant, score, fault, metrics,
                       {_USAGE}
                FROM matches JOIN seats ON match = number
                ORDER BY position IS NULL, round, position, number, seat"""
        )
        for row in rows:
            fields: list[Any] = [*row[:9], _decode_metrics(row[9]), _usage(*row[10:])]
            yield StoredSeat(*fields)

    def usage(self, entrants: Sequence[int] | None = None) -> dict[int, Usage]:
        """What these entrants, or all, used in all their matches. Inline ones are left out."""
        rows = self._db.execute(
            """SELECT entrant, sum(moves), total(moves * mean_move) / max(sum(moves), 1),
                      max(longest_move), sum(cpu), max(memory)
               FROM seats WHERE moves IS NOT NULL
               AND (:all OR entrant IN (SELECT value FROM json_each(:entrants)))
               GROUP BY entrant""",
            {"all": entrants is None, "entrants": json.encode(entrants).decode()},
        )
        return {entrant: Usage(*figures) for entrant, *figures in rows}

    def numbers(self) -> list[int]:
        """The numbers of the scheduled matches, in their order."""
        rows = self._db.execute(f"SELECT number FROM matches {_SCHEDULED}")
        return [number for (number,) in rows]

    def places(self) -> dict[tuple[int, int], str]:
        """The name of each scheduled match, by round and position."""
        rows = self._db.execute(f"SELECT round, position, name FROM matches {_SCHEDULED}")
        return {(round, position): name for round, position, name in rows}

    def find(self, prefix: str) -> int:
        """The number of the one match whose id starts with `prefix`."""
        query = "SELECT number FROM matches WHERE substr(id, 1, ?) = ? LIMIT 2"
        rows = self._db.execute(query, (len(prefix), prefix.lower())).fetchall()
        if len(rows) != 1:
            problem = "several matches have an id that starts" if rows else "no match has the id"
            raise InputError(f"{problem} {prefix!r}. `arena logs` and `arena export` show the ids.")
        return int(rows[0][0])

    def results(self, number: int) -> list[SeatResult]:
        """How one match went for each seat."""
        rows = self._db.execute(
            f"""SELECT seats.entrant, label, score, metrics, fault, reason, stage, log, {_USAGE}
                FROM seats JOIN entrants ON number = seats.entrant
                LEFT JOIN logs USING (match, seat)
                WHERE match = ? ORDER BY seat""",
            (number,),
        )
        return [
            SeatResult(
                entrant,
                label,
                score,
                _decode_metrics(metrics),
                _fault(kind, reason, stage),
                log or "",
                _usage(*usage),
            )
            for entrant, label, score, metrics, kind, reason, stage, log, *usage in rows
        ]

    def names(self) -> dict[int, str | None]:
        """Each match's name, by number. It is the id too, unless format 1 gave that."""
        return dict(self._db.execute("SELECT number, name FROM matches"))

    def number_of(self, name: str) -> int | None:
        """The number of the match with this name, if it has been played."""
        row = self._db.execute("SELECT number FROM matches WHERE name = ?", (name,)).fetchone()
        return row[0] if row else None

    def is_walkover(self, number: int) -> bool:
        """Whether a fault ended the match before its game did."""
        query = "SELECT walkover FROM matches WHERE number = ?"
        return bool(self._db.execute(query, (number,)).fetchone()[0])

    def record(self, number: int) -> MatchRecord:
        row = self._db.execute(
            """SELECT id, round, ifnull(position, -1), trial, point,
                      actions_hash, digest, plan, actions, view
               FROM matches JOIN replays ON match = number WHERE number = ?""",
            (number,),
        ).fetchone()
        if row is None:
            raise InputError(f"{self.path} has no replay of match number {number}")
        fields: list[Any] = [*row[:5], self.results(number), *row[5:]]
        return structs.replace(MatchRecord(*fields), walkover=self.is_walkover(number))

    def view(self, number: int) -> View:
        """A match's frames and notes, with the notes from its entrants' practice."""
        record = self.record(number)
        planned = decode_plan(record.plan).practices()
        practised = {
            seat: each.notes for seat in planned for each in self.practices(planned[seat].id)
        }
        return unpack_view(record.view).after_practice(practised)

    def practices(self, id: str | None = None) -> list[PracticeRecord]:
        """One practice or, with no id, those under way. Products are left out."""
        rows = self._db.execute(
            f"""SELECT id, entrant, notes, finished, fault, reason, log FROM practices
                WHERE {"id = :id" if id else "NOT finished"}""",
            {"id": id},
        )
        return [
            PracticeRecord(
                id,
                entrant,
                _decode_notes(zstandard.decompress(notes)),
                bool(finished),
                fault=_fault(*fault),
                log=log,
            )
            for id, entrant, notes, finished, *fault, log in rows
        ]

    def learners(self) -> set[int]:
        """The numbers of the entrants whose practice gave a product."""
        # A product may be large, and SQLite knows a blob's length without reading it.
        query = """SELECT DISTINCT entrant FROM practices JOIN blobs ON key = id
                   WHERE fault IS NULL AND length(data) > ?"""
        return {entrant for (entrant,) in self._db.execute(query, (len(NO_PRODUCT),))}

    def logs(self, entrant: int | None = None, faults_only: bool = False) -> Iterator[LogEntry]:
        """The practices and seats that printed or faulted, of one entrant or all, as scheduled."""
        wanted = "(:entrant IS NULL OR entrant = :entrant) AND (fault NOT NULL OR NOT :faults)"
        for query in (
            f"""SELECT NULL, NULL, entrant, fault, reason, log FROM practices
                WHERE (fault NOT NULL OR log != '') AND {wanted} ORDER BY entrant, id""",
            f"""SELECT id, seat, entrant, fault, reason, log
                FROM matches JOIN logs ON match = number JOIN seats USING (match, seat)
                WHERE position NOT NULL AND {wanted} ORDER BY round, position, seat""",
        ):
            rows = self._db.execute(query, {"entrant": entrant, "faults": faults_only})
            for match, seat, number, *fault, log in rows:
                yield LogEntry(match, seat, number, _fault(*fault), log)


def _fault(kind: Any, reason: str | None, stage: Any = None) -> Fault | None:
    return Fault(kind, reason or "", stage or "move") if kind else None


def _usage(moves: int | None, *figures: Any) -> Usage | None:
    return None if moves is None else Usage(moves, *figures)
