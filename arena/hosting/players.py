"""Puts questions to all the players of a match at once, so that they think at the same time."""

import select
from collections.abc import Mapping
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from arena.hosting.player import Player
from arena.hosting.stream_player import StreamPlayer
from arena_protocols.agent_messages import Message, Observe


class Players(ExitStack):
    """The players by seat. Leaving its `with` block ends them all."""

    def __init__(self) -> None:
        super().__init__()
        self.by_seat: dict[int, Player] = {}
        self.streamed: dict[int, StreamPlayer] = {}
        self._poller = select.poll()
        self._owners: dict[int, StreamPlayer] = {}

    def seat(self, index: int, player: Player) -> None:
        self.by_seat[index] = player
        self.callback(player.close)
        if isinstance(player, StreamPlayer):
            self.streamed[index], player.poller = player, self._poller
            for descriptor in player.descriptors:
                self._poller.register(descriptor, select.POLLIN)
                self._owners[descriptor] = player

    def load(self) -> None:
        """Have every local player build its agent."""
        loads = {seat: player.load for seat, player in self.by_seat.items() if player.load}
        self.send_all(loads, "loading")

    def send_all(self, messages: Mapping[int, Message], when: str) -> dict[int, Message]:
        """The answers of the players that have not faulted, before or now."""
        asked = {seat: each for seat, each in messages.items() if self.by_seat[seat].fault is None}
        if self.streamed:
            self._exchange(
                [(player, asked[seat]) for seat, player in self.streamed.items() if seat in asked]
            )
        answers = {}
        for seat, message in asked.items():
            try:
                answers[seat] = self.by_seat[seat].reply(message)
            except BaseException as error:
                self.by_seat[seat].blame(error, when)
        return answers

    def collect_actions(self, observations: Mapping[int, Any]) -> None:
        """Wait until `decide` has an action or a fault for each linked seat that is asked."""
        self._exchange(
            [
                (player, Observe(observations[seat]))
                for seat, player in self.streamed.items()
                if seat in observations and player.fault is None
            ]
        )

    def _exchange(self, questions: list[tuple[StreamPlayer, Message]]) -> None:
        """Each player pays for the waiting and for its own bytes, and never for a rival's."""
        slack, pending = 3600.0, []
        before = perf_counter()
        for player, message in questions:
            player.ask(message)
            now = perf_counter()
            slack, before = min(slack, player.charge(now - before)), now
            if player.waiting:
                pending.append(player)
        while pending:
            ready = self._poller.poll(max(slack, 0) * 1000)
            now = perf_counter()
            waited, before = now - before, now
            own: dict[StreamPlayer, float] = {}
            for descriptor, events in ready:
                player = self._owners[descriptor]
                player.attend(descriptor, events)
                now = perf_counter()
                own[player], before = own.get(player, 0.0) + now - before, now
            slack, still = 3600.0, []
            for player in pending:
                left = player.charge(waited + own.get(player, 0.0))
                if player.waiting:
                    slack = min(slack, left)
                    still.append(player)
            pending = still
