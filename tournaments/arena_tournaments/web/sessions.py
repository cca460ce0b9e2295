"""Who is signed in, whether a connection is fit for a ticket, and whether a form is our own."""

import hmac
import ipaddress
import secrets
import time
from typing import NamedTuple

from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response

SESSION_SECONDS = 12 * 3_600
SESSIONS_PER_TICKET = 8


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


class _Session(NamedTuple):
    key: str
    """The ticket's public key. Its secret is not kept."""
    ends: float


class Sessions:
    """A browser is known by a random cookie. Sessions last until the server stops, or for hours."""

    def __init__(self, on_loopback: bool, port: int) -> None:
        # Browsers share cookies among the ports of a host, where several contests may run.
        self._on_loopback, self._cookie = on_loopback, f"arena-{port}"
        self._secret = secrets.token_bytes(32)
        self._sessions: dict[str, _Session] = {}

    def is_private(self, request: Request) -> bool:
        """Whether nobody can overhear the request: it has TLS, or it never left this machine.

        For a proxy on this machine, uvicorn takes the scheme and the client from its headers.
        """
        if request.scope["scheme"] == "https":
            return True
        client, named = request.client and request.client.host, request.url.hostname
        return self._on_loopback and is_loopback(client or "") and is_loopback(named or "")

    def visitor(self, request: Request) -> str:
        """The browser's cookie, or a new one."""
        return request.cookies.get(self._cookie) or secrets.token_urlsafe(32)

    def remember(self, visitor: str, request: Request, response: Response) -> None:
        secure = request.scope["scheme"] == "https"
        response.set_cookie(self._cookie, visitor, secure=secure, httponly=True, samesite="lax")

    def form_token(self, visitor: str) -> str:
        """What this visitor's forms must carry. No other site can read it or work it out."""
        return hmac.new(self._secret, visitor.encode(), "sha256").hexdigest()

    def check_sender(self, request: Request) -> None:
        """Refuse a form that came in clear, or from another site's page."""
        if not self.is_private(request):
            raise HTTPException(403, "this connection is not encrypted, so the site is read-only")
        headers = request.headers
        if "sec-fetch-site" in headers:
            own = headers["sec-fetch-site"] == "same-origin"
        else:
            own = "origin" not in headers or headers["origin"].endswith(f"//{request.url.netloc}")
        if not own:
            raise HTTPException(403, "this form was not sent from this site")

    def check_token(self, request: Request, token: object) -> None:
        expected = self.form_token(self.visitor(request))
        if not (isinstance(token, str) and hmac.compare_digest(token.encode(), expected.encode())):
            raise HTTPException(403, "this form is out of date. Go back, reload, and send it again")

    def open(self, key: str) -> str:
        """Give a new cookie, so that one from before signing in is worth nothing."""
        now, visitor = time.time(), secrets.token_urlsafe(32)
        own = [cookie for cookie, session in self._sessions.items() if session.key == key]
        for cookie in own[: 1 - SESSIONS_PER_TICKET]:
            del self._sessions[cookie]
        self._sessions[visitor] = _Session(key, now + SESSION_SECONDS)
        return visitor

    def key(self, request: Request) -> str | None:
        """The public key of the ticket with which this browser has signed in."""
        session = self._sessions.get(self.visitor(request))
        if session and session.ends > time.time() and self.is_private(request):
            return session.key
        return None

    def close(self, request: Request) -> None:
        self._sessions.pop(self.visitor(request), None)
