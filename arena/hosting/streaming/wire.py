"""The referee's end of a stream to an agent: its descriptors, and the form of its messages."""

import socket
from abc import ABC, abstractmethod

from arena import limits
from arena_protocols.agent_messages import Answer, Message, Practise, Practised
from arena_protocols.codec import Decoder, encode
from arena_protocols.framing import FrameReader, Pipes, frame

_decode_answer: Decoder[Answer] = Decoder(Answer)
_decode_product = Decoder(Practised)


class Wire(ABC):
    """Turns questions into bytes for `outgoing`, and bytes from `incoming` into answers."""

    incoming: int
    outgoing: int
    """This may be the same descriptor as `incoming`."""

    @abstractmethod
    def pack(self, question: Message) -> bytes:
        """Give the bytes that put this question."""

    @abstractmethod
    def unpack(self, data: bytes) -> list[Answer]:
        """Give the answers that `data` completes, or raise `ProtocolError`."""

    @abstractmethod
    def close(self) -> None:
        """Close the descriptors."""


class FrameWire(Wire):
    """Carries MessagePack frames, on pipes to a Python agent or on a socket to a remote player."""

    def __init__(self, stream: Pipes | socket.socket) -> None:
        self._stream, self._frames = stream, FrameReader(limits.MESSAGE)
        if isinstance(stream, Pipes):
            self.incoming, self.outgoing = stream.incoming, stream.outgoing
        else:
            self.incoming = self.outgoing = stream.fileno()

    def pack(self, question: Message) -> bytes:
        # Only a product, which is plain bytes, may be larger than a message.
        self._frames.limit = limits.PRODUCT + 64 if type(question) is Practise else limits.MESSAGE
        return frame(encode(question))

    def unpack(self, data: bytes) -> list[Answer]:
        answers: list[Answer] = []
        for payload in self._frames.feed(data):
            is_large = len(payload) > limits.MESSAGE
            answers.append(_decode_product(payload) if is_large else _decode_answer(payload))
        return answers

    def close(self) -> None:
        self._stream.close()
