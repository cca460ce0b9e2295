"""The feed as the screens use it: asked off the screen's thread, and never fatal."""

import asyncio
import time
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from functools import lru_cache
from typing import TypeVar

from arena.errors import InputError, StoppedError
from arena_tournaments.badges import Badges
from arena_tournaments.feed import Feed, State
from arena_tui.app.parts.ink import DARK, Ink, Palette

T = TypeVar("T")

POLL_SECONDS = 1.0
STALEST_SECONDS = 15.0
SHARE = 0.02
"""Of one core, the most that ranking and repainting again and again may take from a run."""


@lru_cache(maxsize=8)
def _ink(palette: Palette, labels: tuple[str, ...], seats: tuple[str, ...]) -> Ink:
    return Ink(palette, Badges(labels, seats))


class Source:
    """What all screens share: the latest state, whether the feed is lost, and the colours."""

    def __init__(self, feed: Feed, state: State, complain: Callable[[str], None]) -> None:
        self.feed, self.state = feed, state
        self.lost = ""
        """Why the feed does not answer, if it does not."""
        self.palette = DARK
        self._complain = complain
        self._thread = ThreadPoolExecutor(1, "feed")

    def ink(self, seats: list[str] | None = None) -> Ink:
        return _ink(self.palette, tuple(self.state.labels), tuple(seats or ()))

    async def ask(self, question: Callable[[Feed], T]) -> T | None:
        """None if there was no answer. The screens say why."""
        try:
            answer = await asyncio.wrap_future(self._thread.submit(question, self.feed))
        except StoppedError as error:
            self.lost = str(error) or "no answer"
            return None
        except InputError as error:
            self._complain(str(error))
            return None
        return answer

    async def follow(self, changed: Callable[[], None]) -> None:
        """Keep the state fresh for ever."""
        pause, shown = POLL_SECONDS, ""
        while True:
            await asyncio.sleep(pause)
            before, began = self.state, time.process_time()
            try:
                self.state = await asyncio.wrap_future(self._thread.submit(self.feed.state))
                self.lost = ""
            except (InputError, StoppedError) as error:
                self.lost = str(error) or "no answer"
            pause = POLL_SECONDS
            if self.state != before or self.lost != shown:
                shown = self.lost
                changed()
                await asyncio.sleep(POLL_SECONDS / 5)  # so that the repainting is counted
                if not self.lost:
                    pause = min(max(pause, (time.process_time() - began) / SHARE), STALEST_SECONDS)

    def close(self) -> None:
        self._thread.shutdown(cancel_futures=True)
