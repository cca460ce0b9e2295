"""The server's one network loop. asyncio would nearly double the cost of a remote decision."""

import selectors
import socket
from collections import deque
from collections.abc import Callable
from contextlib import suppress
from functools import partial

READ, WRITE = selectors.EVENT_READ, selectors.EVENT_WRITE


class Loop:
    """Register a file on `selector` with a function of no arguments as its data."""

    def __init__(self) -> None:
        self.selector = selectors.DefaultSelector()
        self._jobs: deque[Callable[[], object]] = deque()
        self._bell, self._rope = socket.socketpair()
        self._rope.setblocking(False)
        self.selector.register(self._bell, READ, self._do_jobs)

    def soon(self, job: Callable[..., object], *arguments: object) -> None:
        """Have the loop's thread call `job`. Any thread may ask."""
        self._jobs.append(partial(job, *arguments))
        with suppress(OSError):  # it has been rung enough, or the server is closing
            self._rope.send(b"!")

    def turn(self, seconds: float) -> None:
        """Attend to what is ready, after waiting for at most this long."""
        for key, _ in self.selector.select(seconds):
            key.data()

    def close(self) -> None:
        self.selector.close()
        self._bell.close()
        self._rope.close()

    def _do_jobs(self) -> None:
        self._bell.recv(4096)
        while self._jobs:
            self._jobs.popleft()()
