"""The live site's public routes."""

import asyncio
import re
from collections.abc import AsyncIterator, Callable
from concurrent.futures import ThreadPoolExecutor
from contextlib import asynccontextmanager
from functools import lru_cache, partial
from pathlib import Path

from sse_starlette import EventSourceResponse
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from arena.errors import InputError, StoppedError
from arena_tournaments.report.replays import packed_frames
from arena_tournaments.web.about import read_about
from arena_tournaments.web.options import SiteOptions
from arena_tournaments.web.pages import POLICY, Pages, compile_templates, static_files
from arena_tournaments.web.public_feed import PublicFeed
from arena_tournaments.web.updates import Updates

MOST_STREAMS = 1_000
MOST_WAITING_REPLAYS = 16
KEPT = 32
"""How many pages, and how many replays, are kept once they are made."""
_MEDIA_TYPES = {".css": "text/css", ".js": "text/javascript", ".svg": "image/svg+xml"}
HEADERS = {
    "Content-Security-Policy": POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-cache",
}


class Site:
    """One thread makes pages and one draws replays, however many people ask for them."""

    def __init__(self, results: Path, options: SiteOptions, has_accounts: bool) -> None:
        self.feed, self._has_accounts = PublicFeed(results, options.aliases), has_accounts
        self._about = read_about(self.feed.path, options)
        compile_templates()
        self.updates = Updates(self._renew)
        self._page_thread = ThreadPoolExecutor(1, "site-pages")
        self._replay_thread = ThreadPoolExecutor(1, "site-replays")
        self._frames = lru_cache(KEPT)(self._draw)
        self._drawing: dict[int, asyncio.Future[bytes]] = {}

    def app(self, more_routes: list[Route]) -> Starlette:
        def plain(template: str) -> Callable[[Pages, Request], str]:
            return lambda pages, request: pages.render(template)

        pages: dict[str, Callable[[Pages, Request], str]] = {
            "/": lambda pages, request: pages.index(),
            "/index.html": lambda pages, request: pages.index(),
            **{f"/{name}.html": plain(f"{name}.html") for name in Pages.PLAIN},
            "/matches.html": _matches,
            "/match-{number}.html": lambda pages, request: pages.match(_match_number(request)),
            "/entrant-{key}.html": lambda pages, request: pages.entrant(request.path_params["key"]),
        }
        routes = [Route(path, partial(self._page, make)) for path, make in pages.items()]
        routes += [
            Route(f"/{name}", partial(_file, name, text)) for name, text in static_files().items()
        ]
        routes += [Route("/match-{number}.frames", self._replay), Route("/events", self._events)]
        errors = dict.fromkeys([HTTPException, InputError, StoppedError], self._error)
        return Starlette(routes=routes + more_routes, exception_handlers=errors, lifespan=self._run)

    @asynccontextmanager
    async def _run(self, app: Starlette) -> AsyncIterator[None]:
        following = asyncio.create_task(self.updates.run())
        yield
        following.cancel()
        self._page_thread.shutdown(cancel_futures=True)
        self._replay_thread.shutdown(cancel_futures=True)

    def _renew(self, old: Pages | None) -> Pages:
        state, closes = self.feed.state(), self.feed.closes()
        if old and (old.state, old.closes) == (state, closes):
            return old
        return Pages(self.feed, self._about, state, closes=closes, has_accounts=self._has_accounts)

    async def _page(self, make: Callable[[Pages, Request], str], request: Request) -> Response:
        def made() -> bytes:
            pages, address = self.updates.pages, f"{request.url.path}?{request.url.query}"
            if address not in pages.kept:
                if len(pages.kept) >= KEPT:
                    pages.kept.clear()
                pages.kept[address] = make(pages, request).encode()
            return pages.kept[address]

        page = await asyncio.wrap_future(self._page_thread.submit(made))
        return Response(page, headers=HEADERS, media_type="text/html")

    async def _replay(self, request: Request) -> Response:
        number, labels = _match_number(request), tuple(self.updates.pages.state.labels)
        if number not in self._drawing:
            if len(self._drawing) >= MOST_WAITING_REPLAYS:
                raise HTTPException(503, "too many replays are being drawn. Try again shortly")
            drawing = asyncio.wrap_future(self._replay_thread.submit(self._frames, number, labels))
            drawing.add_done_callback(lambda _: self._drawing.pop(number))
            self._drawing[number] = drawing
        packed = await asyncio.shield(self._drawing[number])
        return Response(packed, headers=HEADERS, media_type="application/octet-stream")

    def _draw(self, number: int, labels: tuple[str, ...]) -> bytes:
        return packed_frames(self.updates.pages.state.arena, self.feed.match(number), labels)

    async def _events(self, request: Request) -> Response:
        if self.updates.viewers >= MOST_STREAMS:
            raise HTTPException(503, f"{MOST_STREAMS:,} browsers are watching, which is the limit")
        stream = self.updates.stream(with_stage="stage" in request.query_params)
        return EventSourceResponse(stream, send_timeout=30)

    async def _error(self, request: Request, error: Exception) -> Response:
        """The feed's own messages can name paths and real labels, so they are not passed on."""
        status, message = 503, "the results cannot be read just now. Try again shortly"
        if isinstance(error, HTTPException):
            status, message = error.status_code, error.detail
        elif isinstance(error, InputError):
            status = 404
        if status == 404:
            message = "there is no such page, or it is not public"
        page = self.updates.pages.render("error.html", message=message)
        return Response(page, status, HEADERS, "text/html")


def _matches(pages: Pages, request: Request) -> str:
    query = request.query_params
    return pages.matches(query.get("entrant"), _number(query.get("page", "1")))


def _match_number(request: Request) -> int:
    return _number(request.path_params["number"])


def _number(text: str) -> int:
    if not re.fullmatch("[1-9][0-9]{0,11}", text):
        raise HTTPException(404)
    return int(text)


async def _file(name: str, text: str, request: Request) -> Response:
    return Response(text, headers=HEADERS, media_type=_MEDIA_TYPES[Path(name).suffix])
