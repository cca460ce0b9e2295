"""The app in a real terminal: its first screen, its keys, and what watching costs a run."""

import os
import pty
import re
import select
import subprocess
import sys
import tempfile
import termios
import time
from collections.abc import Iterator
from pathlib import Path
from typing import Self

from benchmarks.measure import Row, cpu_now

ARENA = [sys.executable, "-P", "-m", "arena_tui"]
FIELD = [f"e{n}=random,p={n / 49:.3f}" for n in range(50)]
RUN = ["run", "dilemma", *FIELD, "--seeds=41", "--seed=1", "--set=rounds=10", "--workers=1"]
"""50 × 49 × 41 = 100,450 matches."""

KEYS = [
    ("\x1b[B", "›"),
    ("\r", "seat 1"),
    ("n", "rank 3"),
    ("m", "4,018 matches with"),
    ("\r", "paused"),
    ("\x1b[C", " 1/10"),
    ("7", " 7/10"),
    ("?", "esc closes"),
    ("q", "Latest moves"),
    ("t", "Latest moves"),
]
"""Each with something that its answer shows."""


class Terminal:
    """An `arena` command on a pseudo-terminal."""

    def __init__(self, *words: object, size: tuple[int, int] = (160, 48)) -> None:
        self._ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, size[::-1])
        sized = {"TERM": "xterm-256color", "COLUMNS": str(size[0]), "LINES": str(size[1])}
        self.process = subprocess.Popen(
            [*ARENA, *map(str, words)],
            stdin=theirs,
            stdout=theirs,
            stderr=theirs,
            env=os.environ | sized,
        )
        os.close(theirs)
        self.output = b""

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.process.kill()
        self.process.wait()
        os.close(self._ours)

    def press(self, keys: str) -> None:
        self.output = b""
        os.write(self._ours, keys.encode())

    def read(self, seconds: float) -> bool:
        """Whether there was anything to read."""
        if not select.select([self._ours], [], [], seconds)[0]:
            return False
        try:
            data = os.read(self._ours, 1 << 20)
        except OSError:  # everyone at the other end has gone
            return False
        self.output = self.output[-200_000:] + data
        return bool(data)

    def expect(self, text: str, seconds: float = 120) -> None:
        while text.encode() not in re.sub(rb"\x1b\[[0-9;?]*[a-zA-Z]", b"", self.output):
            if not self.read(seconds):
                raise AssertionError(f"{text!r} never appeared after {self.output[-2000:]!r}")

    def cpu(self) -> float:
        """The process's CPU seconds so far, from the clock that Linux keeps for each."""
        return time.clock_gettime(~self.process.pid << 3 | 2)

    def finish(self) -> int:
        while self.read(600):
            pass
        return self.process.wait()


def screens(path: Path) -> tuple[float, list[float]]:
    """The CPU seconds until the standings show, and those for each key."""
    with Terminal("watch", path, "--paused") as app:
        app.expect("±")
        first, answers = app.cpu(), []
        for key, answer in KEYS:
            while app.read(1):
                pass
            before = app.cpu()
            app.press(key)
            app.expect(answer)
            answers.append(app.cpu() - before)
    return first, answers


def run_seconds(path: Path, watch: bool) -> float:
    """The CPU seconds of the run, with those of its app."""
    before = cpu_now()
    with Terminal(*RUN, "--out", path, *["--watch"] * watch) as run:
        if watch:
            while "✓ finished".encode() not in run.output and run.read(600):
                pass
            run.press("q")
        if run.finish():
            raise AssertionError(run.output[-2000:])
    return cpu_now() - before


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        plain, watched = Path(folder, "plain.db"), Path(folder, "watched.db")
        extra = run_seconds(watched, True) / run_seconds(plain, False) - 1
        firsts, keys = zip(*(screens(plain) for _ in range(3)), strict=True)
    size = "100,450 matches of 50 entrants"
    yield Row(f"arena watch, {size}: the first screen", min(firsts), "s", target=1)
    slowest = max(map(min, zip(*keys, strict=True)))
    yield Row(f"arena watch, {size}: the slowest of ten keys", 1e3 * slowest, "ms", target=100)
    yield Row(
        "the same run with --watch: extra CPU, the app's included", 100 * extra, "%", target=10
    )
