"""An agent in the referee's own process: quick, open to a debugger, and without time limits."""

from arena.hosting.agent_side.driver import Driver, Load
from arena.hosting.agent_side.loading import unload
from arena.hosting.player import Player
from arena.hosting.streams import Streams
from arena.records.notes import NoteLog
from arena_protocols.agent_messages import Message


class InlinePlayer(Player):
    def __init__(self, note_log: NoteLog, load: Load) -> None:
        super().__init__(note_log, load)
        self._folder = load.folder
        self._driver = Driver(note_log.add)

    def attach(self, seat: int, streams: Streams) -> None:
        """The referee calls an inline agent directly, so it needs no stream."""

    def reply(self, message: Message) -> Message:
        answer = self._driver.reply(message)
        self.decide = self._driver.agent.act
        return answer

    def close(self) -> None:
        unload(self._folder)
