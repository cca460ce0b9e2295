"""Chooses where each agent runs, and keeps what successive matches can share."""

import socket
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path
from typing import Self, get_args

from arena.catalogue.registry import registry
from arena.entrants.entrant import Entrant
from arena.entrants.source import Fetch, Source
from arena.entrants.submission import unpack, write_files
from arena.errors import InputError, MachineError, unknown
from arena.hosting.agent_side.driver import Load
from arena.hosting.inline_player import InlinePlayer
from arena.hosting.player import Player
from arena.hosting.players import Players
from arena.hosting.process.fork_client import Child, Fork, ForkClient, cannot_confine
from arena.hosting.process.preload import slow_imports
from arena.hosting.sandbox.scratch import erase
from arena.hosting.stream_player import StreamPlayer
from arena.hosting.wire import FrameWire
from arena.inputs.rules import has_task, public_rules
from arena.plans.conditions import Conditions, Host
from arena.records.notes import NoteLog

HOSTS = get_args(Host)


def host_of(source: Source, host: Host) -> Host:
    """Where a local agent runs. `auto` trusts only this distribution's own agents."""
    if host not in HOSTS:  # a caller's misspelling must not leave an agent unconfined
        raise unknown("host", str(host), HOSTS)
    if source.kind == "broken":
        return "inline"
    if host == "auto":
        return "inline" if source.is_own else "confined"
    return host


def require_confinement() -> None:
    """Refuse at once on a machine that cannot confine."""
    if sys.platform == "win32":
        raise cannot_confine("it takes Linux")
    from arena.hosting.sandbox.confine import obstacle

    if reason := obstacle():
        raise cannot_confine(reason)


class Hosts:
    """One worker's template process and unpacked submissions, both made on first use."""

    def __init__(self) -> None:
        self._root: Path | None = None
        self._fork_client: ForkClient | None = None
        self._submissions: dict[str, tuple[str, list[str]]] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        if self._fork_client:
            self._fork_client.close()
        if self._root:
            erase(self._root)
        self._root, self._fork_client, self._submissions = None, None, {}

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
        load = self.load_message(terms, entrant, seed, fetch)
        if host_of(entrant.source, terms.host) == "inline":
            return InlinePlayer(note_log, load)
        stream, child = self.fork(terms, entrant.source, fetch, learner)
        return StreamPlayer(note_log, load, FrameWire(stream), terms.limits, child)

    def load_message(self, terms: Conditions, entrant: Entrant, seed: int, fetch: Fetch) -> Load:
        """The message that builds an entrant's agent. A submission is unpacked first."""
        if self._fork_client and self._fork_client.lost:
            self.close()
        source, folder = entrant.source, None
        if source.kind == "remote":
            raise InputError(
                f"{entrant.label} played from its own machine, so its code is not here"
            )
        if source.kind == "submission":
            folder, _ = self._unpacked(source.content, fetch)
        return Load(source, entrant.parameters, folder, seed, terms.limits)

    def fork(
        self, terms: Conditions, source: Source, fetch: Fetch, learner: bool
    ) -> tuple[socket.socket, Child]:
        """Start a process for an agent. It waits for its `Load` message on the stream."""
        folder = None
        imports: list[str] = []
        if source.kind == "submission":
            folder, imports = self._unpacked(source.content, fetch)
        elif source.is_own:
            imports = [source.module]
        self._fork_client = self._fork_client or ForkClient(self._folder())
        rules = public_rules(registry().arenas[terms.arena], terms.rules) if learner else None
        confined = host_of(source, terms.host) == "confined"
        return self._fork_client.fork(Fork(confined, folder, terms.arena, imports, rules))

    def admit(self, terms: Conditions, entrants: Sequence[Entrant], fetch: Fetch) -> None:
        """Refuse what the organiser got wrong: a host that cannot be had, or bad parameters.

        An agent that merely fails to load is not refused. It will fault in its matches.
        """
        _check_learners(terms, entrants)
        for entrant in entrants:
            if host_of(entrant.source, terms.host) == "confined":
                require_confinement()
            if entrant.parameters:
                with Players() as players:
                    players.seat(0, self.open(terms, entrant, 0, fetch, NoteLog(lambda: 0)))
                    players.load()
                if refusal := players.by_seat[0].refusal:
                    raise InputError(f"{entrant.label}: {refusal}")

    def _folder(self) -> Path:
        self._root = self._root or Path(tempfile.mkdtemp(prefix="arena-")).resolve()
        return self._root

    def _unpacked(self, content: str, fetch: Fetch) -> tuple[str, list[str]]:
        if content not in self._submissions:
            files = unpack(fetch(content))
            try:
                folder = self._folder() / f"submission-{len(self._submissions)}"
                write_files(files, folder)
            except OSError as error:
                raise MachineError(f"cannot unpack a submission: {error}") from None
            self._submissions[content] = str(folder), slow_imports(files)
        return self._submissions[content]


def _check_learners(terms: Conditions, entrants: Sequence[Entrant]) -> None:
    """Refuse a registered learner where the rules leave it nothing to practise on."""
    arena = terms.playable_arena()
    if not has_task(arena, terms.rules):
        entries = registry().agents(arena).items.values()
        learners = {entry.reference for entry in entries if entry.arena is None}
        for entrant in entrants:
            if entrant.source.target in learners:
                raise InputError(
                    f"{entrant.label} is a learner, and {arena.name} has no practice task under "
                    f"these rules. See `arena list {arena.name}`."
                )
