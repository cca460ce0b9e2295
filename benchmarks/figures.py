"""Ratings, figures and a notebook's output, from a small results file and from a large one."""

import tempfile
from collections.abc import Iterator
from pathlib import Path

from arena_tournaments import replay, run
from benchmarks.measure import Row, cpu_seconds
from benchmarks.scale import command_row

OPTIONS = {"seed": 1, "rules": {"rounds": 5}, "host": "inline", "workers": 1}


def of_one_file(folder: Path, entrants: int, seeds: int) -> Iterator[Row]:
    field = [f"random,p={number / entrants}" for number in range(entrants)]
    results = run("dilemma", field, seeds=seeds, out=folder / f"{entrants}.db", **OPTIONS)
    size, path = f"{entrants} entrants, {results.matches:,} matches", results.path
    yield command_row(f"`standings --ratings`, {size}", "standings", path, "--ratings")
    for name, *words in (
        ["standings.pdf", "--plot", "standings"],
        ["pairwise.png", "--plot", "pairwise"],
        ["metric.svg", "--metric", "cooperation"],
    ):
        yield command_row(f"figure {name}, {size}", "report", path, "--out", folder / name, *words)
    yield Row(f"results in a notebook, {size}", cpu_seconds(results._repr_html_), "s")
    inline = cpu_seconds(lambda: replay(results)._repr_html_())
    yield Row(f"a replay in a notebook, {size}", inline, "s")


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as name:
        yield from of_one_file(Path(name), 6, 10)
        yield from of_one_file(Path(name), 60, 5)
