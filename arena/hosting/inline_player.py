"""An agent in the referee's own process: quick, open to a debugger, and without time limits."""

import sys
from pathlib import Path

from arena.hosting.agent_side.driver import Driver, Load
from arena.hosting.agent_side.loading import forget
from arena.hosting.player import Player
from arena.records.notes import NoteLog
from arena_protocols.agent_messages import Message


class InlinePlayer(Player):
    def __init__(self, note_log: NoteLog, load: Load) -> None:
        super().__init__(note_log, load)
        self._folder = load.folder
        self._driver = Driver(note_log.add)

    def reply(self, message: Message) -> Message:
        if isinstance(message, Load):
            self._forget()
        answer = self._driver.reply(message)
        self.decide = self._driver.agent.act
        return answer

    def close(self) -> None:
        self._forget()
        if self._folder in sys.path:
            sys.path.remove(self._folder)

    def _forget(self) -> None:
        if self._folder:
            forget(f"{Path(self._folder).parent}/")
