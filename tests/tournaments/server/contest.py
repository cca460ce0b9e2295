"""A real server on loopback, with its players."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from arena_tournaments import load
from arena_tournaments.server.tickets import invite
from arena_tournaments.store.reader import Reader
from tests.processes import ARENA, eventually

EXAMPLE = Path(__file__).parents[3] / "examples" / "client.py"


class Server:
    """`words` follow `arena serve`. Leaving its `with` block ends every process that it started."""

    def __init__(self, home, *words):
        self.home, self.folder, self.words = home, home / "contest", list(map(str, words))
        self.processes = []

    def __enter__(self):
        return self

    def __exit__(self, *error):
        for process in self.processes:
            process.kill()
            process.wait()

    def spawn(self, *command, **environment):
        """A process whose `said()` is its output so far."""
        log = self.home / f"process-{len(self.processes)}.log"
        with log.open("w") as stream:
            process = subprocess.Popen(
                list(map(str, command)), stdout=stream, stderr=stream, env=os.environ | environment
            )
        process.said = log.read_text
        self.processes.append(process)
        return process

    def start(self):
        options = "--dir", self.folder, "--bind", "127.0.0.1:0", "--workers", 1
        self.process = self.spawn(*ARENA, "serve", *self.words, *options)
        eventually(lambda: "Serving" in self.process.said() or self.process.poll() is not None)
        assert self.process.poll() is None, self.process.said()
        return self

    def kill(self):
        self.process.kill()
        self.process.wait()

    def invite(self, name, spectator=False):
        return invite(self.folder, name, spectator).text()

    def connect(self, entrant, ticket, *options):
        player = self.spawn(*ARENA, "connect", entrant, *options, ARENA_TICKET=ticket)
        eventually(lambda: "Playing" in player.said() or player.poll() is not None)
        assert player.poll() is None, player.said()
        return player

    def example(self, ticket):
        return self.spawn(sys.executable, "-P", EXAMPLE, ticket)

    def standings(self):
        """By label."""
        return {line.entrant: line for line in load(self.folder).standings}

    def played(self, label, matches=1):
        """An entrant's line, once it has this many matches that count."""
        return eventually(
            lambda: (line := self.standings().get(label)) and line.matches >= matches and line, 60
        )

    def rest(self):
        """Wait until the ladder's last word is that it rests."""
        eventually(lambda: "rests" in self.process.said().splitlines()[-1], 60)

    def provisional(self):
        """By label."""
        return {line.entrant: line for line in load(self.folder).provisional}

    def ranked(self, *labels):
        """The standings, once they are those of the current agents of exactly these labels."""

        def look():
            results = load(self.folder)
            lines = {line.entrant: line for line in results.standings}
            return set(lines) == set(labels) and not results.provisional and lines

        return eventually(look, 60)

    def count(self):
        with Reader(self.folder) as reader:
            return reader.count()


@pytest.fixture
def contest(tmp_path):
    """Starts one server: `contest("dilemma", "--seeds", 2)`."""
    with Server(tmp_path) as server:

        def start(*words):
            server.words = list(map(str, words))
            return server.start()

        yield start
