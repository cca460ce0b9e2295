"""An agent at the other end of a stream. Nothing that it sends or withholds blocks the referee."""

import os
import select
from contextlib import suppress
from typing import Any

from arena.definition import TimeLimits
from arena.errors import IllegalActionError
from arena.hosting.agent_side.driver import Load
from arena.hosting.faults import FaultError, ParameterError
from arena.hosting.player import Player
from arena.hosting.process.fork_client import Child
from arena.hosting.streams import Streams
from arena.hosting.time_budget import TimeBudget
from arena.hosting.wire import Wire
from arena.records.notes import NoteLog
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


class StreamPlayer(Player):
    """A `child` process of this host or, with none, a remote player. `Streams` drives it."""

    poller: "select.poll"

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
        """The descriptors that are being watched."""
        if child:
            self.descriptors.append(child.output)
        self.waiting = False
        self.budgets: tuple[TimeBudget, ...] = ()
        self._unsent = memoryview(b"")
        self._wanted: type[Message] = Ready
        self._answer: Any = None
        self._trouble: Exception | None = None
        self.decide = self._action

        pid = child.pid if child else None
        self._starting = TimeBudget(times.start, "to load and start", pid)
        self._move = TimeBudget(times.move, "for a move", pid)
        self._moving = self._move, TimeBudget(times.match, "for all its moves", pid)
        self._finishing = TimeBudget(times.start, "to finish", pid)
        self._practising = TimeBudget(times.practice, "for practice", pid)

    def attach(self, seat: int, streams: Streams) -> None:
        self.poller = streams.poller
        streams.add(seat, self)

    def ask(self, message: Message) -> None:
        """Start sending a question."""
        if self._trouble:
            return
        if type(message) is Observe:
            self._move.reset()
            self._wanted, self.budgets = Act, self._moving
            total = self._moving[1]
            if (left := total.limit - total.spent) < self._move.limit:
                message = TimedObserve(message.observation, max(left, 0.0))
        elif type(message) is Practise:
            self._wanted, self.budgets = Practised, (self._practising,)
        else:
            budget = self._finishing if type(message) is Finish else self._starting
            self._wanted, self.budgets = Ready, (budget,)
        self.waiting = True
        self._send(self.wire.pack(message), watching=False)

    def attend(self, descriptor: int, events: int) -> None:
        """Deal with one descriptor that the poller found ready."""
        if descriptor not in self.descriptors:
            return
        if self.child and descriptor == self.child.output:
            if not self._read_output():
                self._ignore(descriptor)
        elif events == select.POLLOUT:
            self._send(self._unsent, watching=True)
        elif descriptor != self.wire.incoming:  # A program has closed its standard input.
            self._unsent = memoryview(b"")
            self._ignore(descriptor)
        else:
            try:
                self._receive()
            except ProtocolError as error:
                self._stop(FaultError("illegal", f"it sent no valid message: {error}"))
            except (FaultError, IllegalActionError) as error:
                self._stop(error)

    def charge(self, seconds: float) -> float:
        """Count time against the open question. Gives the seconds until it needs another look."""
        slack = 3600.0
        for budget in self.budgets:
            budget.spent += seconds
            left = budget.look_at - budget.spent
            if left <= 0:
                # An answer that has arrived is in time, unless the whole match's time is spent.
                if (self.waiting or budget is self._moving[1]) and budget.is_over():
                    reason = f"it took over {budget.limit:g} s {budget.name}"
                    self._stop(FaultError("timeout", reason))
                left = budget.look_at - budget.spent
            if left < slack:
                slack = left
        return slack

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

    def _send(self, data: bytes | memoryview, watching: bool) -> None:
        try:
            sent = os.write(self.wire.outgoing, data)
        except BlockingIOError:
            sent = 0
        except OSError:  # Reading finds the end of the stream, and any last words before it.
            sent = len(data)
        if sent < len(data) or watching:
            self._unsent = memoryview(data)[sent:]
            events = select.POLLIN | select.POLLOUT if self._unsent else select.POLLIN
            self.poller.modify(self.wire.outgoing, events)

    def _receive(self) -> None:
        try:
            data = os.read(self.wire.incoming, CHUNK)
        except BlockingIOError:
            return
        except OSError:
            data = b""
        if not data:
            cause = self._end()
            raise FaultError("exit", cause) if self.child else FaultError("disconnect", "it left")
        for answer in self.wire.unpack(data):
            if type(answer) is self._wanted and self.waiting and not self._unsent:
                self._answer, self.waiting = answer, False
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
        self._trouble = self._trouble or trouble
        self.waiting, self.budgets = False, ()
        self._end()

    def _read_output(self) -> bool:
        assert self.child
        data = b""
        with suppress(BlockingIOError):
            data = os.read(self.child.output, CHUNK)
        self.log.write(data)
        return bool(data)

    def _ignore(self, descriptor: int) -> None:
        self.descriptors.remove(descriptor)
        self.poller.unregister(descriptor)

    def _end(self) -> str:
        """Close everything, once. Gives how the process ended."""
        if self._ended:
            return ""
        self._ended = True
        for descriptor in list(self.descriptors):
            self._ignore(descriptor)
        try:
            return self.child.end().cause if self.child else ""
        finally:
            self.wire.close()
            if self.child:
                self._read_output()  # one read takes all that a pipe holds
                os.close(self.child.output)
