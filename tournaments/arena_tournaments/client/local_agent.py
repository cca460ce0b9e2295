"""A remote player's agent in one conversation: in a child process, or inline."""

import os
from abc import ABC, abstractmethod
from collections.abc import Callable
from contextlib import suppress

from arena.hosting.agent_side.responder import Responder
from arena.hosting.player import Player
from arena.hosting.stream_player import StreamPlayer
from arena_protocols.agent_messages import Failed, Ready
from arena_protocols.codec import ProtocolError, encode
from arena_protocols.framing import CHUNK, Channel
from arena_protocols.zmq.connection import Readers
from arena_protocols.zmq.sockets import UnreachableError

_READY = encode(Ready())
_EXITED = encode(Failed("exit", "its process ended"))


class LocalAgent(ABC):
    """It loads the agent, puts the `opening` question, and hands all that it says to `reply`."""

    def __init__(self, player: Player, opening: bytes, reply: Callable[[bytes], object]) -> None:
        self._player, self._opening, self._reply = player, opening, reply
        self.loaded = False
        self.listening = True
        """Whether further questions reach the agent."""

    @abstractmethod
    def ask(self, question: bytes) -> None: ...

    def close(self) -> None:
        self.listening = False
        self._player.close()

    def _hear(self, payload: bytes) -> None:
        if self.loaded or payload != _READY:
            self._reply(payload)
        else:  # the answer to our own Load
            self.loaded = True


class InlineAgent(LocalAgent):
    """The agent thinks in the caller's thread, while ZeroMQ's own keeps the connection up."""

    def __init__(self, player: Player, opening: bytes, reply: Callable[[bytes], object]) -> None:
        super().__init__(player, opening, reply)
        self._responder = Responder(self._hear, passing=(KeyboardInterrupt, UnreachableError))
        self.ask(encode(player.load))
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


class ProcessAgent(LocalAgent):
    """It adds the child's descriptors to `readers`, and `show`s what the child prints."""

    def __init__(
        self,
        player: StreamPlayer,
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
        show: Callable[[str], None],
    ) -> None:
        super().__init__(player, opening, reply)
        assert player.child
        player.descriptors.clear()  # no switchboard watches them
        player.stream.setblocking(True)
        self._channel, self._output = Channel(player.stream), player.child.output
        self._readers, self._show = readers, show
        self._own = {player.stream.fileno(): self._read, self._output: self._read_output}
        readers.update(self._own)
        self.ask(encode(player.load))

    def ask(self, question: bytes) -> None:
        try:
            self._channel.write(question)
        except OSError:  # reading finds that it has ended
            self.listening = False

    def close(self) -> None:
        if self._own:
            self._read_output()
        while self._own:
            self._readers.pop(self._own.popitem()[0], None)
        super().close()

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
