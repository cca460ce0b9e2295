"""The platform's own overhead, on the dilemma. Figures include checking, recording and storing."""

import subprocess
import sys
import tempfile
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import count
from pathlib import Path

from arena.catalogue.registry import registry
from arena_tournaments import run
from benchmarks.measure import Row, cpu_seconds

ARENA = str(Path(sys.executable).with_name("arena"))
LAUNCHER = """
import os, sys
_, status, usage = os.wait4(os.posix_spawn(sys.argv[1], sys.argv[1:], os.environ), 0)
print(f"\\n{usage.ru_maxrss}", file=sys.stderr)
sys.exit(status != 0)
"""


def command(*words: object, before: Sequence[str] = ()) -> bytes:
    """Run `arena`, and give its standard error."""
    streams = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE}
    return subprocess.run([*before, ARENA, *map(str, words)], check=True, **streams).stderr


def peak_mib(*words: object) -> int:
    """Of a command's largest process. A peak starts at the parent's, so a small one starts it."""
    return int(command(*words, before=[sys.executable, "-S", "-c", LAUNCHER]).split()[-1]) // 1024


def wall_seconds(*commands: list[object]) -> float:
    """Of these commands, run side by side."""
    began = time.perf_counter()
    with ThreadPoolExecutor(len(commands)) as threads:
        list(threads.map(lambda words: command(*words), commands))
    return time.perf_counter() - began


def speed_ups(arena: str, seeds: int, outs: Iterator[Path]) -> Iterator[Row]:
    """Two separate runs share nothing, so they show what the machine's second core can give."""

    def words(seeds: int, workers: int) -> list[object]:
        return ["run", arena, "--seeds", seeds, "--workers", workers, "--out", next(outs)]

    rounds = [
        (
            wall_seconds(words(seeds, 1)),
            wall_seconds(words(seeds, 2)),
            wall_seconds(words(seeds // 2, 1), words(seeds // 2, 1)),
        )
        for _ in range(3)
    ]
    one, two, apart = map(min, zip(*rounds, strict=True))
    yield Row(f"two workers against one, `{arena}` (wall time)", one / two, "x", 1.8)
    yield Row("the same work as two separate runs", one / apart, "x")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder:
        outs = (Path(folder, f"{number}.db") for number in count())
        mine = Path(folder, "mine.py")
        mine.write_text(registry().arenas["dilemma"].starter())

        def tournament(entrants: list[object], **options: object) -> float:
            return cpu_seconds(
                lambda: run("dilemma", entrants, workers=1, out=next(outs), **options)
            )

        inline = tournament([], seeds=100) / (1200 * 400)
        yield Row("a decision inline", inline * 1e6, "µs", 4.8, "inline")
        start = tournament([mine, mine], seeds=100, rules={"rounds": 1}) / 200
        yield Row("starting a confined two-seat match", start * 1e3, "ms", 25, "start")

        yield Row(
            "`arena --help`", cpu_seconds(lambda: command("--help")) * 1e3, "ms", 100, "import"
        )
        yield Row("`arena list`", cpu_seconds(lambda: command("list")) * 1e3, "ms", 300)

        yield from speed_ups("dilemma", 2000, outs)
        yield from speed_ups("appraisal", 100, outs)

        for matches in (200, 2_000, 20_000):
            words = ["run", "dilemma", "random", "tit-for-tat", "--seeds", matches // 2]
            peak = peak_mib(*words, "--workers", 1, "--out", next(outs))
            yield Row(f"peak memory, {matches:,} matches", peak, "MiB")
