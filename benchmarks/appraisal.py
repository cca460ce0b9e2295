"""Appraisal: stored matches of ART's example agents, and then each size ten times over."""

from collections.abc import Iterator, Mapping, Sequence
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory

from arena.testing import play
from arena_tournaments import run
from benchmarks.measure import Row, cpu_seconds

FIELD = ["honest", "honest", "cheat", "simple", "simple"]


def per_match(entrants: Sequence[str], seeds: int) -> float:
    """Give the milliseconds of a tournament for each of its matches."""
    counts = []

    def tournament() -> None:
        with TemporaryDirectory() as folder:
            out = Path(folder, "results.db")
            results = run("appraisal", entrants, seeds=seeds, seed=0, workers=1, out=out)
        counts.append(results.matches)

    return 1e3 * cpu_seconds(tournament) / counts[0]


def rows() -> Iterator[Row]:
    yield Row("appraisal, 2 `honest`, 1 `cheat`, 2 `simple`", per_match(FIELD, 6), "ms", 53)
    yield Row("appraisal, 8, 4 and 8 of those", per_match(FIELD * 4, 1), "ms", 190)
    yield Row(
        "appraisal, the default field",
        per_match(["honest", "cheat", "simple", "uno", "ams"], 3),
        "ms",
    )
    strong = ["curator", "rider", "late-betrayer", "bayesian", "uno", "iam"]
    yield Row("appraisal, the strong field", per_match(strong, 1), "ms")
    match = partial(play, "appraisal", ["whitewasher", "sybil", "visitor", "uno", "iam"])
    yield Row("appraisal, an open market", 1e3 * cpu_seconds(partial(match, preset="open")), "ms")

    sizes: Mapping[str, tuple[int, dict[str, int]]] = {
        "50 seats": (10, {}),
        "100 seats": (20, {}),
        "1,000 steps": (1, {"steps": 1000}),
        "200 clients each": (1, {"clients": 200}),
        "100 eras": (1, {"eras": 100}),
    }
    for size, (copies, rules) in sizes.items():
        match = partial(play, "appraisal", FIELD * copies, rules=rules)
        yield Row(f"appraisal, ART's agents, {size}", 1e3 * cpu_seconds(match, repeats=2), "ms")
