"""The fork server's handles on its library servers: one for each set of libraries in use."""

import os
import socket
import sys
from collections.abc import Sequence
from importlib import util
from pathlib import Path
from typing import Any

from msgspec import convert

from arena.hosting.process import library_server
from arena.hosting.process.child import fork_child
from arena.hosting.process.library_server import ForkInto, Has, Import, Reap, Request, is_imported
from arena.hosting.process.requests import Fork
from arena.hosting.process.waiting import wait_for
from arena.hosting.sandbox.children import Children
from arena.hosting.sandbox.ending import Exit
from arena.hosting.sandbox.policy import Policy
from arena_protocols.codec import decode
from arena_protocols.framing import Channel

MOST_SERVERS = 8
IMPORT_SECONDS = 120.0


class LibraryServer:
    """One such process. Its agents' scratch folders lie within its own."""

    def __init__(self, children: Children, policy: Policy | None) -> None:
        self._children = children
        self._scratch = scratch = children.new_scratch(policy)
        ours, theirs = socket.socketpair()
        with theirs, Path(os.devnull).open("wb") as nowhere:
            descriptors = {1: nowhere.fileno(), 2: nowhere.fileno(), 3: theirs.fileno()}
            self._pid = fork_child(
                scratch, bool(policy), descriptors, lambda: library_server.serve(scratch, policy)
            )
        self._channel = Channel(ours)
        self._policy = policy
        self.imported: set[str] = set()
        """The names whose import did something. Whoever imports these ends in the same state."""
        self.agents = 0

    def close(self) -> None:
        self._channel.socket.close()
        self._children.end(self._pid)

    def has(self, names: list[str]) -> bool:
        return bool(self._ask(Has(names)))

    def fork(self, request: Fork, descriptors: Sequence[int]) -> int:
        """Start an agent, which the fork server watches like its own children."""
        made = self._children.new_scratch(request.policy)
        scratch = made.rename(self._scratch / made.name)
        pid = int(self._ask(ForkInto(request, str(scratch)), descriptors))
        self._children.add(pid, scratch, request.policy, self._reap)
        self.agents += 1
        return pid

    def import_all(self, names: list[str]) -> str | None:
        """Import these. Gives the first that fails or leaves the process unfit to be forked."""
        self._children.add(self._pid, self._scratch, self._policy)
        for name in names:
            try:
                if self.has([name]):
                    continue
                self._channel.send(Import(name))
                stream = self._channel.socket.fileno()
                answered = wait_for(stream, IMPORT_SECONDS, self._children.watch)
                if not (answered and decode(self._channel.receive())):
                    return name
            except (EOFError, ConnectionError):
                return name
            self.imported.add(name)
        # From here on its folder holds what its agents write, and each of them is watched itself.
        self._children.add(self._pid, self._scratch, None)
        return None

    def _reap(self, pid: int) -> Exit:
        self.agents -= 1
        return convert(self._ask(Reap(pid)), Exit)

    def _ask(self, request: Request, descriptors: Sequence[int] = ()) -> Any:
        self._channel.send(request, descriptors)
        return decode(self._channel.receive())


class Libraries:
    """An agent gets a server with just what it would have imported itself, and nothing more."""

    def __init__(self, children: Children) -> None:
        self._children = children
        self._servers: list[LibraryServer] = []
        """The one that was used last comes last."""
        self._unfit: set[str] = set()

    def server_for(self, request: Fork) -> LibraryServer | None:
        """Give the server that should fork this agent, or None if the fork server should."""
        if sys.platform != "linux":  # Elsewhere nothing shows whether a process is fit to fork.
            return None
        while names := list(filter(self._is_wanted, request.libraries)):
            own = list(filter(is_imported, request.own_modules))
            for server in self._servers:
                if server.imported.issubset(names) and server.has(own + names):
                    self._servers.remove(server)
                    self._servers.append(server)
                    return server
            self._make_room()
            server = LibraryServer(self._children, _policy_for(request))
            if (unfit := server.import_all(names)) is None:
                self._servers.append(server)
                return server
            server.close()
            self._unfit.add(unfit)
        return None

    def _is_wanted(self, name: str) -> bool:
        if is_imported(name) or any(f"{name}.".startswith(f"{bad}.") for bad in self._unfit):
            return False
        top = name.partition(".")[0]
        return top in sys.modules or util.find_spec(top) is not None

    def _make_room(self) -> None:
        idle = [server for server in self._servers if not server.agents]
        if len(self._servers) >= MOST_SERVERS and idle:
            self._servers.remove(idle[0])
            idle[0].close()


def _policy_for(request: Fork) -> Policy | None:
    """An agent can be given only what its server has, so the server may read any submission."""
    if request.policy is None:
        return None
    readable = tuple(str(Path(folder).parent) for folder in request.policy.readable)
    return Policy(readable, confines_children=True, resources=request.policy.resources)
