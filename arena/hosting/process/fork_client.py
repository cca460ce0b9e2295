"""The handle on a fork server: a clean process that forks once for each seat."""

import os
import sys
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from msgspec import convert

from arena.errors import InputError, MachineError
from arena.hosting.process.requests import ROOT_VARIABLE, End, Execute, Fork
from arena.hosting.process.spawn import allow_many_descriptors, spawn
from arena.hosting.sandbox.ending import Ending
from arena_protocols.codec import decode
from arena_protocols.framing import Channel, Pipes

_TO_FIND_PYTHON = ("HOME", "LD_LIBRARY_PATH", "NUMBA_CACHE_DIR", "PYTHONPATH", "PYTHONUSERBASE")
"""All that a server of confined children sees of the environment. Its children see none of it."""


class ForkServerLostError(MachineError):
    """The fork server died, and its children with it, through no fault of theirs."""


def cannot_confine(reason: str) -> InputError:
    return InputError(
        f"cannot confine agents here: {reason}. To run them without confinement, if you trust "
        "them, give --host process."
    )


class ForkClient:
    """`root` is a folder for scratch folders. The server removes it when it ends.

    Children share their server's memory. So a server that `confines` them never has the user's
    environment, and unconfined children come from another one.
    """

    def __init__(self, root: Path, confines: bool) -> None:
        allow_many_descriptors()
        if sys.platform == "win32":
            raise InputError(
                "on Windows an agent cannot have a process of its own. Use WSL or, for a Python "
                "agent, --host inline."
            )
        names = os.environ.keys() & _TO_FIND_PYTHON if confines else os.environ
        environment = {name: os.environ[name] for name in names}
        environment |= {"PYTHONHASHSEED": "0", "PYTHONUTF8": "1"}
        environment[ROOT_VARIABLE] = str(root)
        self._process, connection = spawn("arena.hosting.process.fork_server", environment)
        self._channel = Channel(connection)
        self.confines, self.lost = confines, False

    def fork(self, request: Fork) -> tuple[Pipes, "Child"]:
        """Give a new Python child, and the pipes on which it waits for `Load`."""
        incoming, outgoing, child = self.execute(request)
        return Pipes(incoming, outgoing), child

    def execute(self, request: Fork | Execute) -> tuple[int, int, "Child"]:
        """Give the pipes from and to a new child that waits for its first message, and it."""
        with ExitStack() as theirs, ExitStack() as ours:
            its_input, outgoing = _pipe(theirs, ours)
            incoming, its_answers = _pipe(ours, theirs)
            output, its_output = _pipe(ours, theirs)
            answer = self.request(request, [its_input, its_answers, its_output])
            if isinstance(answer, str):
                raise cannot_confine(answer)
            ours.pop_all()
        os.set_blocking(output, False)
        return incoming, outgoing, Child(self, answer, output)

    def request(self, request: Fork | Execute | End, descriptors: list[int]) -> Any:
        # An exchange that Ctrl-C cuts short would leave its answer for the next one.
        broken, self.lost = self.lost, True
        try:
            if broken:
                raise EOFError
            self._channel.send(request, descriptors)
            answer = decode(self._channel.receive())
        except (OSError, EOFError):
            raise ForkServerLostError("the process that starts agents keeps dying") from None
        self.lost = False
        return answer

    def close(self) -> None:
        self._channel.socket.close()
        self._process.wait()


def _pipe(reader: ExitStack, writer: ExitStack) -> tuple[int, int]:
    """Make a pipe, and have each stack close its end."""
    ends = os.pipe()
    reader.callback(os.close, ends[0])
    writer.callback(os.close, ends[1])
    return ends


@dataclass(frozen=True)
class Child:
    """An agent's process."""

    server: ForkClient
    pid: int
    output: int
    """A pipe with its standard output and error."""

    def end(self, keep: Path | None = None) -> Ending:
        """Kill it, and say how it ended. Its scratch folder is moved to `keep`, or erased."""
        request = End(self.pid, str(keep) if keep else None)
        return convert(self.server.request(request, []), Ending)
