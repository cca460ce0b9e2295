"""Driving the app as a viewer does: pressing keys, and reading what is on the screen."""

import asyncio
import time
from contextlib import asynccontextmanager
from functools import wraps
from pathlib import Path

from arena_tournaments.file_feed import FileFeed
from arena_tui.app.watch import Watch

SMALL, LARGE = (80, 24), (160, 48)


def in_a_loop(test):
    @wraps(test)
    def run(*arguments, **named):
        asyncio.run(test(*arguments, **named))

    return run


class Viewer:
    def __init__(self, pilot):
        self.pilot, self.app = pilot, pilot.app

    @property
    def strips(self):
        return self.app.screen._compositor.render_strips()

    @property
    def text(self):
        return "".join(strip.text.rstrip() + "\n" for strip in self.strips)

    def line(self, text):
        return next(line for line in self.text.splitlines() if text in line)

    def colours(self, text):
        segments = (segment for strip in self.strips for segment in strip)
        return {each.style.color.name for each in segments if text in each.text}

    async def settle(self):
        await self.pilot.pause()
        deadline = time.monotonic() + 120
        while busy := [worker for worker in self.app.workers if not worker.is_finished]:
            assert time.monotonic() < deadline, busy
            await self.pilot.pause(0.01)
        await self.pilot.pause()

    async def press(self, *keys):
        for key in keys:
            await self.pilot.press(key)
            await self.settle()
        return self.text

    async def click(self, text):
        y, line = next((y, line) for y, line in enumerate(self.text.splitlines()) if text in line)
        await self.pilot.click(offset=(line.index(text), y))
        await self.settle()
        return self.text

    async def sees(self, text, there=True):
        deadline = time.monotonic() + 120
        while (text in self.text) != there:
            assert time.monotonic() < deadline, self.text
            await asyncio.sleep(0.05)


@asynccontextmanager
async def watching(path_or_feed, size=SMALL, paused=True):
    feed = FileFeed(path_or_feed) if isinstance(path_or_feed, Path) else path_or_feed
    async with Watch(feed, paused=paused).run_test(size=size) as pilot:
        viewer = Viewer(pilot)
        if viewer.app.poller.state.latest and viewer.app.tournament.live.display:
            await viewer.sees(" following ")
        await viewer.settle()
        yield viewer
