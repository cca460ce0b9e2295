"""Serving a site over HTTP or HTTPS, in a thread beside whatever else the process does."""

import ipaddress
import socket
import ssl
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import uvicorn

from arena.errors import InputError
from arena_protocols.tickets import Address
from arena_tournaments.web.options import ServeOptions
from arena_tournaments.web.site import MOST_STREAMS, Site


def _bind(address: Address) -> socket.socket:
    """A listening socket. Port 0 picks one."""
    try:
        host = address.host.strip("[]")
        family, *_, place = socket.getaddrinfo(host, address.port, type=socket.SOCK_STREAM)[0]
        return socket.create_server(place, family=family, backlog=512)
    except OSError as error:
        reason = error.strerror or error
        raise InputError(f"cannot listen on {address}: {reason}. Give another --web.") from None


def is_loopback(host: str) -> bool:
    """Whether a name or an address can only mean this machine."""
    try:
        return ipaddress.ip_address(host.strip("[]")).is_loopback
    except ValueError:
        return host == "localhost"


@contextmanager
def serving(results: Path, options: ServeOptions) -> Iterator[str]:
    """Serve the site of a results file until the block ends. Gives the site's address."""
    site, listener = Site(results, options.site), _bind(options.address)
    config = uvicorn.Config(
        site.app([]),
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
    except (ssl.SSLError, OSError) as error:
        raise InputError(
            f"cannot use {options.certificate} as a certificate with its key, in PEM: {error}"
        ) from None
    server, port = uvicorn.Server(config), listener.getsockname()[1]
    thread = threading.Thread(target=server.run, args=([listener],), name="site", daemon=True)
    thread.start()
    try:
        yield f"{'https' if config.ssl else 'http'}://{options.address.host}:{port}/"
    finally:
        site.updates.close()
        server.should_exit = True
        thread.join(5)
