"""A tournament's outcome, as Python callers and `--json` get it."""

import os
from pathlib import Path
from typing import Any

from msgspec import Struct, convert, structs, to_builtins

from arena.errors import InputError
from arena.scene import Scene
from arena.text import counted
from arena_tournaments.formats.compare import Comparison
from arena_tournaments.formats.evolution import Population
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.standings import Provisional, Standing
from arena_tournaments.store.ranked import read_ranking
from arena_tournaments.store.reader import Reader

_FOR_SCREENS = ("path", "scene", "scene_only", "verdict", "details")


class PointResults(Struct):
    """One point of a sweep, as a tournament of its own, under the labels that were given."""

    values: dict[str, Any]
    standings: list[Standing]
    population: Population = []
    comparison: Comparison | None = None


class Results(Struct):
    """They stand for their file wherever a path is asked for, and a notebook shows them."""

    arena: str
    seed: str | None
    matches: int
    """How many count in the standings."""
    digest: str
    standings: list[Standing]
    """In a sweep, those of each point in turn, with the point's values in the labels."""
    pairwise: Pairwise
    finished: bool
    path: Path | None = None
    """The results file, if it is on this machine."""
    kind: str = "tournament"
    """This is `server` for a contest's results."""
    remarks: list[str] = []
    verdict: list[str] = []
    scene: Scene = []
    """The format's own tables and plots."""
    scene_only: bool = False
    details: dict[str, Any] = {}
    """What the format adds to `--json`, as plain data. The properties below give it typed."""
    provisional: list[Provisional] = []
    """A contest's entrants that have no rank yet, with what they lack."""

    def __fspath__(self) -> str:
        if self.path is None:
            raise InputError("these results came from a server, so their file is not here")
        return os.fspath(self.path)

    def _repr_html_(self) -> str:
        from arena_tournaments.notebook.tables import results_html

        return results_html(self)

    @property
    def heading(self) -> str:
        matches = counted(self.matches, "match", "matches")
        so_far = "" if self.finished else " so far"
        seed = f", seed {self.seed}" if self.seed else ""
        return f"{self.arena}: {matches}{so_far}{seed}, digest {self.digest[:12]}"

    @property
    def points(self) -> list[PointResults]:
        return convert(self.details.get("points", []), list[PointResults])

    @property
    def population(self) -> Population:
        return list(self.details.get("population", []))

    @property
    def comparison(self) -> Comparison | None:
        stored = self.details.get("comparison")
        return convert(stored, Comparison) if stored else None

    @property
    def better(self) -> str | None:
        """The label of the entrant that a comparison found to be better."""
        return self.details.get("better")

    def document(self) -> dict[str, Any]:
        """What `--json` prints."""
        own = {name: v for name, v in structs.asdict(self).items() if name not in _FOR_SCREENS}
        document: dict[str, Any] = to_builtins(own)
        if points := self.details.get("points"):
            every_field = zip(to_builtins(self.points), points, strict=True)
            return document | {"points": [typed | plain for typed, plain in every_field]}
        return document | self.details


def summarise(reader: Reader) -> Results:
    with reader.snapshot():
        settings, ranking = reader.settings(), read_ranking(reader)
        return Results(
            arena=settings.conditions.arena,
            seed=settings.seed,
            matches=ranking.matches,
            digest=reader.digest(),
            standings=ranking.standings,
            pairwise=ranking.pairwise,
            finished=bool(reader.get("finished")),
            path=reader.path,
            kind=settings.kind,
            remarks=ranking.remarks,
            provisional=ranking.provisional,
            verdict=ranking.verdict,
            scene=ranking.scene,
            scene_only=ranking.scene_only,
            details=to_builtins(ranking.details),
        )


def load(path: str | os.PathLike[str]) -> Results:
    """The results in a file or a server's folder."""
    with Reader(path) as reader:
        return summarise(reader)
