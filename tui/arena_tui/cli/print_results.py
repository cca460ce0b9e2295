"""Standings, scenes, logs and verdicts as text."""

import shutil
import sys
from collections.abc import Iterable, Mapping, Sequence
from contextlib import redirect_stdout
from pathlib import Path

import click
from rich.cells import cell_len

from arena.records.usage import describe_usage
from arena.scene import Matrix, Scene, Table
from arena.text import one_line, printable
from arena_tournaments.course.remarks import Remark, remarks_on_results
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.results import Results
from arena_tournaments.store.logs import Logs, first_faults
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.numbers import (
    cells,
    is_numeric,
    shared_metrics,
)
from arena_tournaments.views.standings_table import (
    NOT_SEPARATED,
    PROVISIONAL,
    TEXT_COLUMNS,
    provisional_columns,
    standings_columns,
)
from arena_tui.cli.output import command, print_json, say

PAIRWISE_MOST = 16
PLOT_HEIGHT = 18


def show_table(
    header: Sequence[str], rows: Iterable[Sequence[str]], left: Sequence[int] = (0,)
) -> None:
    """Columns are aligned to the right, but for those in `left`."""
    lines = [[printable(cell) for cell in row] for row in (header, *rows)]
    widths = [max(map(cell_len, column)) for column in zip(*lines, strict=True)]
    for number, line in enumerate(lines):
        gaps = [" " * (width - cell_len(cell)) for width, cell in zip(widths, line, strict=True)]
        padded = [cell + gaps[i] if i in left else gaps[i] + cell for i, cell in enumerate(line)]
        click.secho("  ".join(padded).rstrip(), bold=True if number == 0 else None)


def show_to_organiser(results: Results, as_json: bool) -> None:
    """Show results that are on this machine, with any remarks on copies."""
    assert results.path
    if not as_json:
        show_results(results, as_json)
    # What a built-in agent prints must not spoil a document on standard output.
    with Reader(results.path) as reader, redirect_stdout(sys.stderr):
        copies = remarks_on_results(reader)
    if as_json:
        print_json(results.document() | ({"copies": copies} if copies else {}))
    else:
        show_copies(copies)


def show_copies(copies: Sequence[Remark]) -> None:
    if copies:
        say("\nRemarks on copies, which change no score")
        for remark in copies:
            say(f"  {remark.text}")


def show_results(results: Results, as_json: bool) -> None:
    if as_json:
        print_json(results.document())
        return
    say(f"{results.heading}\n")
    if results.verdict:
        show_standings(results.standings, ranked=False)
        say("\n" + "\n".join(results.verdict[:-1]))
        click.secho(printable(results.verdict[-1]), bold=True)
    elif results.scene_only:
        show_scene(results.scene)
    elif results.standings:
        show_standings(results.standings)
        if results.scene:
            say("")
            show_scene(results.scene)
        else:
            _show_pairwise(results.pairwise)
    if results.provisional:
        say(f"\n{PROVISIONAL}" if results.standings else PROVISIONAL)
        columns = provisional_columns(results.provisional)
        show_table(list(columns), zip(*columns.values(), strict=True), left=(0, 3))
    if results.remarks and not results.verdict:
        say("\n" + "\n".join(results.remarks))
    if results.path and any(line["faults"] for line in (*results.standings, *results.provisional)):
        with Reader(results.path) as reader:
            say("\nFirst faults")
            for label, fault in sorted(first_faults(reader).items()):
                say(f"  {label}: {fault.kind}, {one_line(fault.reason, 160)}")
        say(f"See why with: {command('logs', results.path)}")


def show_standings(standings: Sequence[Standing], ranked: bool = True) -> None:
    """A comparison has a verdict in place of ranks, and of intervals that assume one look."""
    room = shutil.get_terminal_size().columns if sys.stdout.isatty() else 120
    columns = standings_columns(standings, shared_metrics(standings)[: max(1, (room - 70) // 12)])
    if not ranked:
        del columns["#"], columns["95%"]
    header = ["# " if heading == "#" else heading for heading in columns]
    left = [place for place, heading in enumerate(columns) if heading in TEXT_COLUMNS]
    show_table(header, zip(*columns.values(), strict=True), left)
    if ranked and not all(line.separated for line in standings):
        say(NOT_SEPARATED)


def _show_pairwise(pairwise: Pairwise) -> None:
    count = min(len(pairwise.entrants), PAIRWISE_MOST)
    if count < 2:
        return
    top = f", for the first {count}" if count < len(pairwise.entrants) else ""
    say(f"\nHow often the row finished ahead of the column{top}")
    narrow = sum(max(4, len(label)) + 2 for label in pairwise.entrants[:count]) > 64
    names = [
        f"{chr(65 + i)} {label}" if narrow else label
        for i, label in enumerate(pairwise.entrants[:count])
    ]
    rows = [
        [name, *("·" if share is None else f"{share:.0%}" for share in shares[:count])]
        for name, shares in zip(names, pairwise.ahead, strict=False)
    ]
    show_table(["", *(name[0] if narrow else name for name in names)], rows)


def show_scene(scene: Scene) -> None:
    """Tables are printed whole. The other parts are drawn as the app draws them."""
    from rich.console import Console

    from arena_tui.render.scene import picture

    console = Console(highlight=False)
    for number, part in enumerate(scene):
        if number:
            say("")
        if isinstance(part, Table):
            say(part.title)
            columns = [cells(column) for column in zip(*part.rows, strict=True)]
            left = [index for index, column in enumerate(columns) if not is_numeric(column)]
            show_table(part.columns, zip(*columns, strict=True), left)
        else:
            height = len(part.rows) + 4 if isinstance(part, Matrix) else PLOT_HEIGHT
            console.print(picture(part, min(console.width, 100), height))


def show_studies(summaries: Mapping[str, str], as_json: bool) -> None:
    if as_json:
        print_json({"studies": summaries})
        return
    show_table(["study", "what it reproduces"], sorted(summaries.items()), left=(0, 1))
    say("\n`arena reproduce STUDY --quick` runs one in under a minute.")


def show_logs(groups: Iterable[Logs], path: Path | None) -> None:
    """`path` is the results file, if it is here to debug from."""
    shown, used = False, []
    for group in groups:
        shown = shown or bool(group.entries)
        if group.usage:
            used.append((group.label, describe_usage([group.usage])))
        for entry in group.entries:
            where = f"match {entry.match}" if entry.match else "practice"
            why = f", {entry.fault.reason} ({entry.fault.kind})" if entry.fault else ""
            click.secho(printable(f"{group.label}, {where}{why}"), bold=True)
            if entry.log:
                say("\n".join(f"  {line}" for line in entry.log.rstrip("\n").split("\n")))
            if entry.fault and entry.match and path:
                say(f"Rerun it with: {command('debug', path, entry.match, group.label)}")
            elif entry.fault and entry.match:
                say(f"With ARENA_TICKET set, rerun it with: {command('debug', entry.match)}")
            say("")
        if group.left_out:
            say(f"{group.label} has {group.left_out:,} more logs; --all shows them.\n")
    if not shown:
        say("No agent printed anything or faulted.")
    if used:
        say("What each agent used, in all its matches:")
        width = max(len(label) for label, _ in used)
        say("\n".join(f"  {label:{width}}  {text}" for label, text in used))
