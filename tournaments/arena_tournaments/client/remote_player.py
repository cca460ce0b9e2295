"""Playing in a contest from one's own machine. Every match starts the agent afresh."""

import hashlib
import logging
import random
import select
import time
from collections.abc import Callable
from contextlib import closing
from functools import partial
from types import NoneType

from msgspec import Raw, structs

from arena.entrants.entrant import Entrant
from arena.entrants.source import Blobs
from arena.entrants.syntax import Given
from arena.errors import InputError, StoppedError
from arena.hosting.faults import FaultError
from arena.hosting.hosts import Hosts
from arena.hosting.programs.building import BuildError
from arena.plans.conditions import Conditions, Host
from arena_protocols import server_messages
from arena_protocols.agent_messages import VERSION, Failed, Practise
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.zmq.connection import Connection, Readers
from arena_protocols.zmq.sockets import UnreachableError
from arena_tournaments.client.connection import Client, RefusedError
from arena_tournaments.client.local_agent import (
    InlineAgent,
    LocalAgent,
    ProcessAgent,
    ProgramAgent,
    decode_opening,
)
from arena_tournaments.feed import LostError

RETRY_SECONDS = 5.0
"""The longest pause between two tries to reconnect."""
QUIET_SECONDS = 30
"""The server pings several times a second, unless a large message is on its way."""

_decode_failed = Decoder(Failed)

log = logging.getLogger("arena.connect")


class RemotePlayer:
    """One agent under one ticket. `show` gets what the agent's process prints."""

    _terms: Conditions
    _entrant: Entrant
    _blobs: Blobs

    def __init__(
        self, ticket: str, hosts: Hosts, show: Callable[[str], None] = lambda text: None
    ) -> None:
        self._ticket, self._hosts, self._show = ticket, hosts, show

    def play(self, given: Given, host: Host = "auto") -> None:
        """Play until the server refuses. Only the first connection must succeed."""
        client = Client(self._ticket)
        with client:
            self._prepare(client, given, host)
            self._connect(client, again=False)
            self._attend(client.connection)
        pause = 0.1
        while True:
            time.sleep(pause * random.SystemRandom().uniform(0.5, 1))
            pause = min(2 * pause, RETRY_SECONDS)
            try:
                with Client(self._ticket) as client:
                    self._connect(client, again=True)
                    pause = 0.1
                    self._attend(client.connection)
            except (LostError, RefusedError) as error:
                if isinstance(error, RefusedError) and not error.later:
                    raise

    def _prepare(self, client: Client, given: Given, host: Host) -> None:
        """An agent that does not even load must not replace the player's last one."""
        self._entrant, self._blobs = client.entrant(given)
        self._terms = client.conditions(host)
        if self._entrant.source.is_program:
            try:
                self._hosts.build(self._terms, self._entrant, self._blobs.__getitem__)
            except FaultError as fault:
                if isinstance(fault, BuildError):
                    self._show(fault.log)
                raise StoppedError(f"{given} does not load: {fault}") from None
            return
        answers: list[bytes] = []
        readers: Readers = {}
        with closing(self._seat(0, False, b"", answers.append, readers)) as agent:
            while not (agent.loaded or answers):
                readers[select.select(readers, (), ())[0][0]]()
        if not agent.loaded:
            try:
                failed = _decode_failed(answers[0])
            except ProtocolError:
                failed = Failed("illegal", "it sent no valid message")
            kind = InputError if failed.kind == "parameters" else StoppedError
            raise kind(f"{given} does not load: {failed.reason}")

    def _connect(self, client: Client, again: bool) -> None:
        source = self._entrant.source
        code = structs.replace(source, learner=False)
        fingerprint = hashlib.sha256(encode((code, sorted(self._entrant.parameters.items()))))
        # Where everyone practises, the flag would only make a stored entrant look like a new one.
        learner = source.learner and not self._terms.playable_arena().practice
        request = server_messages.Connect(VERSION, fingerprint.hexdigest(), again, learner)
        client.ask(request, NoneType)
        log.info("Playing %s as %s. Ctrl-C leaves.", self._terms.arena, self._entrant.label)

    def _attend(self, connection: Connection) -> None:
        """Until the connection breaks."""
        agents: dict[int, LocalAgent] = {}
        try:
            while True:
                message = connection.receive(QUIET_SECONDS)
                if type(message) is server_messages.Question:
                    if (agent := agents.get(message.conversation)) is None:
                        agents[message.conversation] = self._begin(message, connection)
                    elif agent.listening:
                        agent.ask(bytes(message.message))
                elif isinstance(message, server_messages.Over):
                    if agent := agents.pop(message.conversation, None):
                        agent.close()
                else:
                    _take(message, connection)
        except UnreachableError as error:
            log.warning("Reconnecting: %s.", error)
        finally:
            for agent in agents.values():
                agent.close()

    def _begin(self, first: server_messages.Question, connection: Connection) -> LocalAgent:
        try:
            opening = decode_opening(first.message)
        except ProtocolError as error:
            raise StoppedError(f"the server is not understood: {error}") from None

        def reply(payload: bytes) -> None:
            connection.send(server_messages.Response(first.conversation, Raw(payload)))

        practice = isinstance(opening, Practise)
        learner = isinstance(opening, Practise) or opening.product is not None
        agent = self._seat(opening.seed, learner, bytes(first.message), reply, connection.readers)
        if practice:  # after it, the agent would take an order to load other code
            agent.listening = False
        return agent

    def _seat(
        self,
        seed: int,
        learner: bool,
        opening: bytes,
        reply: Callable[[bytes], object],
        readers: Readers,
    ) -> LocalAgent:
        hosts, terms, entrant = self._hosts, self._terms, self._entrant
        fetch = self._blobs.__getitem__
        load = hosts.load_message(terms, entrant, seed, fetch)
        if hosts.host_for(terms, entrant) == "inline":
            return InlineAgent(load, opening, reply)
        if entrant.source.is_program:
            program = hosts.build(terms, entrant, fetch)
            execute = partial(hosts.execute, terms, entrant, program, load)
            return ProgramAgent(execute, opening, reply, readers, self._show)
        stream, child = hosts.fork(terms, entrant, fetch, learner)
        return ProcessAgent(load, stream, child, opening, reply, readers, self._show)


def _take(message: server_messages.FromServer, connection: Connection) -> None:
    match message:
        case server_messages.Call():
            connection.send(server_messages.Present())
        case server_messages.Result():
            fault = f" ({message.fault})" if message.fault else ""
            log.info("Match %s: %g%s", message.match, message.score, fault)
        case server_messages.Refused(later=False):
            raise RefusedError(f"the server refuses: {message.reason}")
