"""The handle on a template: a clean process that forks once for each seat."""

import os
import socket
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import Struct, convert

from arena.errors import InputError, MachineError
from arena.hosting.process.spawn import spawn
from arena.hosting.sandbox.ending import Ending
from arena_protocols.codec import decode, encode
from arena_protocols.framing import Channel, frame

_TO_FIND_PYTHON = ("HOME", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR", "PYTHONPATH", "PYTHONUSERBASE")
"""All that the template sees of the environment. Its children see none of it."""


class Fork(Struct, tag=True):
    """Start a child. It comes with two descriptors, and is answered with a pid or a refusal.

    Nothing secret goes here, since later children inherit the template's memory.
    """

    confined: bool
    folder: str | None
    arena: str
    imports: list[str]
    """Trusted modules to import first, once for all children."""
    task_rules: dict[str, Any] | None
    """The public rules, if the child will want the arena's task."""


class End(Struct, tag=True):
    """Kill a child and erase its scratch folder. It is answered with how the child ended."""

    pid: int


class ForkServerLostError(MachineError):
    """The template died, and its children with it, through no fault of theirs."""


def cannot_confine(reason: str) -> InputError:
    return InputError(
        f"cannot confine agents here: {reason}. To run them without confinement, if you trust "
        "them, give --host process."
    )


class ForkClient:
    """`root` is a folder for scratch folders. The template removes it when it ends."""

    def __init__(self, root: Path) -> None:
        environment = {name: os.environ[name] for name in _TO_FIND_PYTHON if name in os.environ}
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        self._process, connection = spawn(
            "arena.hosting.process.fork_server", environment, str(root)
        )
        self._channel = Channel(connection)
        self.lost = False

    def fork(self, request: Fork) -> tuple[socket.socket, "Child"]:
        """A new child, and the stream on which it waits for `Load`."""
        ours, theirs = socket.socketpair()
        output, into_output = os.pipe()
        try:
            answer = self.request(request, [theirs.fileno(), into_output])
            if isinstance(answer, str):
                raise cannot_confine(answer)
        except BaseException:
            ours.close()
            os.close(output)
            raise
        finally:
            theirs.close()
            os.close(into_output)
        os.set_blocking(output, False)
        return ours, Child(self, answer, output)

    def request(self, request: Fork | End, descriptors: list[int]) -> Any:
        connection, data = self._channel.socket, frame(encode(request))
        # An exchange that Ctrl-C cuts short would leave its answer for the next one.
        broken, self.lost = self.lost, True
        try:
            if broken:
                raise EOFError
            connection.sendall(data[socket.send_fds(connection, [data], descriptors) :])
            answer = decode(self._channel.receive())
        except (OSError, EOFError):
            raise ForkServerLostError("the process that starts agents keeps dying") from None
        self.lost = False
        return answer

    def close(self) -> None:
        self._channel.socket.close()
        self._process.wait()


@dataclass(frozen=True)
class Child:
    """An agent's process."""

    template: ForkClient
    pid: int
    output: int
    """A pipe with its standard output and error."""

    def end(self) -> Ending:
        """Kill it, and say how it ended."""
        return convert(self.template.request(End(self.pid), []), Ending)
