"""Bounds what a server holds of messages that it has not seen yet.

ZeroMQ gathers all the frames of a message before it shows any, and limits only each frame's size.
So this compares the bytes that Linux has taken in on a connection with those of its messages.
"""

import socket
import struct
import sys
from contextlib import suppress

import zmq
from zmq.utils.monitor import recv_monitor_message

MOST_EACH = 96 << 20
"""More than a connection's full queue and the kernel's buffer, which whole messages can fill."""
MOST_IN_ALL = 1 << 30

_BYTES_RECEIVED = struct.Struct("128xQ")  # in Linux's `struct tcp_info`
_CURVE_BYTES = 33
_SOURCE = int(zmq.SRCFD)


class BufferLimit:
    """Of one listening socket. Call `note_connections` whenever `fileno` is readable."""

    def __init__(self, router: zmq.Socket[bytes]) -> None:
        self._router = router
        self._events = router.get_monitor_socket(zmq.EVENT_ACCEPTED | zmq.EVENT_DISCONNECTED)
        self._seen: dict[int, int] = {}
        """The bytes of the frames that have been read, by the descriptor of their connection."""
        self.note_connections()

    def fileno(self) -> int:
        return self._events.fileno()

    def note_connections(self) -> None:
        while self._events.poll(0):
            event = recv_monitor_message(self._events)
            if event["event"] == zmq.EVENT_ACCEPTED:
                self._seen[int(event["value"])] = 0
            else:
                self._seen.pop(int(event["value"]), None)

    def count(self, frame: zmq.Frame) -> None:
        """A frame has been read. On the wire it was encrypted, and had a short or a long header."""
        size, source = len(frame) + _CURVE_BYTES, frame.get(_SOURCE)
        if source in self._seen:
            self._seen[source] += size + (2 if size < 256 else 9)

    def trim(self) -> int:
        """End the connections that hold too much, the largest first. Gives how many those were."""
        held = {source: _received(source) - seen for source, seen in self._seen.items()}
        total, ended = sum(max(size, 0) for size in held.values()), 0
        for source in sorted(held, key=held.__getitem__, reverse=True):
            if held[source] <= MOST_EACH and total <= MOST_IN_ALL:
                break
            with suppress(OSError), _borrow(source) as connection:
                # ZeroMQ's thread may have closed it since, and given its number to another.
                self.note_connections()
                if self._seen.pop(source, None) is not None and _received(source) >= held[source]:
                    connection.shutdown(socket.SHUT_RDWR)
                    ended += 1
            total -= held[source]
        return ended

    def close(self) -> None:
        self._router.disable_monitor()
        self._events.close(linger=0)


def _borrow(descriptor: int) -> socket.socket:
    return socket.fromfd(descriptor, socket.AF_INET, socket.SOCK_STREAM)


def _received(descriptor: int) -> int:
    """0 if the connection has gone, or the system does not count."""
    if sys.platform == "linux":
        with suppress(OSError), _borrow(descriptor) as connection:
            info = connection.getsockopt(socket.IPPROTO_TCP, socket.TCP_INFO, _BYTES_RECEIVED.size)
            return int(_BYTES_RECEIVED.unpack(info)[0])
    return 0
