"""The referee's end of a stream to an agent: its descriptors, and the form of its messages."""

import socket
from abc import ABC, abstractmethod

from arena import limits
from arena_protocols.agent_messages import Answer, Message, Practise, Practised
from arena_protocols.codec import Decoder, encode
from arena_protocols.framing import FrameReader, frame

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
    """Carries MessagePack frames on a socket, to a Python agent or a remote player."""

    def __init__(self, stream: socket.socket) -> None:
        self._stream, self._frames = stream, FrameReader(limits.MESSAGE)
        self.incoming = self.outgoing = stream.fileno()

    def pack(self, question: Message) -> bytes:
        # Only a product, which is plain bytes, may be larger than a message.
        self._frames.limit = limits.PRODUCT + 64 if type(question) is Practise else limits.MESSAGE
        return frame(encode(question))

    def unpack(self, data: bytes) -> list[Answer]:
        return [
            _decode_product(payload) if len(payload) > limits.MESSAGE else _decode_answer(payload)
            for payload in self._frames.feed(data)
        ]

    def close(self) -> None:
        self._stream.close()
