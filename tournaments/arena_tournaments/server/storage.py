"""What only a server reads and writes in its results file, such as uploads and closing times."""

from datetime import datetime

from msgspec import Struct, json

from arena.checks.agent import Verdict
from arena.entrants.entrant import Entrant
from arena.entrants.source import Blobs
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store

EVERYONE = ""
"""The name under which the contest's own closing time is kept."""


class Upload(Struct):
    """One upload, passed or failed."""

    number: int
    """It counts the player's uploads from 1."""
    player: str
    received: datetime
    """When it began to arrive."""
    reference: str
    content: str
    """The hash of its files, or empty if they could not be unpacked."""
    verdict: Verdict
    current: bool = False
    """Whether it is the player's entrant now."""


class ContestReader(Reader):
    """A server's results file, open for reading."""

    def closes(self, name: str = EVERYONE) -> datetime | None:
        """When the contest closes for a player. An extension never makes that earlier."""
        times = self.closings()
        if EVERYONE not in times:
            return None
        return max(times[EVERYONE], times.get(name, times[EVERYONE]))

    def closings(self) -> dict[str, datetime]:
        """The closing time, and each extension under its player's name."""
        rows = self._db.execute("SELECT name, time FROM closings")
        return {name: datetime.fromisoformat(time) for name, time in rows}

    def walkovers(self, after: int = 0) -> set[int]:
        """The numbers above `after` of the matches that a fault ended."""
        query = "SELECT number FROM matches WHERE walkover AND number > ?"
        return {number for (number,) in self._db.execute(query, (after,))}

    def withdrawn(self) -> set[str]:
        """The labels that have been taken off the ladder, and have not entered again."""
        query = "SELECT label FROM entrants GROUP BY label HAVING min(retired) > 0"
        return {label for (label,) in self._db.execute(query)}

    def uploads(self, player: str | None = None) -> list[Upload]:
        """The uploads of one player or all, oldest first."""
        rows = self._db.execute(
            """SELECT number, player, received, reference, content, verdict, entrant
               FROM uploads WHERE player = ifnull(?, player) ORDER BY rowid""",
            (player,),
        ).fetchall()
        present, uploads, current = self.entrants(retired=False), [], {}
        for number, name, received, reference, content, verdict, entrant in rows:
            when, judged = datetime.fromisoformat(received), json.decode(verdict, type=Verdict)
            uploads.append(Upload(number, name, when, reference, content, judged))
            if entrant in present:
                current[name] = uploads[-1]
        for upload in current.values():
            upload.current = True
        return uploads

    def uploaded_bytes(self, player: str) -> int:
        """The size of all that a player has sent, with the verdicts."""
        query = """SELECT (SELECT total(length(verdict)) FROM uploads WHERE player = :player)
                        + total(length(data)) FROM blobs WHERE key IN (
            SELECT json_extract(entrant, '$.source.content') FROM entrants WHERE label = :player
            UNION SELECT content FROM uploads WHERE player = :player)"""
        return int(self._db.execute(query, {"player": player}).fetchone()[0])


class ContestStore(Store, ContestReader):
    """A server's results file, open for writing."""

    def set_closing(self, name: str, time: datetime | None) -> None:
        """Set the closing time of `EVERYONE`, or one player's extension. None removes it."""
        with self._writing():
            self._db.execute("DELETE FROM closings WHERE name = ?", (name,))
            if time:
                self._db.execute("INSERT INTO closings VALUES (?, ?)", (name, time.isoformat()))

    def add_upload(self, upload: Upload, blobs: Blobs, entrant: Entrant | None) -> Entrant | None:
        """Keep an upload under its player's next number, and enter its `entrant` if it has one."""
        with self._entering():
            self._db.executemany("INSERT OR IGNORE INTO blobs VALUES (?, ?)", blobs.items())
            if entrant:
                entrant = self._replace(upload.player, entrant.source, entrant.parameters, {})
            self._db.execute(
                """INSERT INTO uploads SELECT ?1, count(*) + 1, ?2, ?3, ?4, ?5, ?6
                   FROM uploads WHERE player = ?1""",
                (
                    *(upload.player, upload.received.isoformat(), upload.reference, upload.content),
                    *(json.encode(upload.verdict).decode(), entrant and entrant.number),
                ),
            )
        return entrant
