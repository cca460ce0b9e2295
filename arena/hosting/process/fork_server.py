"""The template process. It holds no seed and no agent's code, and outlives none of its children."""

import gc
import importlib
import os
import select
import signal
import socket
import sys
import tempfile
import time
import traceback
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import NoReturn

import numpy as np

from arena.catalogue.registry import registry
from arena.hosting.agent_side.driver import setup_decoder
from arena.hosting.agent_side.responder import match_decoder, serve
from arena.hosting.process.fork_client import End, Fork
from arena.hosting.process.spawn import ONE_THREAD, die_with_parent
from arena.hosting.sandbox.confine import confine
from arena.hosting.sandbox.scratch import erase, make_scratch, overuse
from arena.hosting.sandbox.self_test import self_test
from arena.inputs.rules import typed_public_rules
from arena_protocols.codec import Decoder
from arena_protocols.framing import CHUNK, Channel, FrameReader

WATCH_SECONDS = 0.05

_decode_request: Decoder[Fork | End] = Decoder(Fork | End)


class Children:
    """The living children, each with a scratch folder under `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._scratch: dict[int, Path] = {}
        self._watched: set[int] = set()
        self._causes: dict[int, str] = {}
        self._self_test = cache(lambda: self_test(root))

    def fork(self, request: Fork, stream: int, output: int) -> int | str:
        if request.confined and (reason := self._self_test()):
            return reason
        _warm(request)
        scratch, parent = make_scratch(self._root), os.getpid()
        gc.freeze()  # so that a child's collections do not copy the template's pages
        pid = os.fork()
        if pid == 0:
            _become_agent(request, parent, scratch, stream, output)
        self._scratch[pid] = scratch
        if request.confined:
            self._watched.add(pid)
        return pid

    def end(self, pid: int) -> str:
        # A process closes its stream a moment before it can be waited for. Killing it then does
        # not change its status.
        for kill in (os.killpg, os.kill):
            with suppress(ProcessLookupError, PermissionError):
                kill(pid, signal.SIGKILL)
        status = os.waitstatus_to_exitcode(os.waitpid(pid, 0)[1])
        self._watched.discard(pid)
        erase(self._scratch.pop(pid))
        if pid in self._causes:
            return self._causes.pop(pid)
        if status < 0:
            return f"its process was ended by a signal: {signal.strsignal(-status)}"
        return f"its process ended with status {status}"

    def watch(self) -> float | None:
        """Kill those that use too much. Gives the seconds until the next look."""
        for pid in self._watched - self._causes.keys():
            if cause := overuse(pid, self._scratch[pid]):
                self._causes[pid] = cause
                os.kill(pid, signal.SIGKILL)
        return WATCH_SECONDS if self._watched else None

    def end_all(self) -> None:
        for pid in list(self._scratch):
            self.end(pid)
        erase(self._root)


def _warm(request: Fork) -> None:
    """Do once, here, what every child would otherwise do on its own time."""
    for module in request.imports:
        if module not in sys.modules:
            with suppress(ImportError):  # the child will say so, if it really wants the module
                importlib.import_module(module)
    _rehearse(request.arena)
    if request.task_rules is not None:
        arena = registry().arenas[request.arena]
        arena.task(typed_public_rules(arena, request.task_rules), 0)


@cache
def _rehearse(name: str) -> None:
    """numpy and msgspec set themselves up on first use, and a child copies each page it writes."""
    np.random.default_rng(0)
    match_decoder(name)
    setup_decoder(name)
    typed_public_rules(registry().arenas[name], {})


def _become_agent(request: Fork, parent: int, scratch: Path, stream: int, output: int) -> NoReturn:
    try:
        os.setsid()
        die_with_parent(parent)
        for source, target in ((output, 1), (output, 2), (stream, 3)):
            os.dup2(source, target)
        os.closerange(4, os.sysconf("SC_OPEN_MAX"))
        sys.stdout = sys.stderr = os.fdopen(1, "w", 1, "utf-8", "backslashreplace", closefd=False)
        channel = Channel(socket.socket(fileno=3))

        os.chdir(scratch)
        for name in [name for name in os.environ if name not in ONE_THREAD]:
            del os.environ[name]
        for name in ("HOME", "TMPDIR", "NUMBA_CACHE_DIR"):
            os.environ[name] = str(scratch)
        tempfile.tempdir, sys.dont_write_bytecode = str(scratch), True
        if numba := sys.modules.get("numba"):
            numba.config.reload_config()
        if request.confined:
            confine(scratch, [Path(request.folder)] if request.folder else [])
        serve(channel)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    finally:
        os._exit(0)


def _take_requests(connection: socket.socket, children: Children) -> None:
    channel, frames = Channel(connection), FrameReader()
    descriptors: list[int] = []
    pause, last_look = None, 0.0
    while True:
        if select.select([connection], [], [], pause)[0]:
            data, received, _, _ = socket.recv_fds(connection, CHUNK, 2)
            if not data:
                return
            descriptors += received
            for request in map(_decode_request, frames.feed(data)):
                if isinstance(request, Fork):
                    answer = children.fork(request, *descriptors)
                else:
                    answer = children.end(request.pid)
                while descriptors:
                    os.close(descriptors.pop())
                channel.send(answer)
        pause = WATCH_SECONDS
        if time.monotonic() - last_look >= WATCH_SECONDS:
            pause, last_look = children.watch(), time.monotonic()


def main(connection: socket.socket, root: str) -> None:
    """Take requests until the parent closes the socket or dies."""
    children = Children(Path(root))
    try:
        with suppress(ConnectionError):
            _take_requests(connection, children)
    finally:
        children.end_all()
    os._exit(0)  # there is nothing more to tidy, and the parent is waiting
