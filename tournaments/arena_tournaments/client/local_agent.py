"""A remote player's agent in one conversation: in a child process, or inline."""

import os
import socket
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from arena.hosting.agent_side.driver import Load
from arena.hosting.agent_side.loading import unload
from arena.hosting.agent_side.responder import Responder
from arena.hosting.process.fork_client import Child
from arena_protocols.agent_messages import Failed, Ready
from arena_protocols.codec import ProtocolError, encode
from arena_protocols.framing import CHUNK, Channel
from arena_protocols.zmq.connection import Readers
from arena_protocols.zmq.sockets import UnreachableError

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


class ProcessAgent(LocalAgent):
    """It adds the child's descriptors to `readers`, and `show`s what the child prints."""

    def __init__(
        self,
        load: Load,
        stream: socket.socket,
        child: Child,
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
        show: Callable[[str], None],
    ) -> None:
        super().__init__(opening, reply)
        self._channel, self._child, self._output = Channel(stream), child, child.output
        self._readers, self._show = readers, show
        self._own = {stream.fileno(): self._read, self._output: self._read_output}
        readers.update(self._own)
        self.ask(encode(load))

    def ask(self, question: bytes) -> None:
        try:
            self._channel.write(question)
        except OSError:  # reading finds that it has ended
            self.listening = False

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
            self._channel.socket.close()
            os.close(self._output)

    def _read(self) -> None:
        try:
            payloads = self._channel.read()
        except EOFError:
            payloads = [_EXITED]  # after a last answer or a failure, the referee ignores it
            self.close()
        for payload in payloads:
            self._hear(payload)
        # Only now, since a child that prints as it loads would not read a large question.
        if self._opening and self.loaded:
            self.ask(self._opening)
            self._opening = b""

    def _read_output(self) -> None:
        with suppress(BlockingIOError):
            if data := os.read(self._output, CHUNK):
                self._show(data.decode(errors="replace"))
            else:
                self._readers.pop(self._output, None)
