"""The server: the cost of a remote decision, and a crowded contest that runs for two minutes."""

import multiprocessing
import os
import signal
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import zmq
from zmq.utils import z85

from arena_protocols.agent_messages import VERSION
from arena_protocols.codec import encode
from arena_protocols.server_messages import Ping
from arena_protocols.tickets import Address, Ticket
from arena_protocols.zmq.connection import Connection
from arena_protocols.zmq.listener import Listener
from arena_tournaments import load
from arena_tournaments.feed import LostError, Query
from arena_tournaments.server.spectating import TicketFeed
from arena_tournaments.server.tickets import invite
from arena_tournaments.store.reader import Reader
from benchmarks.measure import Row, cpu_of
from examples import client as example
from tests.processes import ARENA

PLAYERS, SPECTATORS, SECONDS = 50, 100, 120
ROUNDS = 1_000
HOPS = 20_000


@contextmanager
def running(*words: object) -> Iterator[subprocess.Popen[bytes]]:
    """A process, once it has said its first line."""
    command = list(map(str, words))
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.STDOUT) as process:
        assert process.stdout
        process.stdout.readline()
        threading.Thread(target=process.stdout.read, daemon=True).start()
        try:
            yield process
        finally:
            process.send_signal(signal.SIGINT)
            process.wait()


@contextmanager
def serving(*words: object) -> Iterator[tuple[Path, subprocess.Popen[bytes]]]:
    with tempfile.TemporaryDirectory() as folder:
        place = "--dir", folder, "--bind", "127.0.0.1:0", "--seeds", 1_000_000
        with running(*ARENA, "serve", "dilemma", *words, *place) as server:
            yield Path(folder), server


def resident_mib(pid: int) -> float:
    return int(Path(f"/proc/{pid}/status").read_text().partition("VmRSS:")[2].split()[0]) / 1024


def matches(folder: Path) -> int:
    with Reader(folder) as reader:
        return reader.count()


def decision(*client: str, stalled: bool = False) -> float:
    """Microseconds of the server, its worker, the client and the agent, all together."""
    with serving("defector", "--set", f"rounds={ROUNDS}") as (folder, server):
        ticket = invite(folder, "remote").text()
        spectator = example.dial(invite(folder, "stalled", spectator=True).text())
        for _ in range(20_000 * stalled):
            spectator.send(encode(["state", VERSION]))
        with spectator, running(*client, ticket) as player:

            def after(count: int) -> tuple[int, float]:
                while (played := matches(folder)) < count:
                    time.sleep(0.05)
                return played, cpu_of(server.pid, player.pid)

            (first, before), (last, then) = after(2), after(22)
    return 1e6 * (then - before) / ((last - first) * ROUNDS)


def echo(ticket: Ticket) -> None:
    with closing(Connection(ticket)) as connection:
        for _ in range(HOPS + 1):
            connection.send(0)
            connection.receive(60)


def hop() -> float:
    """Microseconds of both ends for a bare encrypted round trip, which every decision needs."""
    (public, secret), (_, own) = (map(z85.decode, zmq.curve_keypair()) for _ in range(2))
    with closing(Listener(Address("127.0.0.1", 0), secret, lambda key: True)) as listener:
        ticket = Ticket(Address("127.0.0.1", listener.port), public, own)
        client = multiprocessing.get_context("spawn").Process(target=echo, args=(ticket,))
        client.start()
        times = []
        for number in range(HOPS + 1):
            listener.socket.poll(60_000)
            arrival = listener.receive()
            assert arrival
            if number in (0, HOPS):
                times.append(cpu_of(os.getpid()))
            listener.send(arrival.route, Ping())
        client.join()
    return 1e6 * (times[1] - times[0]) / HOPS


def play_all(tickets: list[str]) -> None:
    """The example client many times over, since 50 interpreters would measure only the machine."""
    sys.stdout = Path(os.devnull).open("w")  # noqa: SIM115
    for ticket in tickets:
        threading.Thread(target=example.play, args=(example.dial(ticket),)).start()


def spectate(feed: TicketFeed, stop: threading.Event, losses: list[str]) -> None:
    """What the tournament screen asks for, once a second."""
    with closing(feed):
        while not stop.wait(1):
            try:
                feed.state()
                feed.matches(Query())
            except LostError as error:
                losses.append(str(error))


def crowd() -> Iterator[Row]:
    with serving("--no-field") as (folder, server), ExitStack() as stack:
        tickets = [invite(folder, f"player-{number}").text() for number in range(PLAYERS)]
        players = multiprocessing.get_context("spawn").Process(target=play_all, args=(tickets,))
        players.start()
        stack.callback(players.kill)
        stop, losses = threading.Event(), list[str]()
        stack.callback(stop.set)
        for number in range(SPECTATORS):
            feed = TicketFeed(invite(folder, f"spectator-{number}", spectator=True).text())
            threading.Thread(target=spectate, args=(feed, stop, losses)).start()
        time.sleep(SECONDS / 2)
        halfway = resident_mib(server.pid)
        time.sleep(SECONDS / 2)
        played = matches(folder)
        growth, results, lost = resident_mib(server.pid) - halfway, load(folder), len(losses)
    lines = [*results.standings, *results.provisional]
    assert len(lines) == PLAYERS
    faults = sum(sum(line.faults.values()) for line in lines)
    work = f"{PLAYERS} remote agents and {SPECTATORS} spectators for {SECONDS} s"
    yield Row(f"{work}: matches of 200 rounds", played / SECONDS, "matches/s")
    yield Row("the same: faults", faults, "faults", target=0)
    yield Row("the same: spectators' requests that failed", lost, "requests", target=0)
    yield Row(f"the same: growth of the server's {halfway:.0f} MiB, second half", growth, "MiB")


def table_of_30() -> Row:
    """A round has 80 matches by default. This plays 8, and leaves out the first."""
    with tempfile.TemporaryDirectory() as folder:
        subprocess.run(
            [*ARENA, "new", "appraisal", starter := f"{folder}/a.py"], capture_output=True
        )
        entrants = [f"student-{number}={starter}" for number in range(30)]
        place = "--dir", f"{folder}/cup", "--bind", "127.0.0.1:0", "--seeds", 1, "--workers", 1
        with running(*ARENA, "serve", "appraisal", *entrants, *place) as server:

            def cpu_after(count: int) -> float:
                while matches(Path(folder, "cup")) < count:
                    time.sleep(0.05)
                return cpu_of(server.pid)

            first, last = cpu_after(1), cpu_after(8)
    work = "a round of an appraisal ladder of 30 confined starters, CPU"
    return Row(work, 80 * (last - first) / 7, "s")


def rows() -> Iterator[Row]:
    yield Row("the floor: one encrypted round trip", hop(), "µs")
    work = "a decision through the server, both ends"
    for host in ("confined", "inline"):
        cost = decision(*ARENA, "connect", "tit-for-tat", "--host", host, "--ticket")
        yield Row(f"{work}, arena connect --host {host}", cost, "µs", 200, peers="remote")
    cost = decision(sys.executable, example.__file__)
    yield Row(f"{work}, examples/client.py", cost, "µs", 200, peers="remote")
    cost = decision(sys.executable, example.__file__, stalled=True)
    yield Row("the same, while a spectator leaves 20,000 answers unread", cost, "µs")
    yield table_of_30()
    yield from crowd()
