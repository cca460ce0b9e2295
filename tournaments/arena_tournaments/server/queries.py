"""Answers requests about the results, and shares the work where many ask the same."""

import time
from collections import deque
from collections.abc import Callable
from pathlib import Path
from typing import Any

from msgspec import Raw, structs

from arena.errors import InputError
from arena.match.debug import seat_to_debug
from arena.match.transcript import Transcript, transcribe
from arena_protocols import server_messages
from arena_protocols.codec import Decoder, encode
from arena_tournaments.feed import Query
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.live.folder import LiveFolder
from arena_tournaments.results import summarise
from arena_tournaments.store.logs import Logs, selected_logs
from arena_tournaments.store.rated import ratings
from arena_tournaments.store.reader import Reader

FRESH_SECONDS = 0.5
MOST_LOGS = 200

_NIL = Raw(encode(None))
_decode_query = Decoder(Query)


class _Cached:
    """An answer that is the same for everyone, and takes at most a tenth of the time to renew."""

    def __init__(self, make: Callable[[], object], seconds: float) -> None:
        self._make, self._seconds = make, seconds
        self._due, self._data = 0.0, b""
        self.number = 0
        """Rises whenever the answer changes."""

    def get(self) -> Raw:
        if time.monotonic() >= self._due:
            began = time.thread_time()
            data = encode(self._make())
            self._due = time.monotonic() + max(self._seconds, 10 * (time.thread_time() - began))
            self._data, self.number = data, self.number + (data != self._data)
        return Raw(self._data)


class ResultQueries:
    """One thread at a time may call `answer`."""

    def __init__(self, path: Path) -> None:
        self._path, self._feed = path, FileFeed(path, public=True)
        self._state = _Cached(self._feed.state, FRESH_SECONDS)
        self._standings = _Cached(self._summary, 0)
        self._ratings = _Cached(lambda: ratings(path), 0)
        self._newest: dict[Query, _Cached] = {}

    def answer(self, own: str | None, request: server_messages.Viewing) -> Any:
        """Give what any viewer may see, with the logs of the entrant called `own`."""
        match request:
            case server_messages.GetState():
                state, number = self._state.get(), self._state.number
                return server_messages.Update(number, _NIL if number == request.known else state)
            case server_messages.GetStandings():
                return self._standings.get()
            case server_messages.GetRatings():
                return self._ratings.get()
            case server_messages.GetMatches():
                return self._matches(_decode_query(request.query))
            case server_messages.GetMatch():
                return self._feed.match(request.number)
            case server_messages.GetLive():
                found = LiveFolder.beside(self._path).read(request.following)
                return Raw(found[1]) if found else None
            case server_messages.GetEntrant():
                return self._feed.entrant(request.label, own=request.label == own)

    def logs(self, label: str, everything: bool) -> list[Logs]:
        with Reader(self._path) as reader:
            if all(each.label != label for each in reader.entrants().values()):
                return []
            return list(deque(selected_logs(reader, label, everything), MOST_LOGS))

    def transcript(self, label: str, match: str) -> tuple[Transcript, bytes | None]:
        """What a player's own seat was told in a match, with its files if it was an upload."""
        with Reader(self._path) as reader:
            record = reader.record(reader.find(match))
            if (seat := seat_to_debug(record, label)) is None:
                raise InputError(f"your agent had no seat in match {record.id}")
            transcript = transcribe(record, seat, reader.blob)
            source = transcript.entrant.source
            return transcript, reader.blob(source.content) if source.kind == "submission" else None

    def _summary(self) -> object:
        with Reader(self._path) as reader:
            return structs.replace(summarise(reader), path=None)

    def _matches(self, query: Query) -> object:
        """Every spectator keeps asking for the newest page, so that one is shared."""
        if query != Query(limit=query.limit):
            return self._feed.matches(query)
        if query not in self._newest:
            self._newest[query] = _Cached(lambda: self._feed.matches(query), 0)
        return self._newest[query].get()
