"""Asking all the players that are at the end of a stream at once, so that they think together."""

import select
import sys
from collections.abc import Mapping
from time import perf_counter
from typing import TYPE_CHECKING, Any

from arena.hosting.streaming.shared_core import SharedCore
from arena_protocols.agent_messages import Message

if TYPE_CHECKING:
    from arena.hosting.streaming.stream_player import StreamPlayer

SHORTEST_LOOK, LONGEST_LOOK = 0.004, 0.02
"""The seconds between two looks at the clocks. They grow as the wait for an answer does."""
LOOK_PER_PLAYER = 0.0005
"""A look costs about a twentieth of this for each player that is awaited."""
LONGEST_GAP = 0.05
"""The referee never chooses to sleep this long. The rest of a longer gap is a pause."""


class Streams:
    """After a question, each player that was asked holds an answer or a fault.

    With `share_core`, the calling thread may be kept on one core until `close`.
    """

    def __init__(self, share_core: bool = False) -> None:
        self._may_share_core = share_core and sys.platform == "linux"
        self._core: SharedCore | None = None
        self._turns = 0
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
            self._owners[descriptor] = player
            if descriptor != player.wire.outgoing or descriptor == player.wire.incoming:
                self.poller.register(descriptor, select.POLLIN)
        if self._may_share_core and player.child:
            self._core = self._core or SharedCore()
            self._core.agents[player.child.pid] = player.budget

    def forget(self, pid: int) -> None:
        """Leave alone a process that has ended, since another may get its pid."""
        if self._core:
            self._core.agents.pop(pid, None)

    def close(self) -> None:
        if self._core:
            self._core.release()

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
        now = self._await_answers()
        self._turns += 1
        if self._core and now >= self._core.review_at:
            self._core.review(self._turns)

    def _await_answers(self) -> float:
        """Gives the time at which the last answer came."""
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
                if self._core and waited > LONGEST_LOOK:
                    self._core.release()
        return before

    def _look(self) -> None:
        """Charge everyone for the time since the last look, and end those that are past a limit."""
        states = {player: player.state() for player in self.by_seat.values()}
        # One that sleeps because the referee has yet to read or write is not keeping it waiting.
        for descriptor, _ in self.poller.poll(0):
            states[self._owners[descriptor]] = "running"
        for player, state in states.items():
            player.charge(state, self.unbilled)
        self.unbilled = 0.0
