"""The thread that shows the match that its process is playing."""

import threading
import time
from functools import partial
from typing import NamedTuple

from arena.match.under_way import MatchUnderWay, Watch
from arena_protocols.codec import encode
from arena_tournaments.live.folder import LiveFolder

PAUSE_SECONDS = 0.15
REPEAT_SECONDS = 1.0
"""A match that stands still is written again after this long, to show that it goes on."""
SHARE = 0.02
"""Of one core, the most that writing takes. The frames of a large match come less often."""
MOMENT_SECONDS = 0.4
"""A match is shown once it has lasted this long."""
SHORT_SECONDS = 2.0
"""After a match shorter than this, the next must last this long. Short ones are best replayed."""


class _Playing(NamedTuple):
    match: MatchUnderWay
    folder: LiveFolder
    shown_from: float


class LiveWriter:
    """The referee only says when a match starts and ends. It does nothing more for each move."""

    def __init__(self) -> None:
        self._playing: _Playing | None = None
        self._started = 0.0
        self._delay = MOMENT_SECONDS
        self._closed = threading.Event()
        self._thread: threading.Thread | None = None

    def watcher(self, folder: LiveFolder | None) -> Watch | None:
        """The `watch` for `perform` that shows matches in a folder, if one is given."""
        if folder is None:
            return None
        if self._thread is None:
            self._thread = threading.Thread(target=self._run, name="live", daemon=True)
            self._thread.start()
        return partial(self._watch, folder)

    def close(self) -> None:
        self._closed.set()
        if self._thread:
            self._thread.join()

    def _watch(self, folder: LiveFolder, match: MatchUnderWay | None) -> None:
        now = time.monotonic()
        if match:
            self._started, self._playing = now, _Playing(match, folder, now + self._delay)
        else:
            self._delay = SHORT_SECONDS if now - self._started < SHORT_SECONDS else MOMENT_SECONDS
            self._playing = None

    def _run(self) -> None:
        while not self._closed.wait(PAUSE_SECONDS):
            playing = self._playing
            if playing and playing.match.time is not None and time.monotonic() > playing.shown_from:
                self._show(playing)

    def _show(self, playing: _Playing) -> None:
        """Keep one match's file up to date until the match ends."""
        match, written, free_from, due = playing.match, None, 0.0, 0.0
        id = match.id
        try:
            while self._playing is playing and not self._closed.is_set():
                now = time.monotonic()
                if now >= free_from and (match.time != written or now >= due):
                    began, written = time.thread_time(), match.time
                    playing.folder.write(id, encode(match.for_viewers()))
                    free_from = now + (time.thread_time() - began) / SHARE
                    due = now + REPEAT_SECONDS
                self._closed.wait(PAUSE_SECONDS)
        finally:
            playing.folder.remove(id)
