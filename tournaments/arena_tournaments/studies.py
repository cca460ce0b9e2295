"""Running a plugin's study."""

import pkgutil
import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from typing import Any

from arena.catalogue.registry import registry
from arena.entrants.syntax import Given
from arena.errors import InputError
from arena.scene import Table
from arena.study import Claim, Findings, Played, Study
from arena.text import counted
from arena_tournaments.running.rounds import Progress
from arena_tournaments.running.runner import run
from arena_tournaments.store.logs import first_faults
from arena_tournaments.store.reader import Reader


class ShownFindings(Findings):
    """Findings that a notebook shows as tables and plots."""

    def _repr_html_(self) -> str:
        from arena_tournaments.notebook.tables import scene_html

        return scene_html([*_claim_tables(self), *self.scene])


def load_study(name: str) -> Study:
    study: Study = pkgutil.resolve_name(registry().studies[name].reference)()
    return study


def reproduce(
    name: str,
    quick: bool = False,
    *,
    full: bool = False,
    entrants: Sequence[Given] = (),
    seed: str | int | None = None,
    workers: int | None = None,
    progress: Progress | None = None,
) -> Findings:
    """Play a study's tournaments and judge them.

    `quick` plays fewer or shorter matches than usual, and `full` at least as many as the paper.
    Unless the study or `seed` says otherwise, its name is the master seed, so the figures repeat.
    """
    if quick and full:
        raise InputError("a study is either quick or full: choose one")
    study, matches = load_study(name), {}
    if entrants:
        study.enter(entrants)
    with tempfile.TemporaryDirectory() as folder, ExitStack() as readers:
        tournaments = study.full_tournaments() if full else study.tournaments(quick)
        for index, (key, document) in enumerate(tournaments.items()):
            path = Path(folder, f"{index}.db")
            options: dict[str, Any] = {"seed": name, **document, "workers": workers, "out": path}
            if seed is not None:
                options["seed"] = seed
            stage = f"{name}, {index + 1} of {len(tournaments)}: "
            options["progress"] = progress and partial(_within, progress, stage)
            run(options.pop("arena"), options.pop("entrants", ()), **options)
            reader = readers.enter_context(Reader(path))
            _check_all_played(key, reader)
            trials = {int(row["match"]): int(row["trial"]) for row in reader.scores()}
            matches[key] = [
                Played(trials[number], reader.results(number), partial(reader.view, number))
                for number in reader.numbers()
            ]
        findings = study.assess(matches)
    return ShownFindings(findings.claims, findings.scene)


def _check_all_played(tournament: str, reader: Reader) -> None:
    """A run leaves out an entrant that never finishes a match, and a study must not miss that."""
    if nonfinishers := reader.settings().nonfinishers:
        label = reader.entrants()[nonfinishers[0]].label
        reason = first_faults(reader)[label].reason
        raise InputError(f"{label} finished no match of {tournament!r}: {reason}")


def _within(progress: Progress, tournament: str, stage: str, done: int, planned: int) -> None:
    progress(tournament + stage, done, planned)


def tally(findings: Findings) -> str:
    """Count the claims that the paper makes, as in `3 of 5 claims held, 1 inconclusive`."""
    verdicts = Counter(claim.verdict for claim in findings.claims if claim.in_paper)
    if not verdicts:
        return "no published claims"
    text = f"{verdicts['held']} of {counted(verdicts.total(), 'claim')} held"
    if verdicts["inconclusive"]:
        text += f", {verdicts['inconclusive']} inconclusive"
    return text


def claim_groups(findings: Findings) -> list[tuple[str, list[Claim]]]:
    """The paper's claims under their tally, then the study's own questions. Neither is empty."""
    published = [claim for claim in findings.claims if claim.in_paper]
    own = [claim for claim in findings.claims if not claim.in_paper]
    groups = [(tally(findings), published), ("our own questions, which are not counted", own)]
    return [(title, claims) for title, claims in groups if claims]


def _claim_tables(findings: Findings) -> list[Table]:
    return [
        Table(
            title,
            ["claim", "published", "ours", "verdict"],
            [[claim.text, claim.published, claim.ours, claim.verdict] for claim in claims],
        )
        for title, claims in claim_groups(findings)
    ]


def study_report(
    found: Mapping[str, Findings], quick: bool = False, command: str = "", *, full: bool = False
) -> str:
    """Make a self-contained HTML page of what `reproduce` gave for each of some studies."""
    from arena_tournaments.figures.embedded import embed
    from arena_tournaments.report.html import Code, Section, page

    sections = []
    for name, findings in found.items():
        plots = embed(name, findings.scene)
        about = [registry().studies[name].summary, f"Source: {load_study(name).source}"]
        sections.append(Section(name, [*about, *_claim_tables(findings), findings.scene, plots]))
    if command:
        sections.append(Section("To run it again", [Code(command)]))
    if quick:
        size = "A quick run, with fewer seeds or steps than usual"
    elif full:
        size = "A full run, at least as large as the paper's"
    else:
        size = "A run of the usual size, which may be smaller than the paper's"
    subject = ", ".join(found) if len(found) < 4 else "the papers"
    return page(f"Reproduction of {subject}", sections, size)
