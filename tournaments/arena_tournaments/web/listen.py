"""Serving a site over HTTP or HTTPS, in a thread beside whatever else the process does."""

import logging
import socket
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from arena.errors import InputError
from arena_protocols.tickets import Address
from arena_tournaments.server.service import Service
from arena_tournaments.web.accounts import Accounts
from arena_tournaments.web.options import ServeOptions
from arena_tournaments.web.sessions import Sessions, is_loopback
from arena_tournaments.web.site import MOST_STREAMS, Site

log = logging.getLogger("arena.site")


def _bind(address: Address) -> socket.socket:
    """A listening socket. Port 0 picks one."""
    try:
        host = address.host.strip("[]")
        family, *_, place = socket.getaddrinfo(host, address.port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(place, family=family, backlog=512)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"cannot listen on {address}: {reason}. Give another --web.") from None


@contextmanager
def serving(results: Path, options: ServeOptions, service: Service | None = None) -> Iterator[str]:
    """Serve the site of a results file until the block ends, and give the site's address.

    With a contest's `service`, players can sign in.
    """
    site, listener = Site(results, options.site, service is not None), _bind(options.address)
    host, port = listener.getsockname()[:2]
    routes = []
    if service:
        routes = Accounts(site, service, Sessions(is_loopback(host), port)).routes()
        if not (is_loopback(host) or options.certificate):
            log.warning("The site has no TLS, so it is read-only except through a proxy that has.")
    config = uvicorn.Config(
        site.app(routes),
        log_config=None,
        log_level="error",
        access_log=False,
        server_header=False,
        ws="none",
        lifespan="on",
        limit_concurrency=2 * MOST_STREAMS,
        timeout_graceful_shutdown=2,
        ssl_certfile=options.certificate,
        ssl_keyfile=options.key,
    )
    try:
        config.load()
    except OSError as error:
        listener.close()
        raise InputError(
            f"cannot use {options.certificate} as a certificate with its key, in PEM: {error}"
        ) from None
    server = uvicorn.Server(config)
    thread = threading.Thread(target=server.run, args=([listener],), name="site", daemon=True)
    thread.start()
    try:
        yield f"{'https' if config.ssl else 'http'}://{options.address.host}:{port}/"
    finally:
        site.updates.close()
        server.should_exit = True
        thread.join(5)
