"""Every message comes in here. It is checked against its sender's ticket, then handed on.

Nothing in the network loop waits or works for long: threads do, and send their answers back.
"""

import logging
import threading
import time
from collections import defaultdict
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from msgspec import structs

from arena import limits
from arena.checks.agent import Verdict
from arena.entrants.entrant import Entrant
from arena.inputs.rules import public_rules
from arena.plans.conditions import Conditions
from arena_protocols import server_messages
from arena_protocols.server_messages import Part, Refused, Reply, Response
from arena_protocols.zmq.listener import Arrival, Listener
from arena_protocols.zmq.sockets import FRAME, ROUTE_BYTES
from arena_tournaments.server.keys import Holder, Keyring
from arena_tournaments.server.ladder.scheduler import Scheduler
from arena_tournaments.server.queries import ResultQueries
from arena_tournaments.server.rate_limit import TokenBucket
from arena_tournaments.server.uploads import Uploads
from arena_tournaments.server.zmq.event_loop import Loop
from arena_tournaments.server.zmq.relay import Relay, Session
from arena_tournaments.server.zmq.wire import RefusalError, attempt, parse, reply
from arena_tournaments.store.reader import Reader

TICK_SECONDS = 0.25
ENTRIES, ENTRY_SECONDS = 5, 10
"""A player may enter this many agents at once, and then one every so many seconds."""
REQUESTS = 500
"""For each ticket and second. A request costs 1, 2 more per millisecond and 1 more per 64 KiB."""
MOST_WAITING = 256

_BUSY = "this ticket is sending too many requests"
_SPECTATOR = "a spectator's ticket cannot enter an agent"

log = logging.getLogger("arena.server")


@dataclass
class Account:
    """What one ticket is using."""

    requests: TokenBucket = field(default_factory=lambda: TokenBucket(2 * REQUESTS, REQUESTS))
    entries: TokenBucket = field(default_factory=lambda: TokenBucket(ENTRIES, 1 / ENTRY_SECONDS))
    entering: bool = False
    waiting: list[tuple[bytes, server_messages.Reading]] = field(default_factory=list)
    """Its questions. Only the first is being answered, so that tickets take turns."""
    parts: dict[bytes, bytearray] = field(default_factory=dict)


@dataclass
class Gateway:
    terms: Conditions
    loop: Loop
    listener: Listener
    keyring: Keyring
    relay: Relay
    scheduler: Scheduler
    uploads: Uploads
    queries: ResultQueries
    results: Reader

    def __post_init__(self) -> None:
        self._holders: dict[str, Holder] = {}
        self._accounts: dict[str, Account] = defaultdict(Account)
        self._query_thread = ThreadPoolExecutor(1, "queries")

    def run(self, stop: threading.Event) -> None:
        """Take a message and attend to the streams in turn, so that neither starves the other."""
        self.loop.watch(self.listener.socket, self._receive)
        buffer_limit = self.listener.buffer_limit
        self.loop.watch(buffer_limit.fileno(), buffer_limit.note_connections)
        tick, retired = 0.0, self.results.retirements()
        while not stop.is_set():
            if (now := time.monotonic()) >= tick:
                tick = now + TICK_SECONDS
                self._read_keys()
                self.relay.ping()
                if buffer_limit.trim():
                    log.warning("A connection is cut off, since its message does not end.")
                if retired != (retired := self.results.retirements()):  # by `arena revoke`
                    self.scheduler.field_changed()
            self.loop.turn(tick - now)
        self._query_thread.shutdown(cancel_futures=True)

    def _receive(self) -> None:
        if arrival := self.listener.receive():
            try:
                self._take(arrival)
            except RefusalError as refusal:
                self.listener.send(arrival.route, refusal.message)

    def _read_keys(self) -> None:
        if self.keyring.changed():
            self._holders = self.keyring.holders()
            for name, session in list(self.relay.sessions.items()):
                if session.key not in self._holders:
                    self.relay.dismiss(name, "this ticket has been revoked")
            for key in self._accounts.keys() - self._holders.keys():
                self._accounts[key].parts.clear()

    def _take(self, arrival: Arrival) -> None:
        route, key, payload = arrival.route, arrival.key, arrival.payload
        if not arrival.single or len(payload) > FRAME:
            raise RefusalError(f"a message is one frame of at most {FRAME:,} bytes. Send parts.")
        message = parse(payload)
        if type(message) is Part:
            if (whole := self._gather(arrival, message)) is None:
                return
            message = parse(payload := whole)
        if type(message) is Response and self.relay.forward(key, route, message):
            return

        account = self._accounts[key]
        if account.requests.wait():
            raise RefusalError(_BUSY, later=True)
        account.requests.spend(1)
        holder = self._holder(key)
        if len(route) < ROUTE_BYTES:
            raise RefusalError(f"set the socket's routing id to {ROUTE_BYTES} random bytes or more")
        self._serve(arrival, holder, account, message)

    def _holder(self, key: str) -> Holder:
        self._read_keys()
        if key not in self._holders:
            raise RefusalError("this ticket has been revoked")
        return self._holders[key]

    def _gather(self, arrival: Arrival, part: Part) -> bytes | None:
        """The whole message, once its last part is here. A ticket has one under way at a time."""
        if self._holder(arrival.key).spectator:
            raise RefusalError(_SPECTATOR)
        account = self._accounts[arrival.key]
        parts = account.parts
        for route in [route for route in parts if route != arrival.route]:
            if not self.listener.ping(route):
                del parts[route]
        data = parts.setdefault(arrival.route, bytearray())
        data += part.data
        largest = max(limits.PRODUCT, self.terms.resources.submission) + limits.MIB
        if len(parts) > 2 or sum(map(len, parts.values())) > largest:
            del parts[arrival.route]
            raise RefusalError(f"a ticket may have {limits.in_mib(largest)} under way, no more")
        return bytes(parts.pop(arrival.route)) if part.last else None

    def _serve(
        self,
        arrival: Arrival,
        holder: Holder,
        account: Account,
        message: server_messages.FromClient,
    ) -> None:
        match message:
            case Response():
                # An answer may cross the end of its conversation, so the session goes on.
                reason = f"conversation {message.conversation} is not yours, or is over"
                raise RefusalError(reason, later=True)
            case Part():
                raise RefusalError("parts cannot hold parts")
            case server_messages.Present():
                session = self.relay.sessions.get(holder.name)
                if session is None or session.route != arrival.route:
                    raise RefusalError("this connection is not playing. Send connect first.")
                self.relay.answer_roll(session)
            case server_messages.About():
                self.listener.send(arrival.route, reply(self._about(holder)))
            case server_messages.Submit() | server_messages.Connect():
                self._enter(arrival, holder, account, message)
            case _:
                if len(account.waiting) >= MOST_WAITING:
                    raise RefusalError(_BUSY, later=True)
                account.waiting.append((arrival.route, message))
                if len(account.waiting) == 1:
                    self._consult(holder, account)

    def _about(self, holder: Holder) -> server_messages.Contest:
        terms = self.terms
        rules = public_rules(terms.playable_arena(), terms.rules)
        return server_messages.Contest(
            *holder, terms.arena, terms.version, rules, structs.asdict(terms.limits)
        )

    def _consult(self, holder: Holder, account: Account) -> None:
        route, request = account.waiting[0]

        def work() -> None:
            began = time.thread_time()
            answer = attempt(lambda: reply(self.queries.answer(holder, request)))
            size = len(answer.value) if isinstance(answer, Reply) else 0
            self.loop.soon(done, answer, 2000 * (time.thread_time() - began) + size / 65_536)

        def done(answer: Reply | Refused, cost: float) -> None:
            self.listener.send(route, answer)
            account.requests.spend(cost)
            del account.waiting[0]
            if account.requests.wait():
                busy = Refused(_BUSY, later=True)
                while account.waiting:
                    self.listener.send(account.waiting.pop()[0], busy)
            elif account.waiting:
                self._consult(holder, account)

        self._query_thread.submit(work)

    def _enter(
        self,
        arrival: Arrival,
        holder: Holder,
        account: Account,
        request: server_messages.Submit | server_messages.Connect,
    ) -> None:
        name, route, key = holder.name, arrival.route, arrival.key
        if holder.spectator:
            raise RefusalError(_SPECTATOR)
        if account.entering:
            raise RefusalError("this ticket's last upload is still being checked", later=True)
        resuming = isinstance(request, server_messages.Connect) and request.again
        if (seconds := account.entries.wait()) and not resuming:
            raise RefusalError(f"too many new agents. Try again in {seconds} s.", later=True)
        account.entering = True

        def submitted(verdict: Verdict, entrant: Entrant | None) -> None:
            self.listener.send(route, reply(verdict))
            if entrant:
                self.relay.dismiss(name, "an upload has replaced this agent")
                self.scheduler.field_changed()

        def connected(entrant: Entrant, new: bool) -> None:
            self.listener.send(route, reply(None))
            account.requests.spend(REQUESTS / 10)
            if new:
                account.entries.spend(1)
                self.scheduler.field_changed()
            if key in self._holders:
                self.relay.join(Session(key, route, entrant))

        def done(outcome: Any) -> None:
            account.entering = False
            if isinstance(outcome, Refused):
                self.listener.send(route, outcome)
            else:
                then(*outcome)

        job: Callable[[], object]
        then: Callable[..., None]
        if isinstance(request, server_messages.Submit):
            account.entries.spend(1)
            job, then = partial(self.uploads.submit, key, name, request), submitted
        else:
            job, then = partial(self.uploads.connect, name, request), connected
        threading.Thread(target=lambda: self.loop.soon(done, attempt(job)), daemon=True).start()
