"""A remote player's agent in one conversation: in a child process, or inline."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from arena.hosting.agent_side.driver import Load
from arena.hosting.agent_side.loading import unload
from arena.hosting.agent_side.responder import Responder, match_decoder
from arena.hosting.process.fork_client import Child
from arena.hosting.programs.line_wire import LineWire
from arena_protocols.agent_messages import (
    Failed,
    Finish,
    Message,
    Practise,
    Practised,
    Ready,
    Start,
)
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.framing import CHUNK, Pipes
from arena_protocols.zmq.connection import Readers
from arena_protocols.zmq.sockets import UnreachableError

decode_opening: Decoder[Start | Practise] = Decoder(Start | Practise)
_READY = encode(Ready())
_EXITED = encode(Failed("exit", "its process ended"))


class LocalAgent(ABC):
    """It loads the agent, puts the `opening` question, and hands all that it says to `reply`."""

    def __init__(self, opening: bytes, reply: Callable[[bytes], object]) -> None:
        self._opening, self._reply = opening, reply
        self.loaded = False
        self.listening = True
        """Whether further questions reach the agent."""

    @abstractmethod
    def ask(self, question: bytes) -> None: ...

    @abstractmethod
    def close(self) -> None:
        """End the agent. It is harmless to call this again."""

    def _hear(self, payload: bytes) -> None:
        if self.loaded or payload != _READY:
            self._reply(payload)
        else:  # the answer to our own Load
            self.loaded = True


class InlineAgent(LocalAgent):
    """The agent thinks in the caller's thread, while ZeroMQ's own keeps the connection up."""

    def __init__(self, load: Load, opening: bytes, reply: Callable[[bytes], object]) -> None:
        super().__init__(opening, reply)
        self._folder = load.folder
        self._responder = Responder(self._hear, passing=(KeyboardInterrupt, UnreachableError))
        self.ask(encode(load))
        if self.loaded and opening:
            self.ask(opening)

    def ask(self, question: bytes) -> None:
        try:
            if not self._responder.answer(question):
                self.close()
        except ProtocolError as error:
            self._reply(encode(Failed("exit", f"it does not understand the referee: {error}")))
            self.close()
        except BaseException:
            self.close()
            raise

    def close(self) -> None:
        self.listening = False
        unload(self._folder)


class ChildAgent(LocalAgent):
    """It adds its child's descriptors to `readers`, and `show`s what the child prints."""

    _child: Child

    def __init__(
        self,
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
        show: Callable[[str], None],
    ) -> None:
        super().__init__(opening, reply)
        self._readers, self._show = readers, show
        self._own: Readers = {}

    @abstractmethod
    def _read(self) -> None:
        """Pass on the answers that have arrived."""

    @abstractmethod
    def _close_stream(self) -> None: ...

    def close(self) -> None:
        self.listening = False
        if not self._own:
            return
        self._read_output()
        while self._own:
            self._readers.pop(self._own.popitem()[0], None)
        try:
            self._child.end()
        finally:
            self._close_stream()
            os.close(self._child.output)

    def _watch(self, child: Child, answers: int) -> None:
        self._child = child
        self._own = {answers: self._read, child.output: self._read_output}
        self._readers.update(self._own)

    def _print(self, data: bytes) -> None:
        self._show(data.decode(errors="replace"))

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            if data := os.read(self._child.output, CHUNK):
                self._print(data)
            else:
                self._readers.pop(self._child.output, None)


class ProcessAgent(ChildAgent):
    """A Python agent, which reads the referee's messages as they are."""

    def __init__(
        self,
        load: Load,
        pipes: Pipes,
        child: Child,
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
        show: Callable[[str], None],
    ) -> None:
        super().__init__(opening, reply, readers, show)
        self._pipes = pipes
        self._watch(child, pipes.incoming)
        self.ask(encode(load))

    def ask(self, question: bytes) -> None:
        try:
            self._pipes.write(question)
        except OSError:  # reading finds that it has ended
            self.listening = False

    def _close_stream(self) -> None:
        self._pipes.close()

    def _read(self) -> None:
        try:
            payloads = self._pipes.read()
        except EOFError:
            payloads = [_EXITED]  # after a last answer or a failure, the referee ignores it
            self.close()
        for payload in payloads:
            self._hear(payload)
        # Only now, since a child that prints as it loads would not read a large question.
        if self._opening and self.loaded:
            self.ask(self._opening)
            self._opening = b""


class ProgramAgent(ChildAgent):
    """A program, for which each message is translated. `execute` starts it, given a log."""

    def __init__(
        self,
        execute: Callable[[Callable[[bytes], None]], tuple[LineWire, Child]],
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
        show: Callable[[str], None],
    ) -> None:
        super().__init__(opening, reply, readers, show)
        self.loaded = True
        start = decode_opening(opening)
        if not isinstance(start, Start):
            reply(encode(Practised(None)))
            return
        self._decode = match_decoder(start.arena)
        self._wire, child = execute(self._print)
        self._watch(child, self._wire.incoming)
        self._put(start)

    def ask(self, question: bytes) -> None:
        try:
            message = self._decode(question)
        except ProtocolError as error:
            self._give_up(Failed("exit", f"it does not understand the referee: {error}"))
            return
        self._put(message)
        if isinstance(message, Finish):  # A program owes no answer to this.
            self.listening = False
            self._wire.end_input()
            self._reply(_READY)

    def _put(self, question: Message) -> None:
        data = memoryview(self._wire.pack(question))
        with suppress(BrokenPipeError):  # Reading finds that it has ended.
            while data:
                data = data[os.write(self._wire.outgoing, data) :]

    def _read(self) -> None:
        if not (data := os.read(self._wire.incoming, CHUNK)):
            self._give_up(Failed("exit", "its process ended"))
            return
        try:
            for answer in self._wire.unpack(data):
                if self.listening:
                    self._reply(encode(answer))
        except ProtocolError as error:
            self._give_up(Failed("illegal", f"it sent no valid message: {error}"))

    def _give_up(self, failed: Failed) -> None:
        if self.listening:
            self._reply(encode(failed))
        self.close()

    def _close_stream(self) -> None:
        self._wire.close()
