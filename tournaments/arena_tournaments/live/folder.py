"""The hidden folder beside a results file that has a file for each match under way.

Whoever plays a match replaces its file whole, and viewers only read. So neither waits for the
other, and a run costs the same however many watch it. No result depends on these files.
"""

import os
import re
import time
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from arena.records.view import LiveMatch
from arena_protocols.codec import Decoder, ProtocolError

STALE_SECONDS = 5.0
"""A file that has not been written for this long was left by a run that was killed."""

_MATCH_ID = re.compile(r"[0-9a-f]+")
_decode_match = Decoder(LiveMatch)


class LiveFolder(Struct, frozen=True):
    """The folder exists only while it has files. A failure to use it only hides the match."""

    path: str
    mode: int = 0o700

    @classmethod
    def beside(cls, results: Path) -> "LiveFolder":
        """Only those who may read the results may read the folder."""
        results, readers = results.resolve(), 0
        with suppress(OSError):
            readers = results.stat().st_mode & 0o044
        path = results.with_name(f".{results.name[:200]}.live")
        return cls(str(path), 0o700 | readers | readers >> 2)

    def write(self, id: str, encoded: bytes) -> None:
        """Show an encoded `LiveMatch`."""
        draft = Path(self.path, f"{id}.{os.getpid()}.draft")
        with suppress(OSError):
            draft.parent.mkdir(self.mode, exist_ok=True)
            draft.write_bytes(encoded)
            draft.replace(draft.with_name(id))

    def remove(self, *ids: str) -> None:
        """Remove these matches' files, any stale ones, and then the folder if it is empty."""
        for name, age in self._ages().items():
            if name.partition(".")[0] in ids or age > STALE_SECONDS:
                with suppress(OSError):
                    Path(self.path, name).unlink()
        with suppress(OSError):
            Path(self.path).rmdir()

    def read(self, following: str | None = None) -> tuple[str, bytes] | None:
        """A match's id and its file: those of `following` while it lasts, or else the newest."""
        ages = self._ages()
        for id in sorted(ages, key=lambda name: (name != following, ages[name])):
            if _MATCH_ID.fullmatch(id) and ages[id] <= STALE_SECONDS:
                with suppress(OSError):  # it has ended meanwhile
                    return id, Path(self.path, id).read_bytes()
        return None

    def match(self, following: str | None = None) -> LiveMatch | None:
        """What `read` finds, decoded."""
        if found := self.read(following):
            with suppress(ProtocolError):
                return _decode_match(found[1])
        return None

    def _ages(self) -> dict[str, float]:
        """The seconds since each file was written."""
        ages = {}
        with suppress(OSError):
            for path in Path(self.path).iterdir():
                with suppress(OSError):
                    ages[path.name] = time.time() - path.stat().st_mtime
        return ages
