"""A tournament's outcome, as Python callers and `--json` get it."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, structs, to_builtins

from arena.scene import Scene
from arena_tournaments import analysis, exhibits
from arena_tournaments.analysis import Comparison, PointResults, Population
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.store.reader import Reader


class Results(Struct):
    arena: str
    seed: str | None
    matches: int
    digest: str
    standings: list[Standing]
    """In a sweep, those of each point in turn, with the point's values in the labels."""
    pairwise: Pairwise
    finished: bool
    path: Path | None = None
    """The results file, if it is on this machine."""
    points: list[PointResults] = []
    population: Population = []
    comparison: Comparison | None = None

    @property
    def scene(self) -> Scene:
        """The tables and plots of a sweep, an evolution or a comparison."""
        return exhibits.draw(self.points, self.population, self.comparison)

    @property
    def better(self) -> str | None:
        """The label of the entrant that a comparison found to be better."""
        return self.comparison.better if self.comparison else None

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        document: dict[str, Any] = to_builtins(structs.replace(self, path=None))
        for name in ("path", "points", "population", "comparison"):
            if not document[name]:
                del document[name]
        return document | ({"better": self.better} if self.comparison else {})


def summarise(reader: Reader) -> Results:
    with reader.snapshot():
        settings, scores = reader.settings(), reader.scores()
        metrics = MetricMeans(reader.metrics())
        standings, pairwise, points = analysis.rank_all(settings, scores, metrics)
        return Results(
            settings.conditions.arena,
            settings.seed,
            reader.count(),
            reader.digest(),
            standings,
            pairwise,
            bool(reader.get("finished")),
            reader.path,
            points,
            analysis.population(settings, scores),
            analysis.comparison(settings, scores),
        )


def load(path: str | os.PathLike[str]) -> Results:
    """The results in a file or a server's folder."""
    with Reader(path) as reader:
        return summarise(reader)
