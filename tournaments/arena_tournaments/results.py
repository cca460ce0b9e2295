"""A tournament's outcome, as Python callers and `--json` get it."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, structs, to_builtins

from arena_tournaments.reader import Reader
from arena_tournaments.standings import MetricMeans, Pairwise, Standing, rank


class Results(Struct):
    arena: str
    seed: str | None
    matches: int
    digest: str
    standings: list[Standing]
    pairwise: Pairwise
    finished: bool
    path: Path | None = None
    """The results file, if it is on this machine."""

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        document: dict[str, Any] = to_builtins(structs.replace(self, path=None))
        del document["path"]
        return document


def summarise(reader: Reader) -> Results:
    with reader.moment():
        settings = reader.settings()
        standings, pairwise = rank(reader.scores(), settings.ranked, MetricMeans(reader.metrics()))
        return Results(
            settings.conditions.arena,
            settings.seed,
            reader.count(),
            reader.digest(),
            standings,
            pairwise,
            bool(reader.get("finished")),
            reader.path,
        )


def load(path: str | os.PathLike[str]) -> Results:
    """The results in a file or a server's folder."""
    with Reader(path) as reader:
        return summarise(reader)
