"""Asking all the players that are at the end of a stream at once, so that they think together."""

import select
from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

from arena_protocols.agent_messages import Message, Observe

if TYPE_CHECKING:
    from arena.hosting.stream_player import StreamPlayer


class Streams:
    """After a question, each player that was asked holds an answer or a fault."""

    def __init__(self) -> None:
        self.by_seat: dict[int, StreamPlayer] = {}
        self.poller = select.poll()
        self._owners: dict[int, StreamPlayer] = {}

    def add(self, seat: int, player: "StreamPlayer") -> None:
        self.by_seat[seat] = player
        for descriptor in player.descriptors:
            self.poller.register(descriptor, select.POLLIN)
            self._owners[descriptor] = player

    def send(self, messages: Mapping[int, Message]) -> None:
        """Put a message to each of these seats."""
        self._exchange(
            [(player, messages[seat]) for seat, player in self.by_seat.items() if seat in messages]
        )

    def collect_actions(self, observations: Mapping[int, Any]) -> None:
        """Ask each of these seats that has not faulted for its action."""
        self._exchange(
            [
                (player, Observe(observations[seat]))
                for seat, player in self.by_seat.items()
                if seat in observations and player.fault is None
            ]
        )

    def _exchange(self, questions: list[tuple["StreamPlayer", Message]]) -> None:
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
            ready = self.poller.poll(max(slack, 0) * 1000)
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
