"""An agent in the referee's own process: quick, open to a debugger, and without time limits."""

from time import perf_counter
from typing import Any

from arena.hosting.agent_side.clock import Clock
from arena.hosting.agent_side.driver import Driver, Load
from arena.hosting.agent_side.loading import unload
from arena.hosting.player import Player
from arena.hosting.streaming.streams import Streams
from arena.records.notes import NoteLog
from arena_protocols.agent_messages import Message, Start


class InlinePlayer(Player):
    """Nothing stops it when its time is up, but it can read its clock as in any other host."""

    def __init__(self, note_log: NoteLog, load: Load) -> None:
        super().__init__(note_log, load)
        self._folder, self._limits = load.folder, load.limits
        self._clock, self._match_left = Clock(), load.limits.match
        self._driver = Driver(note_log.add, self._clock, self._time_left)
        # Timing a move adds a tenth to a quick one, so an installed agent's moves are timed only
        # from when it first reads its clock.
        self._timed = not load.source.is_installed
        self._moving = False

    def attach(self, seat: int, streams: Streams) -> None:
        """The referee calls an inline agent directly, so it needs no stream."""

    def reply(self, message: Message) -> Message:
        self._moving = False
        answer = self._driver.reply(message)
        self._moving = isinstance(message, Start)
        self.decide = self._timed_act if self._timed else self._driver.agent.act
        return answer

    def close(self) -> None:
        unload(self._folder)

    def _time_left(self) -> float:
        if self._moving and not self._timed:
            self._begin_move()
        self._timed, self.decide = True, self._timed_act
        return self._clock.left()

    def _begin_move(self) -> None:
        self._clock.begin(min(self._limits.move, self._match_left))

    def _timed_act(self, observation: Any) -> Any:
        began = perf_counter()
        self._begin_move()
        action = self._driver.agent.act(observation)
        self._match_left -= perf_counter() - began
        return action
