"""Answering a referee that is elsewhere: in an agent's own process, or on a remote machine."""

import sys
import time
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from typing import Any

from numpy.typing import ArrayLike

from arena.catalogue.registry import registry
from arena.entrants.submission import MAIN
from arena.errors import IllegalActionError
from arena.hosting.agent_side.clock import Clock
from arena.hosting.agent_side.driver import Driver, Load
from arena.hosting.agent_side.seeding import seed_generators
from arena.hosting.faults import diagnose
from arena.records.notes import check_note
from arena.text import show
from arena_protocols.agent_messages import (
    Act,
    Failed,
    Finish,
    Message,
    Noted,
    Practise,
    Start,
    TimedObserve,
)
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.framing import Stream

NOTES_PER_MESSAGE = 64
NOTE_SECONDS = 0.25

_decode_opening: Decoder[Message] = Decoder(Load | Practise | Start)


def match_decoder(arena: str) -> Decoder[Message]:
    """Reads what follows `Start`."""
    return _match_decoder(registry().arenas[arena].observation)


@cache
def _match_decoder(observation: Any) -> Decoder[Message]:
    observe: Any = TimedObserve
    return Decoder(observe[observation] | Finish)


class _Outbox:
    """Holds notes until an answer goes, or for a moment, so that few messages carry them."""

    def __init__(self, send: Callable[[bytes], object]) -> None:
        self._send = send
        self._notes: list[tuple[str, Any]] = []
        self._due = 0.0

    def note(self, name: str, value: ArrayLike) -> None:
        self._notes.append((name, check_note(name, value)))
        if len(self._notes) >= NOTES_PER_MESSAGE or time.monotonic() >= self._due:
            self._flush()

    def send(self, answer: Message) -> None:
        if self._notes:
            self._flush()
        self._send(encode(answer))

    def _flush(self) -> None:
        self._send(encode(Noted(self._notes)))
        self._notes.clear()
        self._due = time.monotonic() + NOTE_SECONDS


class Responder:
    """Answers the referee for one agent. Exceptions in `passing` are not the agent's fault."""

    def __init__(
        self, send: Callable[[bytes], object], passing: tuple[type[BaseException], ...] = ()
    ) -> None:
        self._outbox, self._passing = _Outbox(send), passing
        self._clock = Clock()
        self._driver = Driver(self._outbox.note, self._clock, self._clock.left)
        self._decode, self._output = _decode_opening, sys.stdout
        self._folder: str | None = None

    def answer(self, payload: bytes) -> bool:
        """False if the agent has failed."""
        message = self._decode(payload)
        try:
            if type(message) is not TimedObserve:
                self._outbox.send(self._reply(message))
                return True
            left = message.time_left
            self._clock.begin(self._driver.limits.move if left is None else left)
            action = self._driver.agent.act(message.observation)
            try:
                self._outbox.send(Act(action))
            except ProtocolError as error:
                raise IllegalActionError(f"action {show(action)}: {error}") from None
            return True
        except self._passing:
            raise
        except BaseException as error:
            fault, text = diagnose(error, self._folder)
            self._print(text)
            kind: Any = "parameters" if fault.refuses_parameters else fault.kind
            self._outbox.send(Failed(kind, str(fault)[:1000].encode(errors="replace").decode()))
            return False

    def _reply(self, message: Message) -> Message:
        if isinstance(message, Load):
            self._folder = message.folder
            seed_generators(message.seed)
        elif isinstance(message, Start):
            self._decode = match_decoder(message.arena)
        answer = self._driver.reply(message)
        self._print("")
        return answer

    def _print(self, text: str) -> None:
        if not self._output.closed:
            self._output.write(text)
            self._output.flush()


def serve(stream: Stream) -> None:
    """Answer the referee until the agent fails or the stream closes."""
    sys.argv[:] = [MAIN]  # A script may read its options as it is imported.
    responder = Responder(stream.write)
    with suppress(EOFError):
        while True:
            for payload in stream.read():
                if not responder.answer(payload):
                    return
