"""The players of one match, wherever each of them runs."""

from collections.abc import Mapping
from contextlib import ExitStack
from typing import Any

from arena.hosting.faults import NOT_THE_AGENTS
from arena.hosting.player import Player
from arena.hosting.streaming.streams import Streams
from arena.records.results import Stage
from arena_protocols.agent_messages import Message


class Players(ExitStack):
    """The players by seat. Leaving its `with` block ends them all."""

    def __init__(self, share_core: bool = False) -> None:
        super().__init__()
        self.by_seat: dict[int, Player] = {}
        self.streams = Streams(share_core)
        self.callback(self.streams.close)

    def __exit__(self, *details: Any) -> None:
        super().__exit__(*details)
        if details[0] is None:
            for player in self.by_seat.values():
                player.check_machine()

    def seat(self, index: int, player: Player) -> None:
        self.by_seat[index] = player
        self.callback(player.close)
        player.attach(index, self.streams)

    def faulted(self) -> set[int]:
        """The seats that have faulted so far."""
        return {seat for seat, player in self.by_seat.items() if player.fault}

    def load(self) -> None:
        """Have every local player build its agent."""
        loads = {seat: player.load for seat, player in self.by_seat.items() if player.load}
        self.send_all(loads, "loading")

    def send_all(self, messages: Mapping[int, Message], stage: Stage) -> dict[int, Message]:
        """Give the answers of the players that have not faulted, before or now."""
        asked = {seat: each for seat, each in messages.items() if self.by_seat[seat].fault is None}
        if self.streams.by_seat:
            self.streams.send(asked)
        answers = {}
        for seat, message in asked.items():
            try:
                answers[seat] = self.by_seat[seat].reply(message)
            except NOT_THE_AGENTS:
                raise
            except BaseException as error:
                self.by_seat[seat].blame(error, stage)
        return answers
