"""Commands for whoever marks a class."""

import shlex
from pathlib import Path

import click

from arena_tui.cli import options

folder_argument = click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))


@click.command()
@click.argument("download", type=click.Path(path_type=Path))
@folder_argument
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="A CSV file of the class, with names and ids.",
)
@click.option(
    "--submission-size", metavar="SIZE", help="As for `arena run`, for a class with large files."
)
def collect(download: Path, folder: Path, roster: Path | None, submission_size: str | None) -> None:
    """Sort a Moodle or Canvas download into a folder for each student.

    DOWNLOAD is the zip of all submissions, or the folder that it unzips to. With a roster, the
    mark sheet gets each student's id, and a row for those who handed in nothing.
    """
    from arena.plans.conditions import read_resources
    from arena.text import counted
    from arena_tournaments.course.collect import collect as sort_out
    from arena_tui.cli.output import say
    from arena_tui.cli.print_results import show_table

    found = sort_out(
        download, folder, roster, read_resources(submission_size=submission_size).submission
    )
    written = {path.name for path in folder.iterdir()}
    rows = [[each.label, each.id, each.status(each.label in written)] for each in found.members]
    show_table(["student", "id", "note"], rows, left=range(3))
    if found.strays:
        say(f"\nLeft out, since their names are no student's: {', '.join(found.strays[:20])}")
    count = sum(1 for each in found.members if each.label in written)
    say(f"\nWrote {counted(count, 'folder')} to {folder}.")
    say(f"Check them with: arena check ARENA {shlex.quote(str(folder))}/*")


@click.command()
@options.results
@folder_argument
@options.trust_arena
def feedback(results: Path, folder: Path) -> None:
    """Write a folder for each entrant, to hand back.

    Its index.html has the entrant's standing, faults, logs, times and best and worst replays, and
    `arena debug` works on its matches.db. It holds nobody else's source, logs or parameters.
    """
    from arena.text import counted
    from arena_tournaments.course.feedback import write_feedback
    from arena_tui.cli.output import say

    count = len(write_feedback(results, folder))
    say(f"Wrote {counted(count, 'folder')} to {folder}. Give each entrant only their own.")


@click.command()
@options.results
@folder_argument
def extract(results: Path, folder: Path) -> None:
    """Write every current submission's files, in a folder for each.

    RESULTS is a results file or a server's folder.
    """
    from msgspec import json

    from arena_tournaments.course.extract import extract as write_out
    from arena_tui.cli.print_results import show_table

    no_files = {
        "remote": "played from its own machine",
        "registered": "built in",
        "broken": "no agent was found in its files, so they were not kept",
    }
    rows = []
    for entrant, name in write_out(results, folder):
        source = entrant.source
        parameters = json.encode(entrant.parameters).decode() if entrant.parameters else ""
        agent = no_files.get(source.kind) or source.reference.removesuffix(":")
        rows.append([entrant.label, str(folder / name) if name else "", agent, parameters])
    show_table(["entrant", "folder", "agent", "parameters"], rows, left=range(4))
