"""The stream to a program: JSON lines on its standard input and output."""

import os
from collections.abc import Callable
from typing import Any

from msgspec import structs

from arena import limits
from arena.catalogue.registry import registry
from arena.definition import Arena
from arena.hosting.agent_side.driver import Load, setup_decoder
from arena.hosting.process.requests import Command
from arena.hosting.streaming.wire import Wire
from arena_protocols.agent_messages import Answer, Message, Observe, Start, TimedObserve
from arena_protocols.codec import ProtocolError, decode, encode
from arena_protocols.framing import frame
from arena_protocols.json_lines import SEEDS, decode_line, encode_line


class LineWire(Wire):
    """It passes the lines that are not answers to `log`.

    The process waits for its `command`, which goes just ahead of `start`. So a program's time
    begins with that question, and its seed never passes through the fork server.
    """

    def __init__(
        self,
        incoming: int,
        outgoing: int,
        command: Command,
        load: Load,
        log: Callable[[bytes], Any],
    ) -> None:
        self.incoming, self.outgoing = incoming, outgoing
        self._command, self._load, self._log = command, load, log
        self._rest = bytearray()
        self._listening = True
        self._mask: Callable[[Any], Any] | None = None

    def pack(self, question: Message) -> bytes:
        if isinstance(question, Observe):
            left = question.time_left if type(question) is TimedObserve else None
            if left is None:
                left = self._load.limits.move
            if self._mask:
                return encode_line(question, time_left=left, mask=self._mask(question.observation))
            return encode_line(question, time_left=left)
        if isinstance(question, Start):
            return frame(encode(self._command)) + self._start_line(question)
        return encode_line(question)

    def _start_line(self, start: Start) -> bytes:
        arena = registry().arenas[start.arena]
        # A Python agent can ask the arena which choices are legal. A program must be told.
        if type(arena).action_mask is not Arena.action_mask:
            setup = setup_decoder(start.arena)(start.setup)
            self._mask = lambda observation: arena.action_mask(setup, observation)
        choices = None
        if start.choices:
            choices = dict(zip(("count", "shape", "first"), start.choices, strict=True))
        return encode_line(
            start,
            seed=start.seed % SEEDS,
            setup=decode(start.setup),
            choices=choices,
            limits=structs.asdict(self._load.limits),
            parameters=self._load.parameters,
        )

    def unpack(self, data: bytes) -> list[Answer]:
        *lines, rest = data.split(b"\n")
        if lines and self._rest:
            lines[0] = bytes(self._rest) + lines[0]
            self._rest.clear()
        self._rest += rest
        answers = []
        for line in lines:
            if len(line) > limits.MESSAGE:
                raise _too_long()
            if (answer := decode_line(line)) is None:
                self._log(line + b"\n")
            else:
                answers.append(answer)
        if len(self._rest) > limits.MESSAGE:
            raise _too_long()
        return answers

    def end_input(self) -> None:
        """Close the program's standard input, which ends a loop that reads until then."""
        if self._listening:
            self._listening = False
            os.close(self.outgoing)

    def close(self) -> None:
        self._log(bytes(self._rest))
        self.end_input()
        os.close(self.incoming)


def _too_long() -> ProtocolError:
    return ProtocolError(f"a line is over {limits.in_mib(limits.MESSAGE)}, the limit")
