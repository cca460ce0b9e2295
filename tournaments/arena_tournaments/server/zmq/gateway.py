"""Takes ZeroMQ's messages to the service, and sends its answers back.

Nothing in the network loop waits or works for long: threads do, and hand their answers to it.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from datetime import datetime
from typing import Any

from arena import limits
from arena.entrants.entrant import Entrant
from arena_protocols import server_messages
from arena_protocols.server_messages import Part, Refused, Reply, Response
from arena_protocols.zmq.listener import Arrival, Listener
from arena_protocols.zmq.sockets import FRAME, ROUTE_BYTES
from arena_tournaments.server.keys import Holder
from arena_tournaments.server.service import BUSY, REVOKED, RefusalError, Service, now
from arena_tournaments.server.zmq.event_loop import Loop
from arena_tournaments.server.zmq.relay import Relay, Session
from arena_tournaments.server.zmq.wire import attempt, parse, reply

TICK_SECONDS = 0.25
MOST_WAITING = 256
QUERY_THREADS = 4
"""One ticket's slow request, such as a transcript, leaves the other threads to everyone else."""

log = logging.getLogger("arena.server")


@dataclass
class _Transfer:
    """A message that is arriving in parts."""

    began: datetime = field(default_factory=now)
    data: bytearray = field(default_factory=bytearray)


class Gateway:
    def __init__(self, service: Service, loop: Loop, listener: Listener, relay: Relay) -> None:
        self._service, self._loop, self._listener, self._relay = service, loop, listener, relay
        self._transfers: dict[str, dict[bytes, _Transfer]] = defaultdict(dict)
        """By key, and then by route."""
        self._waiting: dict[str, list[tuple[bytes, server_messages.Reading]]] = defaultdict(list)
        """Each ticket's requests. Only the first is being answered, so that tickets take turns."""
        self._query_threads = ThreadPoolExecutor(QUERY_THREADS, "queries")
        service.on_entry.append(lambda entrant: loop.soon(self._on_entry, entrant))

    def run(self, stop: threading.Event, on_tick: Callable[[], object]) -> None:
        """Take a message and attend to the streams in turn, so that neither starves the other."""
        self._loop.watch(self._listener.socket, self._receive)
        buffer_limit = self._listener.buffer_limit
        self._loop.watch(buffer_limit.fileno(), buffer_limit.note_connections)
        tick = 0.0
        while not stop.is_set():
            if (moment := time.monotonic()) >= tick:
                tick = moment + TICK_SECONDS
                self._drop_revoked()
                self._relay.ping()
                if buffer_limit.trim():
                    log.warning("A connection is cut off, since its message does not end.")
                on_tick()
            self._loop.turn(tick - moment)
        self._query_threads.shutdown(cancel_futures=True)

    def _receive(self) -> None:
        if arrival := self._listener.receive():
            try:
                self._take(arrival)
            except RefusalError as refusal:
                self._listener.send(arrival.route, Refused(str(refusal), refusal.later))

    def _drop_revoked(self) -> None:
        holders = self._service.holders()
        for name, session in list(self._relay.sessions.items()):
            if session.key not in holders:
                self._relay.disconnect(name, REVOKED)
        for key in self._transfers.keys() - holders.keys():
            del self._transfers[key]

    def _on_entry(self, entrant: Entrant) -> None:
        if entrant.source.kind != "remote":
            self._relay.disconnect(entrant.label, "an upload has replaced this agent")

    def _take(self, arrival: Arrival) -> None:
        route, key, began = arrival.route, arrival.key, None
        if not arrival.single or len(arrival.payload) > FRAME:
            raise RefusalError(f"a message is one frame of at most {FRAME:,} bytes. Send parts.")
        message = parse(arrival.payload)
        if type(message) is Part:
            if (whole := self._gather(arrival, message)) is None:
                return
            message, began = parse(bytes(whole.data)), whole.began
        if type(message) is Response and self._relay.forward(key, route, message):
            return
        holder = self._service.admit(key)
        if len(route) < ROUTE_BYTES:
            raise RefusalError(f"set the socket's routing id to {ROUTE_BYTES} random bytes or more")
        self._serve(route, holder, message, began or now())

    def _gather(self, arrival: Arrival, part: Part) -> _Transfer | None:
        """Give the whole message once its last part is here. A ticket sends one at a time."""
        self._service.require_player(self._service.holder(arrival.key))
        transfers, largest = self._transfers[arrival.key], self._service.largest_message
        for route in [route for route in transfers if route != arrival.route]:
            if not self._listener.ping(route):
                del transfers[route]
        transfers.setdefault(arrival.route, _Transfer()).data += part.data
        if len(transfers) > 2 or sum(len(each.data) for each in transfers.values()) > largest:
            del transfers[arrival.route]
            raise RefusalError(f"a ticket may have {limits.in_mib(largest)} under way, no more")
        return transfers.pop(arrival.route) if part.last else None

    def _serve(
        self, route: bytes, holder: Holder, message: server_messages.FromClient, began: datetime
    ) -> None:
        service = self._service
        match message:
            case Response():
                # An answer may cross the end of its conversation, so the session goes on.
                reason = f"conversation {message.conversation} is not yours, or is over"
                raise RefusalError(reason, later=True)
            case Part():
                raise RefusalError("parts cannot hold parts")
            case server_messages.Present():
                session = self._relay.sessions.get(holder.name)
                if session is None or session.route != route:
                    raise RefusalError("this connection is not playing. Send connect first.")
                self._relay.mark_present(session)
            case server_messages.Submit(reference=reference, parameters=given, packed=packed):
                self._in_thread(
                    route,
                    lambda: service.submit(holder, reference, given, packed, began),
                    lambda verdict: self._listener.send(route, reply(verdict)),
                )
            case server_messages.Connect() as request:
                self._in_thread(
                    route,
                    lambda: service.connect(holder, request),
                    lambda entrant: self._join(Session(holder.key, route, entrant)),
                )
            case _:
                waiting = self._waiting[holder.key]
                if len(waiting) >= MOST_WAITING:
                    raise RefusalError(BUSY, later=True)
                waiting.append((route, message))
                if len(waiting) == 1:
                    self._answer_next(holder)

    def _join(self, session: Session) -> None:
        self._listener.send(session.route, reply(None))
        if session.key in self._service.holders():
            self._relay.join(session)

    def _in_thread(
        self, route: bytes, job: Callable[[], object], then: Callable[[Any], object]
    ) -> None:
        """Run `job` in a thread of its own. The loop then sends its refusal, or calls `then`."""

        def done(outcome: object) -> None:
            if isinstance(outcome, Refused):
                self._listener.send(route, outcome)
            else:
                then(outcome)

        threading.Thread(target=lambda: self._loop.soon(done, attempt(job)), daemon=True).start()

    def _answer_next(self, holder: Holder) -> None:
        waiting = self._waiting[holder.key]
        route, request = waiting[0]

        def work() -> None:
            self._loop.soon(done, attempt(lambda: Reply(self._service.read(holder, request))))

        def done(answer: Reply | Refused) -> None:
            self._listener.send(route, answer)
            del waiting[0]
            if self._service.is_busy(holder.key):
                while waiting:
                    self._listener.send(waiting.pop()[0], Refused(BUSY, later=True))
            elif waiting:
                self._answer_next(holder)

        self._query_threads.submit(work)
