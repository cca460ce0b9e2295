"""A player's own page: signing in, uploading an agent, and reading its verdicts and logs.

The contest's service decides what a ticket may do. This only carries the requests over HTTP.
"""

from datetime import datetime
from functools import partial
from typing import Any

import anyio
from starlette.datastructures import FormData, UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import RedirectResponse, Response
from starlette.routing import Route

from arena import limits
from arena.checks.agent import Verdict
from arena.entrants.submission import checked, pack, size_limit
from arena.errors import InputError, StoppedError
from arena.records.usage import describe_usage
from arena.text import one_line
from arena_protocols.codec import ProtocolError
from arena_protocols.tickets import Ticket
from arena_tournaments.server.keys import Holder
from arena_tournaments.server.service import RefusalError, Service, now
from arena_tournaments.web.sessions import Sessions
from arena_tournaments.web.site import HEADERS, Site

SMALL_FORM = 4_096
"""The most bytes in a form that has no files."""
MOST_FILES = 200
UPLOADS_SHOWN = 50
PRIVATE_HEADERS = HEADERS | {"Cache-Control": "no-store", "X-Frame-Options": "DENY"}


class Accounts:
    def __init__(self, site: Site, service: Service, sessions: Sessions) -> None:
        self._site, self._service, self._sessions = site, service, sessions
        self._largest = service.terms.resources.submission
        self._uploading: set[str] = set()

    def routes(self) -> list[Route]:
        return [
            Route("/account.html", self._page),
            Route("/sign-in", self._sign_in, methods=["POST"]),
            Route("/sign-out", self._sign_out, methods=["POST"]),
            Route("/upload", self._upload, methods=["POST"]),
        ]

    async def _page(self, request: Request, problem: str = "", status: int = 200) -> Response:
        visitor, holder = self._sessions.visitor(request), self._holder(request)
        private = self._sessions.is_private(request)
        values = {"token": self._sessions.form_token(visitor), "problem": problem}
        if holder:
            page = await anyio.to_thread.run_sync(self._own_page, holder, values)
        else:
            page = self._site.updates.pages.render("sign_in.html", private=private, **values)
        response = Response(page, status, PRIVATE_HEADERS, "text/html")
        if private:
            self._sessions.remember(visitor, request, response)
        return response

    def _own_page(self, holder: Holder, values: dict[str, Any]) -> str:
        service = self._service
        uploads = [] if holder.spectator else service.uploads(holder)
        return self._site.updates.pages.render(
            "account.html",
            holder=holder,
            alias=self._site.feed.alias(holder.name),
            closes=service.closes(holder),
            now=now(),
            uploads=uploads[::-1][:UPLOADS_SHOWN],
            upload_count=len(uploads),
            logs=[] if holder.spectator else service.logs(holder)[::-1],
            describe_usage=lambda usage: describe_usage([usage], service.terms.limits),
            largest=self._largest,
            largest_text=limits.in_mib(self._largest),
            **values,
        )

    def _holder(self, request: Request) -> Holder | None:
        """Whoever is signed in. The ticket is looked up each time, so revoking it acts at once."""
        if (key := self._sessions.key(request)) is None:
            return None
        try:
            return self._service.admit(key)
        except RefusalError as refusal:
            if refusal.later:
                raise HTTPException(429, str(refusal)) from None
            self._sessions.close(request)
            return None

    async def _form(self, request: Request, most_bytes: int, most_files: int = 0) -> FormData:
        """Read a form from one of our own pages. One that is too large is refused unread."""
        self._sessions.check_sender(request)
        length = request.headers.get("content-length")
        if length is None or "transfer-encoding" in request.headers:
            raise HTTPException(411, "a form must state its length")
        if int(length) > most_bytes:
            limit = limits.in_mib(self._largest) if most_files else f"{most_bytes:,} bytes"
            raise HTTPException(413, f"what was sent is over {limit}, the limit")
        form = await request.form(max_files=most_files, max_fields=8)
        self._sessions.check_token(request, form.get("token"))
        return form

    async def _sign_in(self, request: Request) -> Response:
        form = await self._form(request, SMALL_FORM)
        try:
            holder = self._service.sign_in(Ticket.parse(str(form.get("ticket", ""))).secret)
        except (ProtocolError, InputError) as error:
            return await self._page(request, str(error), 403)
        response = _to_account()
        self._sessions.remember(self._sessions.open(holder.key), request, response)
        return response

    async def _sign_out(self, request: Request) -> Response:
        await self._form(request, SMALL_FORM)
        self._sessions.close(request)
        return _to_account()

    async def _upload(self, request: Request) -> Response:
        began, holder = now(), self._holder(request)
        if holder is None:
            return await self._page(request, "sign in, and then send your agent again", 403)
        try:
            self._service.require_player(holder)
            await self._receive(request, holder, began)
        except (InputError, StoppedError) as error:
            later = isinstance(error, RefusalError) and error.later
            return await self._page(request, str(error), 429 if later else 400)
        finally:
            await request.close()
        return _to_account()

    async def _receive(self, request: Request, holder: Holder, began: datetime) -> None:
        """A ticket has one upload under way, which bounds the threads and space that it takes."""
        if holder.key in self._uploading:
            raise RefusalError("this ticket's last upload is still under way", later=True)
        self._uploading.add(holder.key)
        try:
            form = await self._form(request, self._largest + limits.MIB, MOST_FILES)
            dropped = [each for each in form.getlist("files") if isinstance(each, UploadFile)]
            # A check can take minutes, so it does not wait for the threads that pages share.
            await anyio.to_thread.run_sync(
                partial(self._submit, holder, dropped, began),
                abandon_on_cancel=True,
                limiter=anyio.CapacityLimiter(1),
            )
        finally:
            self._uploading.remove(holder.key)

    def _submit(self, holder: Holder, dropped: list[UploadFile], began: datetime) -> Verdict:
        """The files go on as they came. The check finds the agent, in a process of its own."""
        named = [(each.filename, each.file.read()) for each in dropped if each.filename]
        if not (files := dict(named)):
            raise InputError("choose a file first")
        if len(files) < len(named):
            raise InputError("two of the files have the same name. Put their folder in a zip.")
        name = one_line(named[0][0], 80).replace(":", " ") if len(files) == 1 else "the upload"
        with size_limit(self._largest):
            _, packed = pack(name, checked(name, files))
        return self._service.submit(holder, name, {}, packed, began)


def _to_account() -> Response:
    return RedirectResponse("account.html", 303, PRIVATE_HEADERS)
