"""A study's findings as text, and as plain data for `--json`."""

import shutil
import textwrap
from dataclasses import asdict

import click

from arena.scene import Matrix, Table
from arena.study import Claim, Findings
from arena.text import printable
from arena_tournaments.studies import claim_groups, load_study
from arena_tui.cli.output import say
from arena_tui.cli.print_results import show_scene


def claim_as_json(claim: Claim) -> dict[str, object]:
    return {**asdict(claim), "verdict": claim.verdict}


def tables_of(findings: Findings) -> list[Table | Matrix]:
    return [part for part in findings.scene if isinstance(part, Table | Matrix)]


def show_findings(name: str, findings: Findings, with_tables: bool) -> None:
    """Print each claim, with our figure beside the published one."""
    width = min(shutil.get_terminal_size().columns, 100)

    def wrap(head: str, text: str) -> str:
        return textwrap.fill(text, width, initial_indent=head, subsequent_indent=" " * len(head))

    say(wrap("", load_study(name).source))
    for title, claims in claim_groups(findings):
        click.secho("\n" + printable(f"{name}: {title}"), bold=True)
        for claim in claims:
            verdict = "NOT HELD" if claim.verdict == "not held" else claim.verdict
            say(wrap(f"{verdict:14}", claim.text))
            say(wrap(f"{'':14}published: ", claim.published))
            say(wrap(f"{'':14}ours:      ", claim.ours))
    if with_tables:
        show_scene(findings.scene)
    say("")
