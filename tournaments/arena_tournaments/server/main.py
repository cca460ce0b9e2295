"""Putting a server together, and running it until it is told to stop."""

import ipaddress
import logging
import signal
import sqlite3
import sys
import threading
from collections.abc import Callable
from contextlib import ExitStack, closing, suppress
from functools import partial
from pathlib import Path

from arena.entrants.source import Blobs
from arena.errors import InputError, StoppedError
from arena.hosting.process.spawn import allow_many_descriptors
from arena.intervals import student
from arena_protocols.tickets import Address
from arena_protocols.zmq.listener import Listener
from arena_protocols.zmq.sockets import UnreachableError
from arena_tournaments.running.pool import Pool, Workers, cores
from arena_tournaments.server.closing import parse_closing, spell_time
from arena_tournaments.server.contest import contest_settings, lock_folder, open_contest
from arena_tournaments.server.keys import Keyring
from arena_tournaments.server.ladder.match_threads import play_local_matches, play_remote_matches
from arena_tournaments.server.ladder.scheduler import Scheduler
from arena_tournaments.server.service import Service, now
from arena_tournaments.server.storage import EVERYONE
from arena_tournaments.server.uploads import obstacle_to_uploads
from arena_tournaments.server.zmq.event_loop import Loop
from arena_tournaments.server.zmq.gateway import Gateway
from arena_tournaments.server.zmq.relay import Relay
from arena_tournaments.settings.options import Request
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.schema import SERVER_RESULTS
from arena_tournaments.web.options import ServeOptions

LOOPBACK = Address("127.0.0.1", 5757)
TABLES = 8

log = logging.getLogger("arena.server")


def serve(
    request: Request,
    folder: Path,
    *,
    bind: Address | None = None,
    address: Address | None = None,
    tables: int = TABLES,
    field: bool = True,
    web: ServeOptions | None = None,
    closes: str | None = None,
) -> None:
    """Run a contest until Ctrl-C or SIGTERM. The process must then end, and its workers with it.

    Matches under way are dropped, as they would be by a crash, and drawn again after a restart.
    Without `closes`, the closing time stays as it was.
    """
    closing_time = parse_closing(closes) if closes is not None else None
    blobs: Blobs = {}
    path = folder / SERVER_RESULTS
    settings = contest_settings(request, blobs, field and not path.exists())
    new_pool = _pool_maker(request)
    with ExitStack() as stack:
        stack.enter_context(lock_folder(folder))
        keyring = stack.enter_context(Keyring(folder, create=True))
        listener, addresses = _listen(folder, keyring, bind, address)
        stack.callback(listener.close)
        store = stack.enter_context(open_contest(folder, settings, blobs, keyring.names()))
        keyring.set_addresses(*addresses)
        if closes is not None:
            store.set_closing(EVERYONE, closing_time)

        stop, terms = _prepare_process(), settings.conditions
        loop, scheduler = stack.enter_context(closing(Loop())), Scheduler(path)
        relay = Relay(loop, listener, scheduler)
        service = Service(folder, terms, keyring)
        service.on_entry.append(lambda entrant: scheduler.field_changed())
        gateway = Gateway(service, loop, listener, relay)
        if web:
            from arena_tournaments.web.listen import serving

            log.info("The site is at %s", stack.enter_context(serving(path, web, service)))
        if moment := store.closes():
            log.info(
                "Uploads %s at %s.", "closed" if moment < now() else "close", spell_time(moment)
            )
        log.info("Serving %s on %s, from %s.", terms.arena, addresses[0], folder)
        if obstacle := obstacle_to_uploads(terms):
            log.warning("This server takes no uploads: %s.", obstacle)
        for work in [
            partial(play_local_matches, path, scheduler, new_pool),
            *(partial(play_remote_matches, path, scheduler, relay, n) for n in range(tables)),
        ]:
            threading.Thread(target=work, daemon=True).start()
        gateway.run(stop, _watch_withdrawals(store, scheduler))
        relay.running = False


def _watch_withdrawals(results: Reader, scheduler: Scheduler) -> Callable[[], None]:
    """Give a function that notices when another process has taken an entrant off the ladder."""
    known = results.retirements()

    def look() -> None:
        nonlocal known
        if known != (known := results.retirements()):
            scheduler.field_changed()

    return look


def _pool_maker(request: Request) -> Callable[[], Pool]:
    if cluster := request.options.cluster:
        from arena_tournaments.running.dask_pool import Cluster

        Cluster(cluster).close()
        return partial(Cluster, cluster)
    return partial(Workers, request.options.workers or cores())


def _listen(
    folder: Path, keyring: Keyring, bind: Address | None, address: Address | None
) -> tuple[Listener, tuple[Address, Address]]:
    """What is not given stays as it was, so that tickets outlive a restart."""
    was_bound, was_given = keyring.addresses() or (None, None)
    bind = bind or was_bound or LOOPBACK
    if was_bound and bind in (was_bound, was_bound._replace(port=0)):
        bind, address = was_bound, address or was_given
    with suppress(ValueError):
        if address is None and ipaddress.ip_address(bind.host.strip("[]")).is_unspecified:
            raise InputError(
                f"{bind.host} is no address for a ticket. Say where players reach this machine, "
                "with --address HOST:PORT."
            )

    def admits(key: str) -> bool:
        try:
            with Keyring(folder) as current:
                return current.admits(key)
        except (InputError, StoppedError, sqlite3.Error) as error:
            log.error("A client is turned away, since the keys cannot be read: %s", error)
            return False

    try:
        listener = Listener(bind, keyring.secret(), admits)
    except UnreachableError as error:
        raise InputError(f"cannot listen on {bind}: {error}. Give another --bind.") from None
    bind = bind._replace(port=listener.port)
    address = address or bind
    address = address._replace(port=address.port or bind.port)
    if was_given not in (None, address):
        log.warning("Earlier tickets carry %s, and new ones will carry %s.", was_given, address)
    return listener, (bind, address)


def _prepare_process() -> threading.Event:
    """Give the event that is set by a signal to stop."""
    allow_many_descriptors()  # each connection takes one
    # Remote players pay for any time that the network loop waits for another thread.
    sys.setswitchinterval(0.0005)
    student(1)  # it imports SciPy
    stop = threading.Event()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, lambda *_: stop.set())
    return stop
