"""Marking a class of 100 at one `appraisal` table, with every default. It takes some minutes."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena.catalogue.registry import registry
from benchmarks.core import wall_seconds
from benchmarks.measure import Row, cpu_now

STUDENTS = 100


def rows() -> Iterator[Row]:
    starter = registry().arenas["appraisal"].starter()
    with tempfile.TemporaryDirectory() as folder:
        hand_ins = [Path(folder, f"student{number}.py") for number in range(STUDENTS)]
        for number, path in enumerate(hand_ins):
            memory = f"memory: float = {number / STUDENTS}"
            path.write_text(starter.replace("memory: float = 0.8", memory), encoding="utf-8")
        results, before = Path(folder, "class.db"), cpu_now()
        wall = wall_seconds(["run", "appraisal", *hand_ins, "--out", results])
        cpu, size = cpu_now() - before, results.stat().st_size
    yield Row(f"marking {STUDENTS} confined `appraisal` starters at one table", cpu / 60, "min", 10)
    yield Row("the same in wall time", wall / 60, "min")
    yield Row("its results file", size / 1e6, "MB", 200)
