"""Asking all the players that are at the end of a stream at once, so that they think together."""

import select
from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

from arena_protocols.agent_messages import Message

if TYPE_CHECKING:
    from arena.hosting.stream_player import StreamPlayer

SHORTEST_LOOK, LONGEST_LOOK = 0.004, 0.02
"""The seconds between two looks at the clocks. They grow as the wait for an answer does."""
LOOK_PER_PLAYER = 0.0005
"""A look costs about a twentieth of this for each player that is awaited."""
LONGEST_GAP = 0.05
"""The referee never chooses to sleep this long. The rest of a longer gap is a pause."""


class Streams:
    """After a question, each player that was asked holds an answer or a fault."""

    def __init__(self) -> None:
        self.by_seat: dict[int, StreamPlayer] = {}
        self.poller = select.poll()
        self.awaited = 0
        """How many players owe an answer. They keep this count themselves."""
        self.unbilled = 0.0
        """The seconds of waiting since the question, or since the last look."""
        self._owners: dict[int, StreamPlayer] = {}

    def add(self, seat: int, player: "StreamPlayer") -> None:
        self.by_seat[seat] = player
        for descriptor in player.descriptors:
            self.poller.register(descriptor, select.POLLIN)
            self._owners[descriptor] = player

    def send(self, messages: Mapping[int, Message]) -> None:
        """Put a message to each of these seats."""
        for seat, player in self.by_seat.items():
            if seat in messages:
                player.ask(messages[seat])
        self._await_answers()

    def collect_actions(self, observations: Mapping[int, Any]) -> None:
        """Ask each of these seats that has not faulted for its action."""
        for seat, player in self.by_seat.items():
            if seat in observations:
                player.observe(observations[seat])
        self._await_answers()

    def _await_answers(self) -> None:
        waited = self.unbilled = 0.0
        look_after = SHORTEST_LOOK
        before = perf_counter()
        while self.awaited:
            ready = self.poller.poll(1000 * look_after)
            now = perf_counter()
            self.unbilled += min(now - before, LONGEST_GAP)
            before = now
            for descriptor, events in ready:
                self._owners[descriptor].attend(descriptor, events)
            if self.unbilled >= look_after and self.unbilled >= LOOK_PER_PLAYER * self.awaited:
                waited += self.unbilled
                self._look()
                look_after = min(max(SHORTEST_LOOK, waited / 4), LONGEST_LOOK)

    def _look(self) -> None:
        """Charge everyone for the time since the last look, and end those that are past a limit."""
        states = {player: player.state() for player in self.by_seat.values()}
        # One that sleeps because the referee has yet to read or write is not keeping it waiting.
        for descriptor, _ in self.poller.poll(0):
            states[self._owners[descriptor]] = "running"
        for player, state in states.items():
            player.charge(state, self.unbilled)
        self.unbilled = 0.0
