"""Commands that read a results file."""

import sys
from itertools import islice
from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options

MISMATCHES_SHOWN = 20


@click.command()
@click.argument("results", type=click.Path(path_type=Path), required=False)
@options.ticket()
@options.as_json
@click.option("--csv", "as_csv", is_flag=True, help="Print a row per entrant, for a mark sheet.")
@click.option("--ratings", is_flag=True, help="Add ratings on the Elo scale, and any cycles.")
def standings(
    results: Path | None, ticket: str | None, as_json: bool, as_csv: bool, ratings: bool
) -> None:
    """Show the standings and the pairwise table.

    RESULTS is a results file or a server's folder.
    """
    from arena_tournaments.results import summarise
    from arena_tournaments.settings.class_list import Member
    from arena_tournaments.store.export import write_standings
    from arena_tournaments.store.rated import read_ratings
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.output import say
    from arena_tui.cli.print_ratings import add_to_document, add_to_sheet, show_ratings
    from arena_tui.cli.print_results import show_results, show_to_organiser

    if as_json and as_csv:
        raise click.UsageError("Give --json or --csv, not both.")
    class_list: tuple[Member, ...] = ()
    if ticket := options.ticket_or_results(ticket, results):
        from arena_tournaments.client.connection import Client

        with Client(ticket) as client:
            found = client.standings()
            rated = client.ratings() if ratings else None
    else:
        assert results
        with Reader(results) as reader, reader.snapshot():
            rated = read_ratings(reader) if ratings else None
            found, class_list = summarise(reader), reader.settings().class_list
    if rated and as_json:
        add_to_document(found, rated)
    if rated and as_csv:
        add_to_sheet(found, rated)
    unranked = []
    if found.kind == "server" and not as_json:
        from arena_tournaments.server.tickets import unranked_players

        unranked = unranked_players(found)
    if as_csv:
        write_standings(found.standings, unranked, sys.stdout, class_list, found.provisional)
    else:
        (show_results if ticket else show_to_organiser)(found, as_json)
        if unranked:
            say(f"\nInvited, but with no agent on the ladder: {', '.join(unranked)}")
        if rated and not as_json:
            show_ratings(rated)


@click.command()
@click.argument("results", type=click.Path(path_type=Path), required=False)
@click.argument("entrant", required=False)
@options.ticket()
@click.option("--all", "everything", is_flag=True, help="Show every match, not a few of each.")
def logs(results: Path | None, entrant: str | None, ticket: str | None, everything: bool) -> None:
    """Show what agents printed, and why they faulted. A ticket shows those of its own agent."""
    from arena_tournaments.store.logs import selected_logs
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.print_results import show_logs

    if ticket and results and not entrant and not results.exists():
        results, entrant = None, str(results)
    if ticket := options.ticket_or_results(ticket, results):
        from arena_tournaments.client.connection import Client

        with Client(ticket) as client:
            show_logs(client.logs(entrant, everything), None)
    elif results:
        with Reader(results) as reader:
            show_logs(selected_logs(reader, entrant, everything), results)


@click.command()
@options.results
@click.option("--to", type=click.Choice(["csv", "jsonl"], case_sensitive=False), default="csv")
@click.option("--all", "everything", is_flag=True, help="Also the matches that do not count.")
def export(results: Path, to: str, everything: bool) -> None:
    """Write a row per seat per match to standard output."""
    from arena_tournaments.store.export import write_csv, write_jsonl
    from arena_tournaments.store.reader import Reader

    with Reader(results) as reader:
        (write_csv if to == "csv" else write_jsonl)(reader, sys.stdout, everything)


@click.command()
@options.results
@options.host
@options.trust_arena
def verify(results: Path, host: Any) -> None:
    """Replay the stored actions through the rules."""
    from arena_tournaments.store.reader import Reader
    from arena_tournaments.store.verify import mismatches
    from arena_tui.cli.output import progress_bar, say

    with Reader(results) as reader, progress_bar() as progress:
        found = mismatches(reader, host or "auto", lambda *counts: progress("verified", *counts))
        lines = list(islice(found, MISMATCHES_SHOWN))
        more = sum(1 for _ in found)
        checked = "The match is" if reader.count() == 1 else f"All {reader.count():,} matches are"
        verdict = f"{checked} as the rules give. Digest {reader.digest()}"
        if not reader.get("finished") and (planned := reader.get("planned")):
            verdict += f"\nThe tournament is not finished: {planned:,} matches are planned so far."
    if more:
        lines.append(f"and {more:,} more")
    say("\n".join(lines) or verdict)
    if lines:
        raise SystemExit(1)


@click.command()
@options.results
@click.argument("target", type=click.Path(path_type=Path))
def copy(results: Path, target: Path) -> None:
    """Copy results into one whole file, even while they are being written."""
    import arena_tournaments
    from arena_tui.cli.output import say

    say(str(arena_tournaments.copy(results, target)))
