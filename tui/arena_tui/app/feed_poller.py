"""The feed as the screens use it: asked off the screen's thread, and never fatal."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from functools import lru_cache, partial
from typing import Generic, TypeVar

from textual.dom import DOMNode
from textual.worker import WorkType

from arena.errors import InputError, StoppedError
from arena_tournaments.feed import Feed
from arena_tournaments.views.entrant_colours import Badges
from arena_tui.render.theme import DARK, Palette, Theme

T = TypeVar("T")

POLL_SECONDS = 1.0
STALEST_SECONDS = 15.0
SHARE = 0.02
"""Ranking and repainting again and again take at most this share of one core from a run."""


@lru_cache(maxsize=8)
def _theme_of(palette: Palette, labels: tuple[str, ...], seats: tuple[str, ...]) -> Theme:
    return Theme(palette, Badges(labels, seats))


class FeedPoller:
    """All screens share this: the latest state, whether the feed is lost, and the colours."""

    def __init__(
        self, feed: Feed, changed: Callable[[], None], complain: Callable[[str], None]
    ) -> None:
        self.feed, self.state = feed, feed.state()
        self.lost = ""
        """This says why the feed does not answer, if it does not."""
        self.palette = DARK
        self._changed, self._complain = changed, complain
        self._thread = ThreadPoolExecutor(1, "feed")

    def theme(self, seats: list[str] | None = None) -> Theme:
        return _theme_of(self.palette, tuple(self.state.labels), tuple(seats or ()))

    async def ask(
        self, question: Callable[[Feed], T], refused: Callable[[str], None] | None = None
    ) -> T | None:
        """Give None if there was no answer. The screens say why."""
        try:
            return await asyncio.wrap_future(self._thread.submit(question, self.feed))
        except StoppedError as error:
            self._lose(str(error))
        except InputError as error:
            (refused or self._complain)(str(error))
        return None

    async def follow(self) -> None:
        """Keep the state fresh for ever."""
        pause = POLL_SECONDS
        while True:
            await asyncio.sleep(pause)
            pause, began = POLL_SECONDS, time.process_time()
            state = await self.ask(lambda feed: feed.state(), refused=self._lose)
            if state and (self.lost or state != self.state):
                self.state, self.lost = state, ""
                self._changed()
                await asyncio.sleep(POLL_SECONDS / 5)  # so that the repainting is counted
                pause = min(max(pause, (time.process_time() - began) / SHARE), STALEST_SECONDS)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)

    def _lose(self, reason: str) -> None:
        before, self.lost = self.lost, reason or "no answer"
        if self.lost != before:
            self._changed()


class LatestRequest(Generic[T]):
    """This asks the feed for one widget. A newer question replaces one that is still open."""

    def __init__(self, poller: FeedPoller, owner: DOMNode, answered: Callable[[T], None]) -> None:
        self._poller, self._owner, self._answered = poller, owner, answered
        self._subject: object = None
        self._done = asyncio.Event()
        self._done.set()

    @property
    def open(self) -> bool:
        return not self._done.is_set()

    def ask(self, question: Callable[[Feed], T], subject: object = None) -> None:
        """It is not asked again about the same `subject`, unless there was no answer."""
        if subject is None or subject != self._subject:
            self._subject = subject
            self._done.clear()
            fetch: WorkType[None] = partial(self._fetch, question)
            self._owner.run_worker(fetch, exclusive=True)

    async def wait(self, seconds: float) -> None:
        """Wait for the answer, but no longer than this."""
        with suppress(TimeoutError):
            await asyncio.wait_for(self._done.wait(), seconds)

    async def _fetch(self, question: Callable[[Feed], T]) -> None:
        answer = await self._poller.ask(question)
        self._done.set()
        if answer is None:
            self._subject = None
        else:
            self._answered(answer)
