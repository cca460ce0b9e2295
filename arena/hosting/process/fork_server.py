"""The fork server. It holds no seed and no agent's code, and outlives none of its children."""

import os
import select
import socket
from contextlib import suppress
from functools import cache
from pathlib import Path

import numpy as np

from arena.catalogue.registry import registry
from arena.catalogue.unpackaged import load_code
from arena.hosting.agent_side.driver import setup_decoder
from arena.hosting.agent_side.responder import match_decoder
from arena.hosting.process import child
from arena.hosting.process.libraries import Libraries
from arena.hosting.process.library_server import import_module
from arena.hosting.process.requests import ROOT_VARIABLE, End, Execute, Fork
from arena.hosting.sandbox.children import Children
from arena.hosting.sandbox.ending import Ending
from arena.hosting.sandbox.self_test import self_test
from arena.inputs.rules import typed_public_rules
from arena_protocols.codec import Decoder
from arena_protocols.framing import Channel

_decode_request: Decoder[Fork | Execute | End] = Decoder(Fork | Execute | End)
_self_test = cache(self_test)


class ForkServer:
    """Starts and ends the children of one worker. Their scratch folders are in `root`."""

    def __init__(self, root: Path) -> None:
        self._root = root
        self._children = Children(root)
        self._libraries = Libraries(self._children)
        self._scratch: dict[int, Path] = {}

    def take_requests(self, channel: Channel) -> None:
        while True:
            if select.select([channel.socket], [], [], self._children.watch())[0]:
                payload, descriptors = channel.receive_with_descriptors()
                request = _decode_request(payload)
                if isinstance(request, End):
                    answer: Ending | int | str = self._end(request)
                else:
                    answer = self._start(request, descriptors)
                for descriptor in descriptors:
                    os.close(descriptor)
                channel.send(answer)

    def close(self) -> None:
        """End every child. One whose library server has died cannot be waited for."""
        while True:
            with suppress(ConnectionError, EOFError):
                return self._children.end_all()

    def _start(self, request: Fork | Execute, descriptors: list[int]) -> int | str:
        """Start a child. Gives its pid, or why it cannot be confined."""
        if request.policy and (reason := _self_test(self._root)):
            return reason
        if isinstance(request, Fork):
            _warm(request)
            if request.libraries and (server := self._libraries.server_for(request)):
                return server.fork(request, descriptors)
        scratch = self._children.new_scratch(request.policy)
        pid = child.start(request, scratch, descriptors)
        self._children.add(pid, scratch, request.policy)
        self._scratch[pid] = scratch
        return pid

    def _end(self, request: End) -> Ending:
        scratch = self._scratch.pop(request.pid, None)
        ending = self._children.end(request.pid, keep_scratch=request.keep is not None)
        if scratch and request.keep:
            with suppress(FileNotFoundError):  # An unconfined build may have removed it.
                scratch.rename(request.keep)
        return ending


def _warm(request: Fork) -> None:
    """Do once, here, what every child would otherwise do on its own time."""
    if request.arena_code:
        load_code(request.arena_code)
    # Confinement would keep numba from its cache, so Arena's own kernels are loaded outside it.
    for module in request.own_modules:
        with suppress(ImportError):  # The child will say so, if it really wants the module.
            import_module(module)
    _rehearse(request.arena)
    if request.task_rules is not None:
        arena = registry().arenas[request.arena]
        with suppress(Exception):  # The child will say what is wrong, if it really wants the task.
            arena.task(typed_public_rules(arena, request.task_rules), 0)


@cache
def _rehearse(name: str) -> None:
    """numpy and msgspec set themselves up on first use, and a child copies each page it writes."""
    np.random.default_rng(0)
    match_decoder(name)
    setup_decoder(name)
    typed_public_rules(registry().arenas[name], {})


def main(connection: socket.socket) -> None:
    """Take requests until the parent closes the socket or dies, or a library server dies."""
    server = ForkServer(Path(os.environ.pop(ROOT_VARIABLE)))
    try:
        with suppress(ConnectionError, EOFError):
            server.take_requests(Channel(connection))
    finally:
        server.close()
    os._exit(0)  # There is nothing more to tidy, and the parent is waiting.
