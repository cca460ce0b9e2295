"""Finished builds, kept in the user's cache folder so that all workers play the same build."""

import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from pathlib import Path

from msgspec import Struct

from arena import limits
from arena_protocols.codec import Decoder, ProtocolError, encode

MOST_BYTES = 512 * limits.MIB
MOST_BUILDS = 2_000


class Build(Struct):
    """The packed files that a build left, or why it failed."""

    packed: bytes = b""
    failure: str | None = None
    log: str = ""
    time: float = 0.0


_decode_build = Decoder(Build)


def build_once(key: str, build: Callable[[], Build]) -> Build:
    """Give the build under a key, and make it if nobody has. Without a cache, just make it.

    A failure is shared only with those who waited for it, so a later run tries again.
    """
    import fcntl

    import platformdirs

    asked = time.time()
    with ExitStack() as stack:
        try:
            folder = platformdirs.user_cache_path("arena") / "builds"
            folder.mkdir(0o700, parents=True, exist_ok=True)
            file = stack.enter_context((folder / key).open("a+b", 0))
            fcntl.flock(file, fcntl.LOCK_EX)
            file.seek(0)
            content = file.read()
        except OSError:
            return build()
        with suppress(ProtocolError):  # It is empty, or its writer was killed.
            kept = _decode_build(content)
            if kept.failure is None or kept.time >= asked:
                with suppress(OSError):
                    (folder / key).touch()
                return kept
        made = build()
        made.time = time.time()
        with suppress(OSError):
            file.truncate(0)
            file.write(encode(made))
            _drop_oldest(folder)
        return made


def _drop_oldest(folder: Path) -> None:
    total = 0
    statuses = {path: path.stat() for path in folder.iterdir()}
    for count, path in enumerate(sorted(statuses, key=lambda path: -statuses[path].st_mtime)):
        total += statuses[path].st_size
        if total > MOST_BYTES or count >= MOST_BUILDS:
            path.unlink()
