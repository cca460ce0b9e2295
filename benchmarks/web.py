"""Live frames and the site: how late a frame is, a crowd of browsers, and pages of a large run."""

import asyncio
import json
import re
import subprocess
import sys
import tempfile
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import urlsplit
from urllib.request import urlopen

from arena_tournaments import run
from arena_tournaments.server.tickets import invite
from arena_tournaments.store.reader import Reader
from benchmarks.measure import Row
from benchmarks.server import resident_mib, running
from benchmarks.watch import RUN
from examples import client as example
from tests.processes import ARENA, eventually

BROWSERS, SECONDS = 200, 30
STAMPING = """
import time
from arena import Agent

class Stamping(Agent):
    def act(self, observation):
        with open({stamps!r}, "a") as stamps:
            print(time.time(), file=stamps)
        time.sleep(0.05)
        return 0
"""
SLOW = """
import time
from arena import Agent

class Slow(Agent):
    def act(self, observation):
        time.sleep(0.02)
        return observation.theirs or 0
"""


@contextmanager
def site(*words: object) -> Iterator[tuple[str, subprocess.Popen[bytes]]]:
    """`arena serve` with a site, and that site's address."""
    with tempfile.NamedTemporaryFile() as log:
        command = [*ARENA, "serve", *map(str, words), "--web", "0"]
        with subprocess.Popen(command, stderr=log) as server:
            try:
                said = eventually(lambda: re.search(r"http://\S+", Path(log.name).read_text()))
                yield said[0], server
            finally:
                server.terminate()


def frame_delay(folder: Path) -> float:
    """The longest time from a frame until a browser's stream has it or a later one.

    The agent is asked just after the referee has taken a frame, and writes down the time.
    """
    stamps, agent, results = folder / "stamps", folder / "stamping.py", folder / "live.db"
    agent.write_text(STAMPING.format(stamps=str(stamps)))
    words = "dilemma", agent, "defector", "--host=process", "--set=rounds=300", "--workers=1"
    arrivals: list[tuple[int, float]] = []
    with (
        running(*ARENA, "run", *words, "--out", results),
        site(results) as (address, _),
        urlopen(f"{address}events?stage") as stream,
    ):
        for line in stream:
            if line.startswith(b'data: {"mode":"live"'):
                arrivals.append((json.loads(line[6:])["step"], time.time()))
                if arrivals[-1][0] >= min(arrivals[0][0] + 100, 280):
                    break
    taken = [float(line) for line in stamps.read_text().split()]
    return max(
        next(moment for step, moment in arrivals if step >= frame) - taken[frame]
        for frame in range(arrivals[0][0] + 1, arrivals[-1][0])
    )


def live_share(folder: Path) -> float:
    """The CPU time of the thread that writes frames, as a share of a busy run's."""
    shares, began = [], time.process_time()

    def measure(stage: str, done: int, planned: int) -> None:
        for thread in threading.enumerate():
            if thread.name == "live" and thread.ident:
                own = time.clock_gettime(time.pthread_getcpuclockid(thread.ident))
                shares.append(own / (time.process_time() - began))
        if stage == "matches" and done:
            raise InterruptedError

    entrants = [f"e{number}=ams" for number in range(12)]
    options = {"seeds": 1, "workers": 1, "rules": {"steps": 1_000}, "out": folder / "busy.db"}
    try:
        run("appraisal", entrants, progress=measure, **options)
    except InterruptedError:
        return shares[-1]
    raise AssertionError("no match was played")


async def browse(address: str, number: int, received: list[int]) -> None:
    """What an open home page does, and a visit to another page every ten seconds."""

    async def read(path: str) -> None:
        parts = urlsplit(address)
        reader, writer = await asyncio.open_connection(parts.hostname, parts.port)
        writer.write(
            f"GET /{path} HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\n\r\n".encode()
        )
        try:
            while data := await reader.read(1 << 16):
                received[number] += data.count(b'"mode":"live"')
        finally:
            writer.close()

    async def visit() -> None:
        await asyncio.sleep(10 * number / BROWSERS)
        while True:
            await read(("index.html", "matches.html", "plots.html", "match-1.frames")[number % 4])
            await asyncio.sleep(10)

    await asyncio.gather(read("events?stage"), visit())


def crowd(folder: Path) -> Iterator[Row]:
    agent, contest = folder / "slow.py", folder / "contest"
    agent.write_text(SLOW)
    words = "dilemma", agent, "tit-for-tat", "random", "--dir", contest, "--bind", "127.0.0.1:0"
    received = [0] * BROWSERS

    async def watch(address: str, pid: int) -> tuple[float, float]:
        browsers = asyncio.gather(*(browse(address, n, received) for n in range(BROWSERS)))
        await asyncio.sleep(SECONDS / 2)
        halfway = resident_mib(pid)
        await asyncio.sleep(SECONDS / 2)
        measured = halfway, resident_mib(pid) - halfway
        browsers.cancel()
        await asyncio.gather(browsers, return_exceptions=True)
        return measured

    with (
        site(*words, "--seeds", 1_000, "--workers", 1) as (address, server),
        running(sys.executable, example.__file__, invite(contest, "remote").text()),
    ):
        halfway, growth = asyncio.run(watch(address, server.pid))
        with Reader(contest) as reader:
            scores = reader.scores()
    assert len(scores), "no match was played"
    work = f"{BROWSERS} simulated browsers on a contest with a remote player, {SECONDS} s"
    yield Row(f"{work}: faults", int((scores["fault"] > 0).sum()), "faults", target=0)
    yield Row("the same: live frames that the slowest got", min(received) / SECONDS, "frames/s")
    yield Row(f"the same: growth of the server's {halfway:.0f} MiB, second half", growth, "MiB")


def slowest_page(results: Path) -> float:
    """Each page is asked for once, so none comes from the site's cache."""

    def read(name: str) -> tuple[float, str]:
        began = time.perf_counter()
        with urlopen(address + name) as answer:
            return time.perf_counter() - began, answer.read().decode()

    with site(results) as (address, _):
        read("site.css")
        first, index = read("index.html")
        entrant = re.findall(r"entrant-([\w-]+)\.html", index)[0]
        names = ["matches.html", "matches.html?page=1000", f"matches.html?entrant={entrant}"]
        names += [f"entrant-{entrant}.html", "match-50000.html", "plots.html", "rules.html"]
        return max(first, *(read(name)[0] for name in names))


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        work = "a live frame, from the referee to a browser's stream"
        yield Row(f"{work}: the latest of 100", frame_delay(folder), "s", target=0.5)
        work = "writing live frames, as a share of the CPU of 12 appraisers' match"
        yield Row(work, 100 * live_share(folder), "%", target=5)
        yield from crowd(folder)
        subprocess.run(
            [*ARENA, *RUN, "--out", folder / "large.db"], check=True, capture_output=True
        )
        work = "the site's slowest page, 100,450 matches of 50 entrants"
        yield Row(work, 1e3 * slowest_page(folder / "large.db"), "ms", target=100)
