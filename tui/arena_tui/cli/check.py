"""The `check` command, for one agent or a whole class."""

import shutil
import sys
import textwrap
from typing import TYPE_CHECKING, Any

import click

from arena_tui.cli import options

if TYPE_CHECKING:
    from arena.checks.agent import Verdict
    from arena.plans.conditions import Conditions
    from arena_tournaments.course.check import ClassCheck


@click.command()
@click.argument("arena", metavar="ARENA|FILE.toml")
@click.argument("entrants", nargs=-1, metavar="ENTRANT...")
@options.rules
@click.option("--format", metavar="F", help="The tournament's format.  [default: the arena's]")
@options.seating
@options.against
@click.option(
    "--brief/--full",
    default=None,
    help="Shorten a long game, or play all of it.  [default: brief for one agent, without a file]",
)
@options.workers
@options.hosting
@options.trust
@options.as_json
def check(
    arena: str, entrants: tuple[str, ...], brief: bool | None, as_json: bool, **given: Any
) -> None:
    """Test that agents load, and play legally and in time.

    Give it what you will give `arena run`, and it uses that tournament's rules and seats. Several
    entrants get one table, which says who will not play and why.
    """
    from arena_tournaments.course.check import check_class
    from arena_tournaments.settings.options import make_request
    from arena_tui.cli.output import print_json

    request = make_request(arena, entrants, given)
    if not request.entrants:
        raise click.UsageError("Give an ENTRANT to check.")
    if brief is None:
        brief = len(request.entrants) == 1 and arena == request.options.arena
    found = check_class(request, brief)
    if as_json:
        print_json(_document(found))
    elif len(found.entrants) == 1:
        show_verdict(found.entrants[0].label, found.entrants[0].verdict, found.conditions)
    else:
        _show_class(found)
    if any(each.verdict.failure for each in found.entrants):
        raise SystemExit(1)


def show_verdict(label: str, verdict: "Verdict", terms: "Conditions | None" = None) -> None:
    from arena.records.usage import describe_usage
    from arena_tui.cli.output import say

    for passed in verdict.passed:
        say(f"ok    {label} {passed}")
    if verdict.failure:
        say(f"FAIL  {label}: {verdict.failure}")
        if verdict.log:
            say(verdict.log.rstrip("\n"))
    if verdict.usage:
        limits = (terms.limits, terms.resources) if terms else ()
        say(f"used  {describe_usage([verdict.usage], *limits)}")
    for remark in verdict.remarks:
        say(f"note  {label}: {remark}")


def _document(found: "ClassCheck") -> dict[str, Any]:
    from msgspec import structs

    entrants = [
        {"entrant": each.label, "ok": not each.verdict.failure, "file": each.file or None}
        | structs.asdict(each.verdict)
        for each in found.entrants
    ]
    terms = found.conditions
    played = {"arena": terms.arena, "rules": terms.rules, "seats": found.seats}
    return played | {"entrants": entrants, "copies": found.copies}


def _show_class(found: "ClassCheck") -> None:
    """Print a row for each entrant, with those who will not play first."""
    from arena.records.usage import in_seconds
    from arena.text import counted, one_line
    from arena_tui.cli.output import say
    from arena_tui.cli.print_results import show_copies, show_table

    taken = max(len(each.label) for each in found.entrants) + 40
    room = max(40, shutil.get_terminal_size().columns - taken) if sys.stdout.isatty() else 10_000
    rows = []
    for each in sorted(found.entrants, key=lambda each: not each.verdict.failure):
        failure = each.verdict.failure
        why = each.verdict.remarks
        if failure:
            why = [failure.removesuffix(".") + ".", *why]
        first, *rest = textwrap.wrap(" ".join(why), room) or [""]
        slowest = in_seconds(usage.longest_move) if (usage := each.verdict.usage) else ""
        result = "FAIL" if failure else "ok"
        rows.append([result, each.label, one_line(each.file, 20), slowest, first])
        rows += [["", "", "", "", line] for line in rest]
    show_table(["", "entrant", "file", "slowest", "why"], rows, left=(0, 1, 2, 4))
    failed = sum(1 for each in found.entrants if each.verdict.failure)
    seats = counted(found.seats, "seat")
    say(f"\n{len(found.entrants) - failed} of {len(found.entrants)} play, in matches of {seats}.")
    if failed:
        say("Check one alone, or add --json, to see its log and traceback.")
    show_copies(found.copies)
