"""Running a plugin's study."""

import pkgutil
import tempfile
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from arena.registry import registry
from arena.study import Findings, Played, Study
from arena_tournaments.reader import Reader
from arena_tournaments.runner import Progress, run


def load_study(name: str) -> Study:
    study: Study = pkgutil.resolve_name(registry().studies[name].reference)()
    return study


def reproduce(
    name: str, quick: bool = False, *, workers: int | None = None, progress: Progress | None = None
) -> Findings:
    """Play a study's tournaments and judge them. Unless it says otherwise, its name is the seed."""
    study, matches = load_study(name), {}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as readers:
        for index, (key, document) in enumerate(study.tournaments(quick).items()):
            path = Path(folder, f"{index}.db")
            options: dict[str, Any] = {"seed": name, **document, "workers": workers, "out": path}
            run(options.pop("arena"), options.pop("entrants", ()), progress=progress, **options)
            reader = readers.enter_context(Reader(path))
            trials = {int(row["match"]): int(row["trial"]) for row in reader.scores()}
            matches[key] = [
                Played(trials[number], reader.results(number), partial(reader.view, number))
                for number in reader.numbers()
            ]
        return study.assess(matches)
