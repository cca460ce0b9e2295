"""The server's one network loop. asyncio would nearly double the cost of a remote decision."""

import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

import zmq
from zmq.backend import zmq_poll

_READING, _WRITING = int(zmq.POLLIN), int(zmq.POLLOUT)

Watched = int | zmq.Socket[bytes]
"""A descriptor, or a socket of ZeroMQ's."""


class Loop:
    def __init__(self) -> None:
        self._events: dict[Watched, int] = {}
        self._handlers: dict[Watched, Callable[[], object]] = {}
        self._jobs: deque[Callable[[], object]] = deque()
        self._wake_reader, self._wake_writer = socket.socketpair()
        self._wake_writer.setblocking(False)
        self.watch(self._wake_reader.fileno(), self._do_jobs)

    def watch(self, source: Watched, handler: Callable[[], object], writing: bool = False) -> None:
        """Call `handler`, in place of any other, when it can read or, if asked, write."""
        events = _READING | _WRITING if writing else _READING
        self._events[source], self._handlers[source] = events, handler

    def forget(self, descriptor: int) -> None:
        del self._events[descriptor], self._handlers[descriptor]

    def soon(self, job: Callable[..., object], *arguments: object) -> None:
        """Have the loop's thread call `job`. Any thread may ask."""
        self._jobs.append(partial(job, *arguments))
        with suppress(OSError):  # it has been woken already, or the server is closing
            self._wake_writer.send(b"!")

    def turn(self, seconds: float) -> None:
        """Attend to what is ready, after waiting for at most this long."""
        for source, _ in zmq_poll(list(self._events.items()), int(1000 * seconds) + 1):
            if handler := self._handlers.get(source):
                handler()

    def close(self) -> None:
        self._wake_reader.close()
        self._wake_writer.close()

    def _do_jobs(self) -> None:
        self._wake_reader.recv(4096)
        while self._jobs:
            self._jobs.popleft()()
