"""The feed of a server, by ticket."""

from typing import TypeVar

from msgspec import Raw

from arena.errors import InputError
from arena.records.view import LiveMatch
from arena_protocols import server_messages
from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import Decoder, encode
from arena_tournaments.client.connection import QUICK_SECONDS, Client, RefusedError, parse_ticket
from arena_tournaments.feed import Details, LostError, Page, Query, Replay, State

T = TypeVar("T")

_decode_state: Decoder[State | None] = Decoder(State | None)
_decode_live: Decoder[LiveMatch | None] = Decoder(LiveMatch | None)


class TicketFeed:
    """The spectator asks and the server answers, so one that stalls is sent nothing at all.

    It connects on first use, and again after a loss. A revoked ticket shows as lost, with why.
    """

    def __init__(self, ticket: str) -> None:
        parse_ticket(ticket)
        self._ticket = ticket
        self._client: Client | None = None
        self._state: State | None = None
        self.number = 0
        """Of the last update. A restarted server counts from 1 again."""

    def state(self) -> State:
        try:
            update = self._ask(
                server_messages.GetState(VERSION, self.number), server_messages.Update
            )
        except InputError as error:
            raise LostError(str(error)) from None
        self._state, self.number = _decode_state(update.state) or self._state, update.number
        assert self._state
        return self._state

    def matches(self, query: Query) -> Page:
        return self._ask(server_messages.GetMatches(VERSION, Raw(encode(query))), Page)

    def match(self, number: int) -> Replay:
        return self._ask(server_messages.GetMatch(VERSION, number), Replay)

    def entrant(self, label: str) -> Details:
        return self._ask(server_messages.GetEntrant(VERSION, label), Details)

    def live(self, following: str | None = None) -> LiveMatch | None:
        try:
            return _decode_live(self._ask(server_messages.GetLive(VERSION, following), Raw))
        except InputError:  # a server that does not know the request
            return None

    def close(self) -> None:
        if self._client:
            self._client.close()
        self._client, self.number = None, 0

    def _ask(self, request: server_messages.Request, kind: type[T]) -> T:
        try:
            self._client = self._client or Client(self._ticket)
            return self._client.ask(request, kind, QUICK_SECONDS)
        except LostError:
            self.close()
            raise
        except RefusedError as error:
            lost = error.later or self._client is None
            raise (LostError if lost else InputError)(str(error)) from None
