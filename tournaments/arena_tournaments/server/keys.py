"""A server's own key, and the list of keys that it lets in. Commands edit it while it runs."""

import os
import sqlite3
from pathlib import Path
from typing import NamedTuple, Self

import zmq
from zmq.utils import z85

from arena.errors import InputError, StoppedError, unknown
from arena_protocols.tickets import Address, Ticket
from arena_protocols.zmq.listener import new_keys

FILE = "keys.db"

_TABLES = """
CREATE TABLE IF NOT EXISTS server (
    public BLOB NOT NULL, secret BLOB NOT NULL, bind TEXT, address TEXT
);
CREATE TABLE IF NOT EXISTS holders (
    name TEXT PRIMARY KEY, key TEXT UNIQUE, spectator INTEGER NOT NULL
);
"""


class Holder(NamedTuple):
    """Whoever has a ticket."""

    name: str
    spectator: bool
    key: str = ""
    """The ticket's public key in Z85."""


def public_key(secret: bytes) -> str:
    """Give the public key, in Z85, that belongs to a ticket's secret key."""
    return zmq.curve_public(z85.encode(secret)).decode()


class Keyring:
    """Holders' secrets are not kept. A revoked holder keeps its name and loses its key.

    One thread at a time may use it.
    """

    def __init__(self, folder: Path, create: bool = False) -> None:
        self._path = folder / FILE
        if create:
            os.close(os.open(self._path, os.O_CREAT, 0o600))
        elif not os.path.isfile(self._path):  # noqa: PTH113 (it never raises)
            raise _no_server(folder)
        self._db = sqlite3.connect(self._path, timeout=30, check_same_thread=False)
        self._seen = None
        if create:
            self._db.executescript(_TABLES)
            with self._db:
                first = "INSERT INTO server SELECT ?, ?, NULL, NULL WHERE NOT EXISTS"
                self._db.execute(f"{first} (SELECT 1 FROM server)", new_keys())

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        self._db.close()
        if isinstance(error, sqlite3.Error):
            raise StoppedError(f"cannot use {self._path}: {error}") from None

    def secret(self) -> bytes:
        return bytes(self._db.execute("SELECT secret FROM server").fetchone()[0])

    def addresses(self) -> tuple[Address, Address] | None:
        """Where the server last listened, and the address that its tickets carry."""
        row = self._db.execute("SELECT bind, address FROM server WHERE bind NOT NULL").fetchone()
        return (Address.parse(row[0]), Address.parse(row[1])) if row else None

    def set_addresses(self, bind: Address, address: Address) -> None:
        with self._db:
            self._db.execute("UPDATE server SET bind = ?, address = ?", (str(bind), str(address)))

    def invite(self, holder: Holder) -> Ticket:
        if (addresses := self.addresses()) is None:
            raise _no_server(self._path.parent)
        public, secret = new_keys()
        with self._db:
            added = self._db.execute(
                """INSERT INTO holders VALUES (:name, :key, :spectator) ON CONFLICT (name)
                   DO UPDATE SET key = :key, spectator = :spectator WHERE key IS NULL""",
                {**holder._asdict(), "key": z85.encode(public).decode()},
            )
        if not added.rowcount:
            raise InputError(
                f"{holder.name} has a ticket already. To replace it, `arena revoke` it first."
            )
        (server,) = self._db.execute("SELECT public FROM server").fetchone()
        return Ticket(addresses[1], server, secret)

    def revoke(self, name: str) -> None:
        if name not in self.names():
            raise unknown("ticket holder", name, self.names())
        with self._db:
            self._db.execute("UPDATE holders SET key = NULL WHERE name = ?", (name,))

    def names(self, spectators: bool = True) -> set[str]:
        """Give the names of all who have, or have had, a ticket."""
        query = "SELECT name FROM holders WHERE ? OR NOT spectator"
        return {name for (name,) in self._db.execute(query, (spectators,))}

    def holders(self) -> dict[str, Holder]:
        """Give those whose tickets work, by their public keys."""
        rows = self._db.execute("SELECT key, name, spectator FROM holders WHERE key NOT NULL")
        return {key: Holder(name, bool(spectator), key) for key, name, spectator in rows}

    def admits(self, key: str) -> bool:
        return bool(self._db.execute("SELECT 1 FROM holders WHERE key = ?", (key,)).fetchone())

    def changed(self) -> bool:
        """Whether anyone else has written since the last call."""
        before, self._seen = self._seen, self._db.execute("PRAGMA data_version").fetchone()
        return bool(before != self._seen)


def _no_server(folder: Path) -> InputError:
    return InputError(f"no server has run in {folder}. Start `arena serve` with this --dir first.")
