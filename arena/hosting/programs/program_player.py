"""A program as the referee sees it."""

from msgspec import structs

from arena.definition import TimeLimits
from arena.hosting.agent_side.driver import Load
from arena.hosting.faults import FaultError
from arena.hosting.log import Log
from arena.hosting.player import Player
from arena.hosting.process.fork_client import Child
from arena.hosting.programs.building import BuildError
from arena.hosting.programs.line_wire import LineWire
from arena.hosting.sandbox.overuse import peak_memory
from arena.hosting.streaming.stream_player import StreamPlayer
from arena.hosting.streaming.streams import Streams
from arena.hosting.streaming.time_budget import State
from arena.records.notes import NoteLog
from arena.records.results import Stage
from arena_protocols.agent_messages import Finish, Message, Practise, Practised, Ready

LAST_SECONDS = 0.5
"""How long a program may go on after `finish`, to which it owes no answer."""

_HOW_TO_ANSWER = (
    b"A program answers each question with one JSON object on a line of its standard output, and "
    b'then flushes it. Its first answer is {"type": "ready"}.\n'
)


class ProgramPlayer(StreamPlayer):
    """A program has nothing to load, and the end of its process answers `finish`."""

    wire: LineWire

    def __init__(
        self,
        note_log: NoteLog,
        load: Load,
        wire: LineWire,
        times: TimeLimits,
        child: Child,
        log: Log,
    ) -> None:
        super().__init__(note_log, load, wire, times, child)
        self.log = log
        self._since_finish: float | None = None
        self._peak: int | None = None

    def ask(self, message: Message) -> None:
        if isinstance(message, Load):
            return
        if isinstance(message, Finish) and self.child and not self._ended:
            # Once it has ended, its peak would be that of the Python process which it replaced.
            self._peak = peak_memory(self.child.pid)
        super().ask(message)
        if isinstance(message, Finish) and not self._ended:
            self._since_finish = 0.0
            self._unsent = memoryview(b"")
            if self.wire.outgoing in self.descriptors:
                self._ignore(self.wire.outgoing)
            self.wire.end_input()

    def charge(self, state: State, seconds: float) -> None:
        super().charge(state, seconds)
        if self._since_finish is not None:
            self._since_finish += seconds
            if self._since_finish > LAST_SECONDS:
                self.close()

    def reply(self, message: Message) -> Message:
        overused = self._ending is not None and self._ending.overused
        if isinstance(message, Load) or (self._since_finish is not None and not overused):
            return Ready()
        return super().reply(message)

    def blame(self, error: BaseException, stage: Stage) -> None:
        if stage == "start" and isinstance(error, FaultError) and error.kind == "timeout":
            self.log.write(_HOW_TO_ANSWER)
        super().blame(error, stage)

    def _end(self) -> None:
        super()._end()
        if self.usage and self._peak:
            self.usage = structs.replace(self.usage, memory=self._peak)


class UnstartedProgram(Player):
    """A program that needs no process: its build has failed, or it is only asked to practise."""

    def __init__(self, note_log: NoteLog, load: Load, fault: FaultError | None) -> None:
        super().__init__(note_log, load)
        self._fault = fault
        if isinstance(fault, BuildError):
            self.log.write(fault.log.encode())

    def attach(self, seat: int, streams: Streams) -> None:
        """It has no stream."""

    def reply(self, message: Message) -> Message:
        if self._fault:
            raise self._fault
        return Practised(None) if isinstance(message, Practise) else Ready()

    def close(self) -> None:
        """There is nothing to end."""
