"""Playing in a contest from one's own machine. Every match starts the agent afresh."""

import hashlib
import logging
import os
import random
import socket
import threading
import time
from collections.abc import Callable
from contextlib import suppress
from types import NoneType

from msgspec import Raw

from arena.definition import TimeLimits
from arena.entrants import Entrant, Given
from arena.errors import InputError, StoppedError
from arena.hosting.hosts import Hosts
from arena.hosting.link import Link
from arena.hosting.serving import serve
from arena.notebook import Notebook
from arena.plans import Conditions, Host
from arena.sources import Blobs
from arena_protocols import contest
from arena_protocols.channel import CHUNK, Channel, frame
from arena_protocols.codec import Decoder, ProtocolError, encode
from arena_protocols.messages import VERSION, Failed, Practise, Ready, Start
from arena_protocols.network import Line, UnreachableError
from arena_tournaments.feed import LostError
from arena_tournaments.server.client import Client, RefusedError

RETRY_SECONDS = 5.0
"""The longest pause between two tries to reconnect."""
QUIET_SECONDS = 30
"""The server pings several times a second, unless a large message is on its way."""

_decode_opening: Decoder[Start | Practise] = Decoder(Start | Practise)
_decode_loaded: Decoder[Ready | Failed] = Decoder(Ready | Failed)
_READY = encode(Ready())
_EXITED = encode(Failed("exit", "its process ended"))

log = logging.getLogger("arena.connect")


class _Sitting:
    """The agent in one conversation: a child process or, inline, a thread.

    A thread needs no `fork` or `poll`, and leaves the connection attended while the agent thinks.
    """

    def __init__(self, remote: "RemotePlayer", seed: int, learner: bool) -> None:
        self.player = remote.hosts.open(
            remote.terms,
            remote.entrant,
            seed,
            remote.blobs.__getitem__,
            Notebook(lambda: 0),
            learner=learner,
        )
        self.output = None
        self.listening = False
        if isinstance(self.player, Link):
            assert self.player.child
            stream, self.output = self.player.stream, self.player.child.output
            self.player.descriptors.clear()  # no switchboard watches them
            stream.setblocking(True)
        else:
            stream, theirs = socket.socketpair()
            threading.Thread(target=_serve_inline, args=(theirs,), daemon=True).start()
        self.channel = Channel(stream)
        self.channel.send(self.player.load)

    def send(self, message: Raw) -> None:
        try:
            self.channel.socket.sendall(frame(bytes(message)))
        except OSError:  # reading finds that it has ended
            self.listening = False

    def read_output(self) -> bytes:
        with suppress(BlockingIOError):
            return b"" if self.output is None else os.read(self.output, CHUNK)
        return b""

    def close(self) -> None:
        self.player.close()
        self.channel.socket.close()


def _serve_inline(stream: socket.socket) -> None:
    with stream, suppress(OSError):
        serve(Channel(stream))


class RemotePlayer:
    """One agent under one ticket. `show` gets what the agent's process prints."""

    terms: Conditions
    entrant: Entrant
    blobs: Blobs
    _line: Line

    def __init__(
        self, ticket: str, hosts: Hosts, show: Callable[[str], None] = lambda text: None
    ) -> None:
        self._ticket, self.hosts, self._show = ticket, hosts, show
        self._sittings: dict[int, _Sitting] = {}
        self._ended: set[int] = set()
        """Conversations whose agent has gone, which the referee may not know yet."""

    def play(self, given: Given, host: Host = "auto") -> None:
        """Play until the server refuses. Only the first connection must succeed."""
        client = Client(self._ticket)
        with client:
            self._prepare(client, given, host)
            self._connect(client, again=False)
            self._attend(client.line)
        pause = 0.1
        while True:
            time.sleep(pause * random.SystemRandom().uniform(0.5, 1))
            pause = min(2 * pause, RETRY_SECONDS)
            try:
                with Client(self._ticket) as client:
                    self._connect(client, again=True)
                    pause = 0.1
                    self._attend(client.line)
            except (LostError, RefusedError) as error:
                if isinstance(error, RefusedError) and not error.later:
                    raise

    def _prepare(self, client: Client, given: Given, host: Host) -> None:
        """An agent that does not even load must not replace the player's last one."""
        about = client.contest
        self.entrant, self.blobs = client.entrant(given)
        times = TimeLimits(**about.limits)
        self.terms = Conditions(about.arena, about.version, about.rules, times, host)
        sitting = _Sitting(self, 0, learner=False)
        try:
            loaded = _decode_loaded(sitting.channel.receive())
        except (EOFError, ProtocolError):
            loaded = Failed("exit", "its process ended")
        finally:
            self._show_output(sitting)
            sitting.close()
        if isinstance(loaded, Failed):
            kind = InputError if loaded.kind == "parameters" else StoppedError
            raise kind(f"{given} does not load: {loaded.reason}")

    def _connect(self, client: Client, again: bool) -> None:
        identity = encode((self.entrant.source, sorted(self.entrant.parameters.items())))
        client.ask(contest.Connect(VERSION, hashlib.sha256(identity).hexdigest(), again), NoneType)
        log.info("Playing %s as %s. Ctrl-C leaves.", self.terms.arena, self.entrant.label)

    def _attend(self, line: Line) -> None:
        """Until the connection breaks."""
        self._line, self._ended = line, set()
        try:
            while True:
                message = line.receive(QUIET_SECONDS)
                if type(message) is not contest.Question:
                    self._take(message)
                elif sitting := self._sittings.get(message.conversation):
                    if sitting.listening:
                        sitting.send(message.message)
                elif message.conversation not in self._ended:
                    self._begin(message.conversation, message.message)
        except UnreachableError as error:
            log.warning("Reconnecting: %s.", error)
        finally:
            for number in list(self._sittings):
                self._end(number)

    def _take(self, message: contest.FromServer) -> None:
        match message:
            case contest.Call():
                self._line.send(contest.Present())
            case contest.Over():
                self._end(message.conversation)
                self._ended.discard(message.conversation)
            case contest.Result():
                fault = f" ({message.fault})" if message.fault else ""
                log.info("Match %s: %g%s", message.match, message.score, fault)
            case contest.Refused(later=False):
                raise RefusedError(f"the server refuses: {message.reason}")

    def _begin(self, number: int, first: Raw) -> None:
        try:
            opening = _decode_opening(first)
        except ProtocolError as error:
            raise StoppedError(f"the server is not understood: {error}") from None
        learner = isinstance(opening, Start) and opening.product is not None
        sitting = _Sitting(self, opening.seed, learner or isinstance(opening, Practise))
        self._sittings[number] = sitting
        # After a practice the agent's process would take an order to load other code.
        sitting.listening = isinstance(opening, Start)
        loading = True

        def read_answers() -> None:
            nonlocal loading
            try:
                payloads = sitting.channel.read()
            except EOFError:
                payloads = [_EXITED]  # after a last answer or a failure, the referee ignores it
                self._end(number)
            for payload in payloads:
                if loading and payload == _READY:  # the answer to our own Load
                    loading = False
                    sitting.send(first)
                else:
                    self._line.send(contest.Response(number, Raw(payload)))

        def read_output() -> None:
            if sitting.output is not None and not self._show_output(sitting):
                del readers[sitting.output]

        readers = self._line.readers
        readers[sitting.channel.socket.fileno()] = read_answers
        if sitting.output is not None:
            readers[sitting.output] = read_output

    def _end(self, number: int) -> None:
        if sitting := self._sittings.pop(number, None):
            self._ended.add(number)
            self._show_output(sitting)
            for descriptor in (sitting.output or -1, sitting.channel.socket.fileno()):
                self._line.readers.pop(descriptor, None)
            sitting.close()

    def _show_output(self, sitting: _Sitting) -> bool:
        if data := sitting.read_output():
            self._show(data.decode(errors="replace"))
        return bool(data)
