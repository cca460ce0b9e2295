"""Chooses where each agent runs, and keeps what successive matches can share."""

import secrets
import socket
import sys
import tempfile
from collections.abc import Callable, Collection, Sequence
from contextlib import suppress
from pathlib import Path
from typing import Self, get_args

from msgspec import structs

from arena.catalogue.registry import registry
from arena.entrants.entrant import AGAIN, Entrant
from arena.entrants.source import Fetch, Source
from arena.errors import InputError, unknown
from arena.hosting.agent_side.driver import Load
from arena.hosting.faults import FaultError
from arena.hosting.inline_player import InlinePlayer
from arena.hosting.log import Log
from arena.hosting.needs import check_learners, check_searchers
from arena.hosting.player import Player
from arena.hosting.players import Players
from arena.hosting.process.fork_client import Child, ForkClient, cannot_confine
from arena.hosting.process.preload import sort_imports
from arena.hosting.process.requests import Execute, Fork
from arena.hosting.programs.building import Program, Project
from arena.hosting.programs.line_wire import LineWire
from arena.hosting.programs.program_player import ProgramPlayer, UnstartedProgram
from arena.hosting.programs.toolchains import MissingToolError
from arena.hosting.sandbox.policy import Policy
from arena.hosting.sandbox.scratch import erase
from arena.hosting.streaming.stream_player import StreamPlayer
from arena.hosting.streaming.wire import FrameWire
from arena.hosting.submissions import Submissions
from arena.inputs.rules import public_rules
from arena.plans.conditions import Conditions, Host
from arena.records.notes import NoteLog
from arena_protocols.framing import Pipes

HOSTS = get_args(Host)


def host_of(source: Source, host: Host) -> Host:
    """Where a local agent runs. `auto` trusts only this distribution's own agents."""
    if host not in HOSTS:  # a caller's misspelling must not leave an agent unconfined
        raise unknown("host", str(host), HOSTS)
    if source.kind == "broken":
        return "inline"
    if host == "auto":
        return "inline" if source.is_own else "confined"
    if host == "inline" and source.is_program:
        return "process"
    return host


def require_confinement() -> None:
    """Refuse at once on a machine that cannot confine."""
    if sys.platform == "win32":
        raise cannot_confine("it takes Linux")
    from arena.hosting.sandbox.confine import obstacle

    if reason := obstacle():
        raise cannot_confine(reason)


class Hosts:
    """One worker's fork servers, submissions and builds, all made on first use.

    The entrants whose labels are `trusted` run unconfined. No plan or file can name them, so
    whoever makes this object alone decides that.
    """

    def __init__(self, trusted: Collection[str] = ()) -> None:
        self._trusted = trusted
        self._root: Path | None = None
        self._fork_clients: dict[bool, ForkClient] = {}
        self._submissions: Submissions | None = None
        self._programs: dict[tuple[Source, bool], Program | FaultError] = {}
        self._barring: dict[tuple[str, Source], Source] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        for client in self._fork_clients.values():
            client.close()
        if self._root:
            erase(self._root)
        self._root, self._fork_clients, self._submissions, self._programs = None, {}, None, {}

    def host_for(self, terms: Conditions, entrant: Entrant) -> Host:
        """Give where a local entrant runs."""
        host = host_of(entrant.source, terms.host)
        is_trusted = entrant.label.removesuffix(AGAIN) in self._trusted
        return "process" if host == "confined" and is_trusted else host

    def open(
        self,
        terms: Conditions,
        entrant: Entrant,
        seed: int,
        fetch: Fetch,
        note_log: NoteLog,
        stream: socket.socket | None = None,
        learner: bool = False,
    ) -> Player:
        """A fresh player for an entrant: at the end of `stream` if there is one, else local."""
        if stream is not None:
            return StreamPlayer(note_log, None, FrameWire(stream), terms.limits)
        entrant = self._unless_barred(terms, entrant, fetch)
        load = self.load_message(terms, entrant, seed, fetch)
        player = self._local_player(terms, entrant, load, fetch, note_log, learner)
        player.log.may_hold_keys = self.host_for(terms, entrant) != "confined"
        return player

    def _local_player(
        self,
        terms: Conditions,
        entrant: Entrant,
        load: Load,
        fetch: Fetch,
        note_log: NoteLog,
        learner: bool,
    ) -> Player:
        if self.host_for(terms, entrant) == "inline":
            return InlinePlayer(note_log, load)
        if not entrant.source.is_program:
            pipes, child = self.fork(terms, entrant, fetch, learner)
            return StreamPlayer(note_log, load, FrameWire(pipes), terms.limits, child)
        log = Log()
        try:
            program = self.build(terms, entrant, fetch)
        except FaultError as fault:
            return UnstartedProgram(note_log, load, fault)
        if learner:
            return UnstartedProgram(note_log, load, None)
        wire, child = self.execute(terms, entrant, program, load, log.write)
        return ProgramPlayer(note_log, load, wire, terms.limits, child, log)

    def load_message(self, terms: Conditions, entrant: Entrant, seed: int, fetch: Fetch) -> Load:
        """The message that builds an entrant's agent. A submission is unpacked first."""
        if any(client.lost for client in self._fork_clients.values()):
            self.close()
        source, folder = entrant.source, None
        if source.kind == "remote":
            raise InputError(
                f"{entrant.label} played from its own machine, so its code is not here"
            )
        if source.kind == "submission":
            if self.host_for(terms, entrant) != "inline":
                self._fork_client(terms, entrant)  # It removes the unpacked files after a kill.
            folder = str(self._unpacked().get(source.content, fetch).folder)
        return Load(source, entrant.parameters, folder, seed, terms.limits, terms.strict)

    def fork(
        self, terms: Conditions, entrant: Entrant, fetch: Fetch, learner: bool
    ) -> tuple[Pipes, Child]:
        """Start a process for a Python agent. It waits for its `Load` message on the stream."""
        source, client = entrant.source, self._fork_client(terms, entrant)
        if source.kind == "submission":
            unpacked = self._unpacked().get(source.content, fetch)
            folder, imports = str(unpacked.folder), unpacked.imports
        else:
            folder, imports = None, sort_imports([source.module])
        policy = None
        if client.confines:
            policy = Policy(readable=(folder,) if folder else (), resources=terms.resources)
        rules = public_rules(registry().arenas[terms.arena], terms.rules) if learner else None
        code = registry().unpackaged.get(terms.arena)
        packed = code.packed if code else None
        return client.fork(Fork(policy, folder, terms.arena, *imports, rules, packed))

    def build(self, terms: Conditions, entrant: Entrant, fetch: Fetch) -> Program:
        """Give an entrant's program, ready to run. What the entrant got wrong is a `FaultError`."""
        client = self._fork_client(terms, entrant)
        key = entrant.source, client.confines
        if key not in self._programs:
            try:
                self._programs[key] = self._project(entrant, fetch).make(
                    entrant.source.content,
                    self._unpacked(),
                    client,
                    terms.resources,
                    terms.limits.start,
                )
            except FaultError as fault:
                self._programs[key] = fault
            except MissingToolError as error:
                raise MissingToolError(f"{entrant.label}: {error}") from None
        if isinstance(program := self._programs[key], FaultError):
            raise program.with_traceback(None)
        return program

    def execute(
        self,
        terms: Conditions,
        entrant: Entrant,
        program: Program,
        load: Load,
        log: Callable[[bytes], object],
    ) -> tuple[LineWire, Child]:
        """Start a process for a program. What it prints that is no answer goes to `log`."""
        client = self._fork_client(terms, entrant)
        policy = program.policy(terms.resources) if client.confines else None
        command = program.invocation.command(terms.resources.memory, client.confines, load.seed)
        incoming, outgoing, child = client.execute(Execute(policy, str(program.folder)))
        return LineWire(incoming, outgoing, command, load, log), child

    def admit(self, terms: Conditions, entrants: Sequence[Entrant], fetch: Fetch) -> None:
        """Refuse what the organiser got wrong: a missing host or toolchain, or bad parameters.

        An agent that merely fails to load is not refused. It will fault in its matches.
        """
        check_learners(terms, entrants)
        check_searchers(terms, entrants)
        self.check_tools(entrants, fetch)
        for entrant in entrants:
            if self.host_for(terms, entrant) == "confined":
                require_confinement()
            if entrant.parameters and not entrant.source.is_program:
                with Players() as players:
                    players.seat(0, self.open(terms, entrant, 0, fetch, NoteLog(lambda: 0)))
                    players.load()
                if refusal := players.by_seat[0].refusal:
                    raise InputError(f"{entrant.label}: {refusal}")

    def check_tools(self, entrants: Sequence[Entrant], fetch: Fetch) -> None:
        """Name every program whose toolchain this machine lacks."""
        missing = []
        for entrant in entrants:
            if entrant.source.is_program:
                try:
                    with suppress(FaultError):
                        self._project(entrant, fetch)
                except MissingToolError as error:
                    missing.append(f"{entrant.label}: {error}")
        if missing:
            raise MissingToolError("\n".join(missing))

    def _unless_barred(self, terms: Conditions, entrant: Entrant, fetch: Fetch) -> Entrant:
        if terms.built_ins or entrant.house or entrant.source.kind != "submission":
            return entrant
        from arena.entrants.built_ins import barring_built_ins

        if (key := (terms.arena, entrant.source)) not in self._barring:
            self._barring[key] = barring_built_ins(terms.playable_arena(), entrant.source, fetch)
        return structs.replace(entrant, source=self._barring[key])

    def _project(self, entrant: Entrant, fetch: Fetch) -> Project:
        folder = self._unpacked().get(entrant.source.content, fetch).folder
        return Project(entrant.source.module, folder)

    def _fork_client(self, terms: Conditions, entrant: Entrant) -> ForkClient:
        confines = self.host_for(terms, entrant) == "confined"
        if confines not in self._fork_clients:
            # Only the server can remove the folder after a kill, so it learns the name first.
            root = self._root or _secret_folder_name()
            client = ForkClient(root, confines)
            try:
                self._folder(root)
            except OSError:
                client.close()
                raise
            self._fork_clients[confines] = client
        return self._fork_clients[confines]

    def _folder(self, name: Path | None = None) -> Path:
        """Give the folder for submissions and scratch folders, which is made on first use."""
        if self._root is None:
            name = name or _secret_folder_name()
            name.mkdir(0o700)
            self._root = name
        return self._root

    def _unpacked(self) -> Submissions:
        self._submissions = self._submissions or Submissions(self._folder() / "submissions")
        return self._submissions


def _secret_folder_name() -> Path:
    return Path(tempfile.gettempdir(), f"arena-{secrets.token_hex(8)}").resolve()
