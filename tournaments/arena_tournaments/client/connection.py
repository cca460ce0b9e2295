"""Asking a server, with a ticket: uploads, standings and logs."""

import time
from typing import Any, Self, TypeVar

from msgspec import Raw, convert

from arena.catalogue.registry import registry
from arena.checks.agent import Verdict
from arena.definition import Arena, TimeLimits
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.source import Blobs, Source
from arena.entrants.submission import MAIN, pack
from arena.entrants.syntax import Given, parse_entries
from arena.errors import InputError, StoppedError
from arena.hosting.hosts import Hosts
from arena.limits import Resources
from arena.match.debug import Rerun
from arena.match.transcript import Transcript, rerun
from arena.plans.conditions import Conditions, Host
from arena_protocols import server_messages
from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.server_messages import Contest, Refused, Reply
from arena_protocols.tickets import Ticket
from arena_protocols.zmq.connection import Connection, DeniedError
from arena_protocols.zmq.sockets import UnreachableError
from arena_tournaments.feed import LostError
from arena_tournaments.rating.rate import Ratings
from arena_tournaments.results import Results
from arena_tournaments.server.storage import Upload
from arena_tournaments.store.logs import Logs

T = TypeVar("T")

QUICK_SECONDS = 5.0
"""For an answer that takes the server no work."""
READING_SECONDS = 60.0
CHECK_SECONDS = 7_200.0
"""A learner practises in its check. A server that goes meanwhile is noticed at once."""


class RefusedError(StoppedError):
    """The server said no. If `later`, it may say yes after a wait."""

    def __init__(self, reason: str, later: bool = False) -> None:
        super().__init__(reason)
        self.later = later


def parse_ticket(text: str) -> Ticket:
    try:
        return Ticket.parse(text)
    except ProtocolError as error:
        raise InputError(str(error)) from None


class Client:
    """One connection. It raises `LostError` or `RefusedError`, and after the first is useless."""

    def __init__(self, ticket: str) -> None:
        try:
            self.connection = Connection(parse_ticket(ticket))
        except UnreachableError as error:
            raise LostError(str(error)) from None
        except DeniedError as error:
            raise RefusedError(str(error)) from None
        try:
            self.contest = self.ask(server_messages.About(VERSION), Contest, QUICK_SECONDS)
        except BaseException:
            self.close()
            raise

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self.connection.close()

    def ask(
        self, request: server_messages.Request, kind: type[T], seconds: float = READING_SECONDS
    ) -> T:
        deadline = time.monotonic() + seconds
        try:
            self.connection.send(request)
            answer = None
            while not isinstance(answer, Reply | Refused):
                answer = self.connection.receive(deadline - time.monotonic())
            if isinstance(answer, Refused):
                raise RefusedError(f"the server refuses: {answer.reason}", answer.later)
            return Decoder(kind)(answer.value)
        except UnreachableError as error:
            raise LostError(str(error)) from None
        except ProtocolError as error:
            raise LostError(f"the server is not understood: {error}") from None

    def standings(self) -> Results:
        return self.ask(server_messages.GetStandings(VERSION), Results)

    def ratings(self) -> Ratings:
        return self.ask(server_messages.GetRatings(VERSION), Ratings)

    def logs(self, entrant: str | None = None, everything: bool = False) -> list[Logs]:
        return self.ask(server_messages.GetLogs(VERSION, entrant, everything), list[Logs])

    def uploads(self) -> list[Upload]:
        return self.ask(server_messages.GetUploads(VERSION), list[Upload])

    def rerun(
        self, match: str, given: Given | None, hosts: Hosts, host: Host
    ) -> tuple[Transcript, Rerun]:
        """Run the holder's agent here on what it saw in a match, or run the agent `given`."""
        asked = server_messages.GetTranscript(VERSION, match[:64])
        transcript, packed = self.ask(asked, tuple[Transcript, bytes | None])
        entrant = transcript.entrant
        if given is not None and given != self.contest.name:
            entrant, blobs = self.entrant(given)
        elif entrant.source.kind == "remote":
            raise InputError("the server has no code of a remote agent. Name its file after MATCH.")
        else:
            blobs = {entrant.source.content: packed} if packed else {}
        return transcript, rerun(
            transcript, self.conditions(host), entrant, hosts, blobs.__getitem__
        )

    def conditions(self, host: Host) -> Conditions:
        """The contest's public conditions, for an agent that runs on this machine."""
        about, times = self.contest, TimeLimits(**self.contest.limits)
        name = self.arena().name
        return Conditions(name, about.version, about.rules, times, host, resources=self.resources())

    def arena(self) -> Arena[Any]:
        """The contest's arena, as it is installed here."""
        name, version = self.contest.arena, self.contest.version
        arena = registry().arenas.items.get(name)
        if arena is None or arena.version != version:
            raise InputError(f"this contest needs version {version} of the {name} arena installed")
        return arena

    def resources(self) -> Resources:
        """The contest's limits on size."""
        return convert(self.contest.resources, Resources)

    def entrant(self, given: Given) -> tuple[Entrant, Blobs]:
        """One agent, under the ticket's name."""
        if self.contest.spectator:
            raise RefusedError("a spectator's ticket cannot enter an agent")
        blobs: Blobs = {}
        size = self.resources().submission
        entrants = resolve_entrants(self.arena(), parse_entries([given]), blobs=blobs, size=size)
        if len(entrants) != 1:
            raise InputError(f"a ticket enters one agent, and {given} names {len(entrants)}")
        source, parameters = entrants[0].source, entrants[0].parameters
        if source.kind == "broken":
            raise InputError(source.reference)
        return Entrant(0, self.contest.name, source, parameters), blobs

    def submit(self, given: Given) -> Verdict:
        """Upload an agent, and wait for its check. If that passes, the agent has entered."""
        entrant, blobs = self.entrant(given)
        reference = entrant.source.reference
        if entrant.source.kind == "submission":
            packed = blobs[entrant.source.content]
        else:  # an installed agent, which the server confines like any other upload
            _, packed = pack(reference, {MAIN: _importing(entrant.source).encode()})
            reference = f"{MAIN}:Entered"
        upload = server_messages.Submit(VERSION, reference, Raw(encode(entrant.parameters)), packed)
        return self.ask(upload, Verdict, CHECK_SECONDS)


def _importing(source: Source) -> str:
    """The text of a submission in which `Entered` is an installed agent."""
    if source.kind == "registered":
        call = f"agent_class({source.arena!r}, {source.reference!r})"
        return f"from arena import agent_class\n\nEntered = {call}\n"
    module, _, name = source.reference.rpartition(":")
    return f"from {module} import {name} as Entered\n"
