"""Puts questions to all the players of a match at once, so that they think at the same time."""

import select
from collections.abc import Mapping
from contextlib import ExitStack
from time import perf_counter
from typing import Any

from arena.hosting.player import Player
from arena.hosting.stream_player import Link
from arena_protocols.agent_messages import Message, Observe


class Switchboard(ExitStack):
    """The players by seat. Leaving its `with` block ends them all."""

    def __init__(self) -> None:
        super().__init__()
        self.players: dict[int, Player] = {}
        self.links: dict[int, Link] = {}
        self._poller = select.poll()
        self._owners: dict[int, Link] = {}

    def seat(self, index: int, player: Player) -> None:
        self.players[index] = player
        self.callback(player.close)
        if isinstance(player, Link):
            self.links[index], player.poller = player, self._poller
            for descriptor in player.descriptors:
                self._poller.register(descriptor, select.POLLIN)
                self._owners[descriptor] = player

    def load(self) -> None:
        """Have every local player build its agent."""
        loads = {seat: player.load for seat, player in self.players.items() if player.load}
        self.tell(loads, "loading")

    def tell(self, messages: Mapping[int, Message], when: str) -> dict[int, Message]:
        """The answers of the players that have not faulted, before or now."""
        asked = {seat: each for seat, each in messages.items() if self.players[seat].fault is None}
        if self.links:
            self._exchange(
                [(link, asked[seat]) for seat, link in self.links.items() if seat in asked]
            )
        answers = {}
        for seat, message in asked.items():
            try:
                answers[seat] = self.players[seat].reply(message)
            except BaseException as error:
                self.players[seat].blame(error, when)
        return answers

    def ask(self, observations: Mapping[int, Any]) -> None:
        """Wait until `decide` has an action or a fault for each linked seat that is asked."""
        self._exchange(
            [
                (link, Observe(observations[seat]))
                for seat, link in self.links.items()
                if seat in observations and link.fault is None
            ]
        )

    def _exchange(self, questions: list[tuple[Link, Message]]) -> None:
        """Each link pays for the waiting and for its own bytes, and never for a rival's."""
        slack, pending = 3600.0, []
        before = perf_counter()
        for link, message in questions:
            link.ask(message)
            now = perf_counter()
            slack, before = min(slack, link.charge(now - before)), now
            if link.waiting:
                pending.append(link)
        while pending:
            ready = self._poller.poll(max(slack, 0) * 1000)
            now = perf_counter()
            waited, before = now - before, now
            own: dict[Link, float] = {}
            for descriptor, events in ready:
                link = self._owners[descriptor]
                link.attend(descriptor, events)
                now = perf_counter()
                own[link], before = own.get(link, 0.0) + now - before, now
            slack, still = 3600.0, []
            for link in pending:
                left = link.charge(waited + own.get(link, 0.0))
                if link.waiting:
                    slack = min(slack, left)
                    still.append(link)
            pending = still
