"""A process that imports some libraries once, and forks the agents that use them.

A submission chooses the libraries, so this process is confined whenever its agents are. It never
runs a submission's code, and never learns anything about a match.
"""

import importlib
import os
import socket
import sys
from contextlib import suppress
from pathlib import Path

from msgspec import Struct

from arena.hosting.process import child
from arena.hosting.process.requests import Fork
from arena.hosting.sandbox.children import reap
from arena.hosting.sandbox.confine import confine, prepare
from arena.hosting.sandbox.policy import Policy
from arena_protocols.codec import Decoder
from arena_protocols.framing import Channel


class Import(Struct, tag=True):
    """Import a module. The answer is whether the process is still fit to be forked."""

    name: str


class Has(Struct, tag=True):
    """The answer is whether importing these would do nothing new."""

    names: list[str]


class ForkInto(Struct, tag=True):
    """Fork an agent, whose descriptors come with this. The answer is its pid."""

    request: Fork
    scratch: str


class Reap(Struct, tag=True):
    """Wait for an agent that has been killed. The answer is its `Exit`."""

    pid: int


Request = Import | Has | ForkInto | Reap

_decode_request: Decoder[Request] = Decoder(Request)
_not_modules: set[str] = set()


def is_imported(name: str) -> bool:
    """Whether importing this would do nothing here. In `from a import b`, b need be no module."""
    parent, _, last = name.rpartition(".")
    in_parent = last in getattr(sys.modules.get(parent), "__dict__", ())
    return name in sys.modules or in_parent or name in _not_modules


def import_module(name: str) -> None:
    """Import a module, if there is one of this name."""
    if not is_imported(name):
        try:
            importlib.import_module(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            _not_modules.add(name)


def serve(scratch: Path, policy: Policy | None) -> None:
    """Answer the fork server, which is on descriptor 3."""
    channel = Channel(socket.socket(fileno=3))
    if policy:
        confine(scratch, policy)
    with suppress(EOFError):
        while True:
            payload, descriptors = channel.receive_with_descriptors()
            channel.send(_answer(_decode_request(payload), descriptors))
            for descriptor in descriptors:
                os.close(descriptor)


def _answer(request: Request, descriptors: list[int]) -> object:
    match request:
        case Import():
            return _import(request.name)
        case Has():
            return all(map(is_imported, request.names))
        case Reap():
            return reap(request.pid)
    if request.request.policy:
        prepare(request.request.policy)
    return child.start(request.request, Path(request.scratch), descriptors)


def _import(name: str) -> bool:
    before = _unforkable()
    try:
        import_module(name)
    except BaseException:  # The agent will meet the same error, and may well catch it.
        return False
    return _unforkable() <= before


def _unforkable() -> set[tuple[str, str]]:
    """List what a fork would lose, or would share between one match and the next."""
    held = {("thread", path.name) for path in Path("/proc/self/task").iterdir()}
    held |= {("descriptor", path.name) for path in Path("/proc/self/fd").iterdir()}
    maps = Path("/proc/self/maps").read_text(errors="replace").splitlines()
    return held | {("shared memory", line) for line in maps if " rw-s " in line or " rwxs " in line}
