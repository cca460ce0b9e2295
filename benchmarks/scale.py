"""Every command on a small results file and on a large one, and every arena through every host."""

import os
import signal
import subprocess
import tempfile
import time
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from arena.catalogue.registry import registry
from arena_tournaments import run
from benchmarks.core import ARENA, peak_mib
from benchmarks.measure import Row, cpu_seconds


def command_row(work: str, *words: object) -> Row:
    peaks = []
    seconds = cpu_seconds(lambda: peaks.append(peak_mib(*words)), repeats=1)
    return Row(f"{work} (peak {peaks[0]} MiB)", seconds, "s")


def commands(folder: Path, entrants: int, seeds: int) -> Iterator[Row]:
    size = f"{entrants} entrants, {entrants * (entrants - 1) * seeds:,} matches"
    field = [f"random,p={number / entrants}" for number in range(entrants)]
    path = folder / f"{entrants}.db"
    words = ["run", "dilemma", *field, "--seeds", seeds, "--set", "rounds=20", "--out", path]
    yield command_row(f"`run`, {size}", *words)
    for name, *options in (
        ["standings"],
        ["export"],
        ["verify"],
        ["report", "--out", f"{path}.html"],
    ):
        yield command_row(f"`{name}`, {size}", name, path, *options)

    stopped = folder / f"{entrants}-stopped.db"
    runner = subprocess.Popen(
        [ARENA, *map(str, words[:-1]), stopped],
        stderr=subprocess.DEVNULL,
        stdout=subprocess.DEVNULL,
    )
    while runner.poll() is None and (
        not stopped.exists() or stopped.stat().st_size < 0.9 * path.stat().st_size
    ):
        time.sleep(0.01)
    runner.send_signal(signal.SIGKILL)
    runner.wait()
    yield command_row(f"`resume` for the last tenth, {size}", "resume", stopped)


def hosts(folder: Path) -> Iterator[Row]:
    for name in sorted(set(registry().arenas.items) - {"pettingzoo"}):
        for host in ("inline", "confined"):
            play = partial(
                run, name, seeds=1, seed=1, workers=1, host=host, out=folder / f"{name}-{host}.db"
            )
            yield Row(
                f"one seed of `{name}`'s own field, {host}", cpu_seconds(play, repeats=1), "s"
            )


def first_run(folder: Path) -> Row:
    cold = os.environ | {"NUMBA_CACHE_DIR": str(folder / "numba")}
    began = time.perf_counter()
    subprocess.run(
        [ARENA, "run", "appraisal"], env=cold, cwd=folder, capture_output=True, check=True
    )
    return Row("`make run` with nothing compiled (wall time)", time.perf_counter() - began, "s", 30)


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        yield first_run(folder)
        yield from commands(folder, 20, 30)
        yield from commands(folder, 200, 3)
        yield from hosts(folder)
