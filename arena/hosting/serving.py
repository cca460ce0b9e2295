"""The loop in an agent's own process."""

import random
import sys
import time
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from arena.actions import show
from arena.errors import IllegalActionError
from arena.hosting.driver import Driver, Load
from arena.hosting.player import ParameterError, diagnose
from arena.notebook import check_note
from arena.registry import registry
from arena.seeds import derive
from arena_protocols.channel import Channel
from arena_protocols.codec import Decoder, ProtocolError
from arena_protocols.messages import Act, Failed, Finish, Message, Noted, Observe, Practise, Start

NOTES_PER_MESSAGE = 64
NOTE_SECONDS = 0.25

_decode_opening: Decoder[Message] = Decoder(Load | Practise | Start)


@cache
def match_decoder(arena: str) -> Decoder[Message]:
    """Reads what follows `Start`."""
    observe: Any = Observe
    return Decoder(observe[registry().arenas[arena].observation] | Finish)


class _Outbox:
    """Holds notes until an answer goes, or for a moment, so that few messages carry them."""

    def __init__(self, channel: Channel) -> None:
        self._channel = channel
        self._notes: list[tuple[str, Any]] = []
        self._due = 0.0

    def note(self, name: str, value: ArrayLike) -> None:
        self._notes.append((name, check_note(name, value)))
        if len(self._notes) >= NOTES_PER_MESSAGE or time.monotonic() >= self._due:
            self._flush()

    def send(self, answer: Message) -> None:
        if self._notes:
            self._flush()
        self._channel.send(answer)

    def _flush(self) -> None:
        self._channel.send(Noted(self._notes))
        self._notes.clear()
        self._due = time.monotonic() + NOTE_SECONDS


def serve(channel: Channel) -> None:
    """Answer the referee until the agent fails or the channel closes."""
    outbox = _Outbox(channel)
    driver = Driver(outbox.note)
    decode, folder, output = _decode_opening, None, sys.stdout
    while True:
        try:
            message = decode(channel.receive())
        except EOFError:
            return
        try:
            if type(message) is Observe:
                action = driver.agent.act(message.observation)
                try:
                    outbox.send(Act(action))
                except ProtocolError as error:
                    raise IllegalActionError(f"action {show(action)}: {error}") from None
                continue
            if isinstance(message, Load):
                folder = message.folder
                random.seed(derive(message.seed, "random"))
                np.random.seed(derive(message.seed, "numpy") % 2**32)
            elif isinstance(message, Start):
                decode = match_decoder(message.arena)
            answer = driver.reply(message)
            if not output.closed:
                output.flush()
            outbox.send(answer)
        except BaseException as error:
            fault, text = diagnose(error, folder)
            if not output.closed:
                output.write(text)
                output.flush()
            kind: Any = "parameters" if isinstance(fault, ParameterError) else fault.kind
            outbox.send(Failed(kind, str(fault)[:1000].encode(errors="replace").decode()))
            return
