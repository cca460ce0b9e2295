"""Running a plugin's study."""

import pkgutil
import tempfile
from collections.abc import Mapping
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from arena.catalogue.registry import registry
from arena.scene import Table
from arena.study import Findings, Played, Study
from arena.text import counted
from arena_tournaments.running.runner import Progress, run
from arena_tournaments.store.reader import Reader


def load_study(name: str) -> Study:
    study: Study = pkgutil.resolve_name(registry().studies[name].reference)()
    return study


def reproduce(
    name: str,
    quick: bool = False,
    *,
    seed: str | int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Play a study's tournaments and judge them.

    Unless the study or `seed` says otherwise, its name is the master seed, so the figures repeat.
    """
    study, matches = load_study(name), {}
    with tempfile.TemporaryDirectory() as folder, ExitStack() as readers:
        tournaments = study.tournaments(quick)
        for index, (key, document) in enumerate(tournaments.items()):
            path = Path(folder, f"{index}.db")
            options: dict[str, Any] = {"seed": name, **document, "workers": workers, "out": path}
            if seed is not None:
                options["seed"] = seed
            stage = f"{name}, {index + 1} of {len(tournaments)}: "
            options["progress"] = progress and partial(_within, progress, stage)
            run(options.pop("arena"), options.pop("entrants", ()), **options)
            reader = readers.enter_context(Reader(path))
            trials = {int(row["match"]): int(row["trial"]) for row in reader.scores()}
            matches[key] = [
                Played(trials[number], reader.results(number), partial(reader.view, number))
                for number in reader.numbers()
            ]
        return study.assess(matches)


def _within(progress: Progress, tournament: str, stage: str, done: int, planned: int) -> None:
    progress(tournament + stage, done, planned)


def tally(findings: Findings) -> str:
    """Such as `4 of 5 claims held`."""
    held = sum(claim.held for claim in findings.claims)
    return f"{held} of {counted(len(findings.claims), 'claim')} held"


def study_report(found: Mapping[str, Findings], quick: bool = False, command: str = "") -> str:
    """A self-contained HTML page of what `reproduce` gave for each of some studies."""
    from arena_tournaments.report.html import Code, Section, page

    sections = []
    for name, findings in found.items():
        rows = [[c.text, c.published, c.ours, "yes" if c.held else "NO"] for c in findings.claims]
        claims = Table(tally(findings), ["claim", "published", "ours", "held"], rows)
        about = [registry().studies[name].summary, f"Source: {load_study(name).source}"]
        sections.append(Section(name, [*about, claims, findings.scene]))
    if command:
        sections.append(Section("To run it again", [Code(command)]))
    size = "A quick run, with fewer seeds or steps than the full one" if quick else "A full run"
    return page(
        f"Reproduction of {', '.join(found) if len(found) < 4 else 'the papers'}", sections, size
    )
