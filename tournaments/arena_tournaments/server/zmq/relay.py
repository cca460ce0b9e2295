"""Carries conversations between remote players and their referees, without reading them."""

import logging
import socket
import threading
from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import partial
from itertools import count

from msgspec import Raw

from arena import limits
from arena.entrants.entrant import Entrant
from arena.records.results import MatchRecord
from arena_protocols.framing import FrameReader, frame, read_some
from arena_protocols.server_messages import Call, Over, Question, Refused, Response, Result
from arena_protocols.zmq.listener import Listener
from arena_tournaments.server.ladder.scheduler import Scheduler
from arena_tournaments.server.zmq.event_loop import Loop

CALL_SECONDS = 3.0
MOST_UNSENT = limits.PRODUCT + limits.MIB

log = logging.getLogger("arena.server")


@dataclass(eq=False)
class Session:
    """A player that is connected."""

    key: str
    route: bytes
    entrant: Entrant
    present: threading.Event = field(default_factory=threading.Event)
    """It is cleared when a `Call` is sent, and set by the answer."""


@dataclass(eq=False)
class Conversation:
    """One seat or practice. `stream` leads to the referee."""

    number: int
    session: Session
    stream: socket.socket
    frames: FrameReader = field(default_factory=FrameReader)
    unsent: bytearray = field(default_factory=bytearray)


class Relay:
    """Match threads call `confirm_present`, `open_stream` and `report`, and the loop the rest."""

    def __init__(self, loop: Loop, listener: Listener, scheduler: Scheduler) -> None:
        self._loop, self._listener, self._scheduler = loop, listener, scheduler
        self.sessions: dict[str, Session] = {}
        """By the player's name."""
        self._conversations: dict[int, Conversation] = {}
        self._numbers = count(1)
        self.running = True
        """Once the network loop has ended, a fault is no longer the player's."""

    def confirm_present(self, entrants: Sequence[Entrant]) -> bool:
        """Ask whether all are there, so that nobody who has left forfeits a new match."""
        sessions = [session for each in entrants if (session := self._session(each))]
        for session in sessions:
            session.present.clear()
            self._loop.soon(self._tell, session, Call())
        for session in sessions:
            if not session.present.wait(CALL_SECONDS):
                self._scheduler.set_online(session.entrant.number, False)
                self._loop.soon(self._report_presence, session)  # in case it has just answered
                return False
        return [self._session(each) for each in entrants] == sessions

    def open_stream(self, entrant: Entrant) -> socket.socket:
        """The referee's end of a new conversation, which has ended already if the player left."""
        ours, theirs = socket.socketpair()
        self._loop.soon(self._begin, entrant, ours)
        return theirs

    def report(self, record: MatchRecord) -> None:
        """Tell the players how their match went."""
        for seat in record.seats:
            session = self.sessions.get(seat.label)
            if session and session.entrant.number == seat.entrant:
                fault = f"{seat.fault.kind}, {seat.fault.reason}" if seat.fault else None
                self._loop.soon(self._tell, session, Result(record.id, seat.score, fault))

    def join(self, session: Session) -> None:
        if old := self.sessions.get(name := session.entrant.label):
            moved = old.route != session.route
            self.disconnect(
                name, "this ticket has connected from somewhere else" if moved else None
            )
        self.sessions[name] = session
        log.info("%s is online.", name)
        self.mark_present(session)

    def mark_present(self, session: Session) -> None:
        session.present.set()
        self._report_presence(session)

    def disconnect(self, name: str, reason: str | None = None) -> None:
        """End a player's session, if it has one. Its referees find their streams closed."""
        if session := self.sessions.pop(name, None):
            log.info("%s is offline.", name)
            self._scheduler.set_online(session.entrant.number, False)
            session.present.set()
            if reason:
                self._listener.send(session.route, Refused(reason))
            for conversation in [
                each for each in self._conversations.values() if each.session is session
            ]:
                self._end(conversation)

    def ping(self) -> None:
        """Find out who has gone."""
        for name, session in list(self.sessions.items()):
            if not self._listener.ping(session.route):
                self.disconnect(name)

    def forward(self, key: str, route: bytes, response: Response) -> bool:
        """Pass a player's message on. False unless it is for an open conversation of theirs."""
        conversation = self._conversations.get(response.conversation)
        if (
            conversation is None
            or conversation.session.key != key
            or conversation.session.route != route
        ):
            return False
        was_waiting = bool(conversation.unsent)
        conversation.unsent += frame(bytes(response.message))
        if len(conversation.unsent) > MOST_UNSENT:
            self.disconnect(
                conversation.session.entrant.label, "it sends more than the referee takes"
            )
        elif not was_waiting and not self._write(conversation):
            self._loop.watch(
                conversation.stream.fileno(), partial(self._drain, conversation), writing=True
            )
        return True

    def _session(self, entrant: Entrant) -> Session | None:
        session = self.sessions.get(entrant.label)
        return session if session and session.entrant.number == entrant.number else None

    def _report_presence(self, session: Session) -> None:
        if self._session(session.entrant) is session:
            self._scheduler.set_online(session.entrant.number, session.present.is_set())

    def _tell(self, session: Session, message: object) -> None:
        current = self.sessions.get(session.entrant.label) is session
        if current and not self._listener.send(session.route, message):
            self.disconnect(session.entrant.label)

    def _begin(self, entrant: Entrant, stream: socket.socket) -> None:
        if (session := self._session(entrant)) is None:
            stream.close()
            return
        stream.setblocking(False)
        conversation = Conversation(next(self._numbers), session, stream)
        self._conversations[conversation.number] = conversation
        self._loop.watch(stream.fileno(), partial(self._read, conversation))

    def _read(self, conversation: Conversation) -> None:
        if (data := read_some(conversation.stream)) is None:
            return
        if not data:
            self._end(conversation)
        for payload in conversation.frames.feed(data):
            self._tell(conversation.session, Question(conversation.number, Raw(payload)))

    def _write(self, conversation: Conversation) -> bool:
        """Whether all has gone."""
        try:
            del conversation.unsent[: conversation.stream.send(conversation.unsent)]
        except BlockingIOError:
            pass
        except OSError:  # reading finds that the referee has closed it
            conversation.unsent.clear()
        return not conversation.unsent

    def _drain(self, conversation: Conversation) -> None:
        if self._write(conversation) and conversation.number in self._conversations:
            self._loop.watch(conversation.stream.fileno(), partial(self._read, conversation))
        self._read(conversation)

    def _end(self, conversation: Conversation) -> None:
        if self._conversations.pop(conversation.number, None):
            self._loop.forget(conversation.stream.fileno())
            conversation.stream.close()
            self._tell(conversation.session, Over(conversation.number))
