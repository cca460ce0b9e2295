"""An agent as the referee sees it, wherever it runs."""

from abc import ABC, abstractmethod
from collections.abc import Callable
from typing import TYPE_CHECKING, Any

from arena import limits
from arena.errors import machine_failure
from arena.hosting.agent_side.driver import Load
from arena.hosting.faults import diagnose
from arena.hosting.log import Log, without_keys
from arena.records.notes import NoteLog
from arena.records.results import Fault, Stage, Usage
from arena.text import one_line
from arena_protocols.agent_messages import Message

if TYPE_CHECKING:
    from arena.hosting.streaming.streams import Streams


class Player(ABC):
    """One agent in one match or practice."""

    decide: Callable[[Any], Any]
    """Gives the action for an observation, or raises."""

    def __init__(self, note_log: NoteLog, load: Load | None) -> None:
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
        self.usage: Usage | None = None
        """What it used, once it has ended."""
        self.killed = False

    @abstractmethod
    def attach(self, seat: int, streams: "Streams") -> None:
        """Have `streams` carry this player's questions and answers, if it has a stream."""

    @abstractmethod
    def reply(self, message: Message) -> Message:
        """Give the answer to anything but an observation, or raise."""

    @abstractmethod
    def close(self) -> None:
        """End the agent. It is harmless to call this again."""

    def check_machine(self) -> None:  # noqa: B027
        """Raise `MachineError` if a failure of the machine spoilt the play of this ended agent."""

    def blame(self, error: BaseException, stage: Stage) -> None:
        """Take an exception from `reply` or `decide` as this player's fault."""
        if self.load and self.load.source.is_own and (failure := machine_failure(error)):
            raise failure from None
        fault, traceback = diagnose(error, self.load.folder if self.load else None)
        self.log.write(traceback.encode(errors="replace"))
        self.crash = error if traceback else None
        if fault.refuses_parameters:
            self.refusal = one_line(str(fault), limits.REASON)
        when = f"move {self.moves}" if stage == "move" else stage
        cause = without_keys(str(fault)) if self.log.may_hold_keys else str(fault)
        reason = one_line(f"{when}: {cause}", limits.REASON)
        self.fail(Fault(fault.kind, reason, stage, self.killed))

    def fail(self, fault: Fault) -> None:
        self.fault = fault
        self.close()
