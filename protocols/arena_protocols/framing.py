"""Messages on a stream: each frame is a big-endian uint32 length, then that many bytes."""

import os
import socket
from abc import ABC, abstractmethod
from collections import deque
from collections.abc import Sequence

from arena_protocols.codec import ProtocolError, encode

CHUNK = 1 << 16
"""How much to read at once."""
MOST_DESCRIPTORS = 4


def frame(payload: bytes) -> bytes:
    """The payload as it goes on a stream."""
    return len(payload).to_bytes(4) + payload


def read_some(stream: socket.socket) -> bytes | None:
    """What a socket that never blocks has now: None if nothing, and no bytes at its end."""
    try:
        return stream.recv(CHUNK)
    except BlockingIOError:
        return None
    except OSError:
        return b""


class FrameReader:
    """Cuts a stream into payloads, and refuses one over `limit` bytes as soon as it starts."""

    def __init__(self, limit: int = 1 << 32) -> None:
        self.limit = limit
        self._rest = bytearray()

    def feed(self, data: bytes) -> list[bytes]:
        """The payloads that `data` completes."""
        rest = self._rest
        if not rest and 0 <= len(data) - 4 == int.from_bytes(data[:4]) <= self.limit:
            return [data[4:]]
        rest += data
        payloads = []
        while len(rest) >= 4:
            size = int.from_bytes(rest[:4])
            if size > self.limit:
                raise ProtocolError(f"a message of {size:,} bytes is over {self.limit:,}")
            if len(rest) < 4 + size:
                break
            payloads.append(bytes(rest[4 : 4 + size]))
            del rest[: 4 + size]
        return payloads


class Stream(ABC):
    """A blocking end of a stream of frames, whose other end is trusted."""

    def __init__(self) -> None:
        self._frames = FrameReader()
        self._ready: deque[bytes] = deque()

    @abstractmethod
    def write(self, payload: bytes) -> None:
        """Send one frame."""

    @abstractmethod
    def read(self) -> list[bytes]:
        """The payloads that one read completes. Raises `EOFError` once the other end is gone."""

    def receive(self) -> bytes:
        """Wait for the next payload."""
        while not self._ready:
            self._ready.extend(self.read())
        return self._ready.popleft()


class Pipes(Stream):
    """A pipe in each direction. A round trip on them costs about half of one on a socket pair."""

    def __init__(self, incoming: int, outgoing: int) -> None:
        super().__init__()
        self.incoming, self.outgoing = incoming, outgoing

    def write(self, payload: bytes) -> None:
        data = frame(payload)
        sent = os.write(self.outgoing, data)
        while sent < len(data):
            sent += os.write(self.outgoing, memoryview(data)[sent:])

    def read(self) -> list[bytes]:
        if data := os.read(self.incoming, CHUNK):
            return self._frames.feed(data)
        raise EOFError

    def close(self) -> None:
        os.close(self.incoming)
        os.close(self.outgoing)


class Channel(Stream):
    """An end of a socket pair, which can also carry descriptors."""

    def __init__(self, connection: socket.socket) -> None:
        super().__init__()
        self.socket = connection

    def send(self, message: object, descriptors: Sequence[int] = ()) -> None:
        """Send a message. The other end must take any descriptors before it is sent another."""
        data = frame(encode(message))
        sent = socket.send_fds(self.socket, [data], descriptors) if descriptors else 0
        if sent < len(data):
            self.socket.sendall(data[sent:])

    def write(self, payload: bytes) -> None:
        self.socket.sendall(frame(payload))

    def read(self) -> list[bytes]:
        try:
            data = self.socket.recv(CHUNK)
        except ConnectionError:
            raise EOFError from None
        if not data:
            raise EOFError
        return self._frames.feed(data)

    def receive_with_descriptors(self) -> tuple[bytes, list[int]]:
        """Wait for the next payload, and the descriptors that were sent with it."""
        data, descriptors, _, _ = socket.recv_fds(self.socket, CHUNK, MOST_DESCRIPTORS)
        if not data:
            raise EOFError
        self._ready.extend(self._frames.feed(data))
        return self.receive(), descriptors
