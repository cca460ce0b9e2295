"""The server's one network loop. asyncio would nearly double the cost of a remote decision."""

import select
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial


class Loop:
    def __init__(self) -> None:
        self._poller = select.poll()
        self._handlers: dict[int, Callable[[], object]] = {}
        self._jobs: deque[Callable[[], object]] = deque()
        self._bell, self._rope = socket.socketpair()
        self._rope.setblocking(False)
        self.watch(self._bell.fileno(), self._do_jobs)

    def watch(self, descriptor: int, handler: Callable[[], object], writing: bool = False) -> None:
        """Call `handler`, in place of any other, when it can read or, if asked, write."""
        self._poller.register(descriptor, select.POLLIN | select.POLLOUT * writing)
        self._handlers[descriptor] = handler

    def forget(self, descriptor: int) -> None:
        self._poller.unregister(descriptor)
        del self._handlers[descriptor]

    def soon(self, job: Callable[..., object], *arguments: object) -> None:
        """Have the loop's thread call `job`. Any thread may ask."""
        self._jobs.append(partial(job, *arguments))
        with suppress(OSError):  # it has been rung enough, or the server is closing
            self._rope.send(b"!")

    def turn(self, seconds: float) -> None:
        """Attend to what is ready, after waiting for at most this long."""
        for descriptor, _ in self._poller.poll(1000 * seconds):
            if handler := self._handlers.get(descriptor):
                handler()

    def close(self) -> None:
        self._bell.close()
        self._rope.close()

    def _do_jobs(self) -> None:
        self._bell.recv(4096)
        while self._jobs:
            self._jobs.popleft()()
