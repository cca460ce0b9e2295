"""An agent as the referee sees it, wherever it runs."""

import bdb
from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import Any

from arena import limits
from arena.errors import StoppedError
from arena.hosting.faults import ParameterError, diagnose
from arena.records.notes import NoteLog
from arena.records.results import Fault
from arena.text import one_line
from arena_protocols.agent_messages import Message


class Log:
    """An agent's output. Past the limit it keeps the start and the end, where a traceback is."""

    def __init__(self) -> None:
        self._data = bytearray()
        self._dropped = 0

    def write(self, data: bytes) -> None:
        self._data += data
        if (excess := len(self._data) - limits.LOG) > 0:
            del self._data[limits.LOG // 2 : limits.LOG // 2 + excess]
            self._dropped += excess

    def text(self) -> str:
        data = self._data
        if self._dropped:
            gap = f"\n[{self._dropped:,} bytes left out]\n".encode()
            data = data[: limits.LOG // 2] + gap + data[limits.LOG // 2 :]
        return data.decode(errors="replace")


class Player(ABC):
    """One agent in one match or practice."""

    decide: Callable[[Any], Any]
    """Gives the action for an observation, or raises."""

    def __init__(self, note_log: NoteLog, load: Message | None) -> None:
        self.note_log = note_log
        self.load = load
        """The message that loads its agent. A remote player loads its own."""
        self.log = Log()
        self.moves = 0
        self.fault: Fault | None = None
        self.refusal: str | None = None
        """Why it did not take its parameters, if that is its fault."""
        self.crash: BaseException | None = None
        """The exception of an inline agent, for a debugger."""

    @abstractmethod
    def reply(self, message: Message) -> Message:
        """Give the answer to anything but an observation, or raise."""

    @abstractmethod
    def close(self) -> None:
        """End the agent. It is harmless to call this again."""

    def blame(self, error: BaseException, when: str) -> None:
        """Take an exception from `reply` or `decide` as this player's fault."""
        if isinstance(error, KeyboardInterrupt | bdb.BdbQuit | StoppedError):
            raise error
        fault, text = diagnose(error, getattr(self.load, "folder", None))
        self.log.write(text.encode(errors="replace"))
        self.crash = error if text else None
        if isinstance(fault, ParameterError):
            self.refusal = one_line(str(fault), limits.REASON)
        self.fail(Fault(fault.kind, one_line(f"{when}: {fault}", limits.REASON)))

    def fail(self, fault: Fault) -> None:
        self.fault = fault
        self.close()
