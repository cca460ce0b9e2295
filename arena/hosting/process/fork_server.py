"""The template process. It holds no seed and no agent's code, and outlives none of its children."""

import gc
import importlib
import os
import select
import socket
import sys
import tempfile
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
from arena.hosting.sandbox.children import Children
from arena.hosting.sandbox.confine import confine
from arena.hosting.sandbox.libc import close_from
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.self_test import self_test
from arena.inputs.rules import typed_public_rules
from arena_protocols.codec import Decoder
from arena_protocols.framing import CHUNK, Channel, FrameReader

_decode_request: Decoder[Fork | End] = Decoder(Fork | End)


_self_test = cache(self_test)


def _fork(request: Fork, children: Children, root: Path, stream: int, output: int) -> int | str:
    """Start a child. Gives its pid, or why it cannot be confined."""
    policy = None
    if request.confined:
        if reason := _self_test(root):
            return reason
        policy = Policy(readable=(request.folder,) if request.folder else ())
    _warm(request)
    scratch, parent = children.new_scratch(policy), os.getpid()
    gc.freeze()  # so that a child's collections do not copy the template's pages
    pid = os.fork()
    if pid == 0:
        _become_agent(policy, parent, scratch, stream, output)
    children.add(pid, scratch, policy)
    return pid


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


def _become_agent(
    policy: Policy | None, parent: int, scratch: Path, stream: int, output: int
) -> NoReturn:
    try:
        os.setsid()
        die_with_parent(parent)
        for source, target in ((output, 1), (output, 2), (stream, 3)):
            os.dup2(source, target)
        close_from(4)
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
        if policy:
            confine(scratch, policy)
        serve(channel)
    except BaseException:
        traceback.print_exc()
        os._exit(1)
    finally:
        os._exit(0)


def _take_requests(connection: socket.socket, children: Children, root: Path) -> None:
    channel, frames = Channel(connection), FrameReader()
    descriptors: list[int] = []
    while True:
        if select.select([connection], [], [], children.watch())[0]:
            data, received, _, _ = socket.recv_fds(connection, CHUNK, 2)
            if not data:
                return
            descriptors += received
            for request in map(_decode_request, frames.feed(data)):
                if isinstance(request, Fork):
                    answer = _fork(request, children, root, *descriptors)
                else:
                    answer = children.end(request.pid)
                while descriptors:
                    os.close(descriptors.pop())
                channel.send(answer)


def main(connection: socket.socket, root: str) -> None:
    """Take requests until the parent closes the socket or dies."""
    children = Children(Path(root))
    try:
        with suppress(ConnectionError):
            _take_requests(connection, children, Path(root))
    finally:
        children.end_all()
    os._exit(0)  # there is nothing more to tidy, and the parent is waiting
