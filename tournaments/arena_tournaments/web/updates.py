"""Keeping open pages up to date, with server-sent events.

Each update is drawn and encoded once for all browsers. Nothing is queued: a slow browser skips to
the newest, so the server's memory does not grow with its audience's delays.
"""

import asyncio
import logging
import time
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor

from msgspec import json
from sse_starlette import ServerSentEvent

from arena.errors import InputError, StoppedError
from arena_tournaments.web.pages import Pages
from arena_tournaments.web.stage import Stage

BOARD_SECONDS = 1.0
STAGE_SECONDS = 0.1
SHARE = 0.05
"""Of one core, the most that the standings and the stage each take. Beyond it they slow down."""
SEND_SECONDS = 20e-6
"""About what it costs to send an update to one browser, which counts towards that share."""
BYTES_PER_SECOND = 10e6
"""The most that all browsers together are sent."""

log = logging.getLogger("arena.site")


class Updates:
    """`pages` is always the newest. `renew` gives the same object while nothing has changed."""

    def __init__(self, renew: Callable[[Pages | None], Pages]) -> None:
        self._renew = renew
        self.pages = renew(None)
        self._stage = Stage(self.pages.feed)
        self._drawn: Pages | None = None
        self._events: dict[str, bytes] = {}
        self._changed = asyncio.Event()
        self.viewers = self._stage_viewers = 0
        self._closed = False
        self._loop: asyncio.AbstractEventLoop | None = None

    async def run(self) -> None:
        """Follow the tournament until it is cancelled."""
        self._loop = asyncio.get_running_loop()
        await asyncio.gather(
            self._repeat(self._board_events, BOARD_SECONDS),
            self._repeat(self._stage_events, STAGE_SECONDS),
        )

    def close(self) -> None:
        """End every stream. Any thread may call this."""
        self._closed = True
        if self._loop:
            self._loop.call_soon_threadsafe(lambda: self._changed.set())

    async def stream(self, with_stage: bool) -> AsyncIterator[bytes]:
        """Everything at first, and then whatever has changed since this browser's last update."""
        sent: dict[str, bytes] = {}
        self.viewers += 1
        self._stage_viewers += with_stage
        try:
            while not self._closed:
                changed, events = self._changed, self._events
                new = [
                    event
                    for name, event in events.items()
                    if event != sent.get(name) and (with_stage or name.startswith("region"))
                ]
                sent = events
                if new:
                    yield b"".join(new)
                await changed.wait()
        finally:
            self.viewers -= 1
            self._stage_viewers -= with_stage

    async def _repeat(self, make: Callable[[], dict[str, bytes]], seconds: float) -> None:
        def timed() -> tuple[dict[str, bytes], float]:
            began = time.thread_time()
            return make(), time.thread_time() - began

        with ThreadPoolExecutor(1, "site-updates") as thread:
            while True:
                try:
                    events, cost = await asyncio.wrap_future(thread.submit(timed))
                except (InputError, StoppedError):  # the results are unreadable for now
                    events, cost = {}, 0.0
                except Exception:
                    log.exception("The site cannot update its pages.")
                    events, cost = {}, 10 * SHARE
                if size := self._publish(events):
                    cost += self.viewers * SEND_SECONDS
                await asyncio.sleep(
                    max(seconds, cost / SHARE, size * self.viewers / BYTES_PER_SECOND)
                )

    def _publish(self, events: dict[str, bytes]) -> int:
        """Wake the streams if any event is new. Gives the bytes that each of them will send."""
        new = {name: event for name, event in events.items() if event != self._events.get(name)}
        if new:
            kept = {name: event for name, event in self._events.items() if name not in events}
            self._events = kept | events
            self._changed.set()
            self._changed = asyncio.Event()
        return sum(map(len, new.values()))

    def _board_events(self) -> dict[str, bytes]:
        self.pages = self._renew(self.pages)
        if self.pages is self._drawn or not self.viewers:
            return {}
        regions, self._drawn = self.pages.regions(), self.pages
        return {f"region {name}": _event("region", [name, text]) for name, text in regions.items()}

    def _stage_events(self) -> dict[str, bytes]:
        """The pieces come one by one, so that those that have not changed are not sent again."""
        if not self._stage_viewers:
            self._stage = Stage(self.pages.feed)
            return {"stage": b""}
        shown = self._stage.next(self.pages.state)
        events = {
            f"piece {place}": _event("piece", [place, piece])
            for place, piece in enumerate(shown.pieces)
        }
        # A browser redraws on this event, so it must differ whenever a piece does.
        heading = {"mode": shown.mode, "match": shown.match, "step": shown.step}
        version = {"pieces": len(shown.pieces), "version": hash(shown)}
        return events | {"stage": _event("stage", heading | version)}


def _event(name: str, value: object) -> bytes:
    return ServerSentEvent(json.encode(value).decode(), event=name).encode()
