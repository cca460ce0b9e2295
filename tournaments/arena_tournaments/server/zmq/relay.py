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

ROLL_SECONDS = 3.0
MOST_UNSENT = limits.PRODUCT + limits.MIB

log = logging.getLogger("arena.server")


@dataclass(eq=False)
class Session:
    """A player that is connected."""

    key: str
    route: bytes
    entrant: Entrant
    present: threading.Event = field(default_factory=threading.Event)
    """Cleared by a roll call, and set by the answer."""


@dataclass(eq=False)
class Conversation:
    """One seat or practice. `stream` leads to the referee."""

    number: int
    session: Session
    stream: socket.socket
    frames: FrameReader = field(default_factory=FrameReader)
    unsent: bytearray = field(default_factory=bytearray)


class Relay:
    """Tables call `call_roll`, `open_stream` and `report`. All else is for the network loop."""

    def __init__(self, loop: Loop, listener: Listener, scheduler: Scheduler) -> None:
        self._loop, self._listener, self._scheduler = loop, listener, scheduler
        self.sessions: dict[str, Session] = {}
        """By the player's name."""
        self._conversations: dict[int, Conversation] = {}
        self._numbers = count(1)
        self.running = True
        """Once the network loop has ended, a fault is no longer the player's."""

    def call_roll(self, entrants: Sequence[Entrant]) -> bool:
        """Whether all answer. So nobody forfeits a match that started after they had gone."""
        sessions = [session for each in entrants if (session := self._session(each))]
        for session in sessions:
            session.present.clear()
            self._loop.soon(self._tell, session, Call())
        for session in sessions:
            if not session.present.wait(ROLL_SECONDS):
                self._loop.soon(self._mark, session)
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
            self.dismiss(name, "this ticket has connected from somewhere else" if moved else None)
        self.sessions[name] = session
        log.info("%s is online.", name)
        self.answer_roll(session)

    def answer_roll(self, session: Session) -> None:
        session.present.set()
        self._mark(session)

    def dismiss(self, name: str, reason: str | None = None) -> None:
        """End a player's session, if it has one. Its referees find their streams closed."""
        if session := self.sessions.pop(name, None):
            log.info("%s is offline.", name)
            self._scheduler.set_online(session.entrant.number, False)
            session.present.set()
            if reason:
                self._listener.send(session.route, Refused(reason))
            for talk in [each for each in self._conversations.values() if each.session is session]:
                self._end(talk)

    def ping(self) -> None:
        """Find out who has gone."""
        for name, session in list(self.sessions.items()):
            if not self._listener.ping(session.route):
                self.dismiss(name)

    def forward(self, key: str, route: bytes, response: Response) -> bool:
        """Pass a player's message on. False unless it is for an open conversation of theirs."""
        talk = self._conversations.get(response.conversation)
        if talk is None or talk.session.key != key or talk.session.route != route:
            return False
        was_waiting = bool(talk.unsent)
        talk.unsent += frame(bytes(response.message))
        if len(talk.unsent) > MOST_UNSENT:
            self.dismiss(talk.session.entrant.label, "it sends more than the referee takes")
        elif not was_waiting and not self._write(talk):
            self._loop.watch(talk.stream.fileno(), partial(self._drain, talk), writing=True)
        return True

    def _session(self, entrant: Entrant) -> Session | None:
        session = self.sessions.get(entrant.label)
        return session if session and session.entrant.number == entrant.number else None

    def _mark(self, session: Session) -> None:
        if self._session(session.entrant) is session:
            self._scheduler.set_online(session.entrant.number, session.present.is_set())

    def _tell(self, session: Session, message: object) -> None:
        current = self.sessions.get(session.entrant.label) is session
        if current and not self._listener.send(session.route, message):
            self.dismiss(session.entrant.label)

    def _begin(self, entrant: Entrant, stream: socket.socket) -> None:
        if (session := self._session(entrant)) is None:
            stream.close()
            return
        stream.setblocking(False)
        talk = Conversation(next(self._numbers), session, stream)
        self._conversations[talk.number] = talk
        self._loop.watch(stream.fileno(), partial(self._read, talk))

    def _read(self, talk: Conversation) -> None:
        if (data := read_some(talk.stream)) is None:
            return
        if not data:
            self._end(talk)
        for payload in talk.frames.feed(data):
            self._tell(talk.session, Question(talk.number, Raw(payload)))

    def _write(self, talk: Conversation) -> bool:
        """Whether all has gone."""
        try:
            del talk.unsent[: talk.stream.send(talk.unsent)]
        except BlockingIOError:
            pass
        except OSError:  # reading finds that the referee has closed it
            talk.unsent.clear()
        return not talk.unsent

    def _drain(self, talk: Conversation) -> None:
        if self._write(talk) and talk.number in self._conversations:
            self._loop.watch(talk.stream.fileno(), partial(self._read, talk))
        self._read(talk)

    def _end(self, talk: Conversation) -> None:
        if self._conversations.pop(talk.number, None):
            self._loop.forget(talk.stream.fileno())
            talk.stream.close()
            self._tell(talk.session, Over(talk.number))
