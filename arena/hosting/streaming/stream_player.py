"""An agent at the other end of a stream. Nothing that it sends or withholds blocks the referee."""

import os
import select
from contextlib import suppress
from typing import Any

from arena.definition import TimeLimits
from arena.errors import IllegalActionError, MachineError
from arena.hosting.agent_side.driver import Load
from arena.hosting.faults import FaultError, ParameterError
from arena.hosting.player import Player
from arena.hosting.process.fork_client import Child
from arena.hosting.sandbox.ending import Ending
from arena.hosting.streaming.streams import Streams
from arena.hosting.streaming.time_budget import MOVING, Phase, State, TimeBudget, process_state
from arena.hosting.streaming.wire import Wire
from arena.records.notes import NoteLog
from arena.records.results import Usage
from arena_protocols.agent_messages import (
    Act,
    Failed,
    Finish,
    Message,
    Noted,
    Observe,
    Practise,
    Practised,
    Ready,
    TimedObserve,
)
from arena_protocols.codec import ProtocolError
from arena_protocols.framing import CHUNK

LONGEST_STOP = 60.0
"""The seconds for which an agent may stay stopped while the referee runs and waits for it."""

_PHASES: dict[type[Message], Phase] = {Practise: "for practice", Finish: "to finish"}


class StreamPlayer(Player):
    """A `child` process of this host or, with none, a remote player. `Streams` drives it."""

    _streams: Streams

    def __init__(
        self,
        note_log: NoteLog,
        load: Load | None,
        wire: Wire,
        times: TimeLimits,
        child: Child | None = None,
    ) -> None:
        super().__init__(note_log, load)
        os.set_blocking(wire.incoming, False)
        os.set_blocking(wire.outgoing, False)
        self.wire, self.child = wire, child
        self._ended = False
        self.descriptors = list({wire.incoming, wire.outgoing})
        """The descriptors that are open. A pipe to the agent is polled only while it is full."""
        if child:
            self.descriptors.append(child.output)
        self._waiting = False
        self._unsent = memoryview(b"")
        self._wanted: type[Message] = Ready
        self._answer: Any = None
        self._trouble: Exception | None = None
        self.decide = self._action
        self.budget = TimeBudget(times, child.pid if child else None)
        self._move_limit = times.move
        self._stopped = 0.0
        self._ending: Ending | None = None

    def attach(self, seat: int, streams: Streams) -> None:
        self._streams = streams
        streams.add(seat, self)

    def ask(self, message: Message) -> None:
        """Start sending any question but an observation."""
        wanted = Practised if type(message) is Practise else Ready
        if self._enter(_PHASES.get(type(message), "to load and start"), wanted):
            self._put(message)

    def observe(self, observation: Any) -> None:
        """Start asking for an action."""
        if not self._ended and (self._wanted is Act or self._enter(MOVING, Act)):
            left = self.budget.left()
            is_short = left < self._move_limit
            self._put(TimedObserve(observation, left) if is_short else Observe(observation))

    def attend(self, descriptor: int, events: int) -> None:
        """Deal with one descriptor that the poller found ready."""
        if descriptor not in self.descriptors:
            return
        if descriptor == self.wire.incoming and events != select.POLLOUT:
            try:
                self._receive()
            except ProtocolError as error:
                self._stop(FaultError("illegal", f"it sent no valid message: {error}"))
            except (FaultError, IllegalActionError) as error:
                self._stop(error)
        elif descriptor == self.wire.outgoing:
            self._send(self._unsent, watching=True)
        elif not self._read_output():
            self._ignore(descriptor)

    def state(self) -> State:
        """What its process is doing, if that matters to what it is charged."""
        if self._waiting and self.child and not self.budget.pays_wall_time:
            return process_state(self.child.pid)
        return "running"

    def charge(self, state: State, seconds: float) -> None:
        """Charge for the last `seconds` of the referee's waiting, and end it if it is too late."""
        if self._ended:
            return
        self._stopped = self._stopped + seconds if state == "stopped" else 0.0
        if self._stopped > LONGEST_STOP:
            self._stop(MachineError("an agent's process was stopped, and nothing continued it"))
            return
        try:
            if state == "asleep":
                self.budget.charge_sleep(seconds)
            elif self._waiting and self.budget.pays_wall_time:
                self.budget.charge(seconds)
            else:
                self.budget.charge(0.0)
        except FaultError as error:
            self._stop(error)

    def reply(self, message: Message) -> Message:
        answer: Message | None = self._answer
        if answer is None:
            assert self._trouble
            raise self._trouble
        self._answer = None
        return answer

    def _action(self, observation: Any) -> Any:
        answer: Any = self.reply(observation)
        return answer.action

    def close(self) -> None:
        self._end()
        if self.fault is None and self._ending and self._ending.overused:
            self._trouble = self._trouble or FaultError("exit", self._ending.cause)
            self.blame(self._trouble, "finish")

    def check_machine(self) -> None:
        if ending := self._ending:
            failure = ending.machine_failure or (self.fault and ending.full_disk)
            if failure:
                raise MachineError(failure)

    def _enter(self, phase: Phase, wanted: type[Message]) -> bool:
        """Whether it is still in the match."""
        if not self._ended:
            self._wanted = wanted
            try:
                self.budget.enter(phase)
            except FaultError as error:
                self._stop(error)
        return not self._ended

    def _put(self, question: Message) -> None:
        self._waiting = True
        self._streams.awaited += 1
        self._send(self.wire.pack(question), False)

    def _send(self, data: bytes | memoryview, watching: bool) -> None:
        try:
            sent = os.write(self.wire.outgoing, data)
        except BlockingIOError:
            sent = 0
        except OSError:  # Reading finds the end of the stream, and any last words before it.
            sent = len(data)
        if sent < len(data) or watching:
            self._unsent = memoryview(data)[sent:]
            outgoing, poller = self.wire.outgoing, self._streams.poller
            reading = select.POLLIN if outgoing == self.wire.incoming else 0
            if self._unsent or reading:
                poller.register(outgoing, reading | (select.POLLOUT if self._unsent else 0))
            else:
                poller.unregister(outgoing)

    def _receive(self) -> None:
        try:
            data = os.read(self.wire.incoming, CHUNK)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            self._end()
            if self._ending is None:
                raise FaultError("disconnect", "it left")
            self.killed = self._ending.killed
            raise FaultError("exit", self._ending.cause)
        for answer in self.wire.unpack(data):
            if type(answer) is self._wanted and self._waiting and not self._unsent:
                budget = self.budget
                budget.charge(self._streams.unbilled if budget.pays_wall_time else 0.0)
                budget.settle()
                self._answer, self._waiting = answer, False
                self._streams.awaited -= 1
            elif isinstance(answer, Noted):
                for name, value in answer.notes:
                    self.note_log.add(name, value)
            elif not isinstance(answer, Failed):
                raise FaultError("illegal", f"it sent {type(answer).__name__.lower()} unasked")
            elif answer.kind == "parameters":
                raise ParameterError(answer.reason)
            else:
                raise FaultError(answer.kind, answer.reason)

    def _stop(self, trouble: Exception) -> None:
        """End the agent now. The fault is raised when its next answer is wanted."""
        self._end()
        if self._ending and self._ending.machine_failure:
            trouble = MachineError(self._ending.machine_failure)
        self._trouble = self._trouble or trouble

    def _read_output(self) -> bool:
        assert self.child
        data = b""
        with suppress(BlockingIOError):
            data = os.read(self.child.output, CHUNK)
        self.log.write(data)
        return bool(data)

    def _ignore(self, descriptor: int) -> None:
        self.descriptors.remove(descriptor)
        with suppress(KeyError):
            self._streams.poller.unregister(descriptor)

    def _end(self) -> None:
        """Close everything, once, and record what the agent used."""
        if self._ended:
            return
        self._ended = True
        if self._waiting:
            self._waiting = False
            self._streams.awaited -= 1
            self.budget.settle()
        for descriptor in list(self.descriptors):
            self._ignore(descriptor)
        try:
            self._ending = self.child.end() if self.child else None
        finally:
            self.wire.close()
            if self.child:
                self._streams.forget(self.child.pid)
                self._read_output()  # One read takes all that a pipe holds.
                os.close(self.child.output)
        budget = self.budget
        moves = budget.moves, budget.moving / max(budget.moves, 1), budget.longest_move
        used = (self._ending.exit.cpu, self._ending.exit.memory) if self._ending else ()
        self.usage = Usage(*moves, *used)
