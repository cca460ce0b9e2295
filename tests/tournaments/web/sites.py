"""Real sites on loopback, and a plain client for them."""

import http.client
import re
from typing import NamedTuple
from urllib.parse import urlsplit

from arena_protocols.tickets import Address
from arena_tournaments.web.listen import serving
from arena_tournaments.web.options import ServeOptions, SiteOptions


class Answer(NamedTuple):
    status: int
    text: str
    headers: http.client.HTTPMessage


def site_of(results, **options):
    """A `with` block that gives the address of a results file's site."""
    return serving(results, ServeOptions(Address("127.0.0.1", 0), SiteOptions(**options)))


def address_in(output):
    return re.search(r"https?://127\.0\.0\.1:\d+/", output)[0]


def ask(address, body=None, headers=(), context=None):
    """One request, which is a POST if it has a body. Redirections are not followed."""
    parts = urlsplit(address)
    if parts.scheme == "https":
        connection = http.client.HTTPSConnection(parts.netloc, timeout=120, context=context)
    else:
        connection = http.client.HTTPConnection(parts.netloc, timeout=120)
    try:
        path = f"{parts.path}?{parts.query}"
        connection.request("GET" if body is None else "POST", path, body, dict(headers))
        response = connection.getresponse()
        return Answer(response.status, response.read().decode(errors="replace"), response.headers)
    finally:
        connection.close()
