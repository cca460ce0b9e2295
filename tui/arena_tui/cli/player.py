"""Commands for a contest's players, who reach the server with a ticket."""

from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options


@click.command()
@click.argument("entrant")
@options.ticket(required=True)
def submit(entrant: str, ticket: str) -> None:
    """Upload an agent. If it passes the server's check, it replaces your last one."""
    from arena_tournaments.client.connection import Client
    from arena_tui.cli.check import show_verdict
    from arena_tui.cli.output import say

    with Client(ticket) as client:
        verdict, about = client.submit(entrant), client.contest
    show_verdict(about.name, verdict)
    if verdict.failure:
        say("It has not entered. Whatever you entered before plays on.")
        raise SystemExit(1)
    say(f"It has entered {about.arena} as {about.name}.")
    if about.closes:
        say(f"You can replace it until {about.closes.replace('T', ' ')}.")


@click.command()
@click.argument("entrant")
@options.ticket(required=True)
@options.host
def connect(entrant: str, ticket: str, host: Any) -> None:
    """Play from this machine, until Ctrl-C. The agent's code stays here."""
    from contextlib import suppress

    from arena.hosting.hosts import Hosts
    from arena_tournaments.client.remote_player import RemotePlayer
    from arena_tui.cli.contest import show_news
    from arena_tui.cli.output import say

    show_news()
    with Hosts() as hosts, suppress(KeyboardInterrupt):
        player = RemotePlayer(ticket, hosts, lambda text: say(text.removesuffix("\n")))
        player.play(entrant, host or "auto")


@click.command()
@click.argument("folder", type=click.Path(path_type=Path), required=False, metavar="[DIR]")
@click.argument("name", required=False)
@options.ticket()
@click.option("--number", type=click.IntRange(1), metavar="N", help="Show one upload in full.")
@click.option(
    "--out", type=click.Path(path_type=Path), metavar="DIR", help="Write that upload's files here."
)
@options.as_json
def uploads(
    folder: Path | None,
    name: str | None,
    ticket: str | None,
    number: int | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """List every upload, passed or failed, with its date and verdict.

    A ticket shows its holder's. The server's folder shows everyone's, or those of NAME.
    """
    from arena.errors import InputError
    from arena_tournaments.client.connection import Client
    from arena_tournaments.server.uploads import read_uploads, write_upload
    from arena_tui.cli.check import show_verdict
    from arena_tui.cli.output import print_json, say

    ticket = options.ticket_or_results(ticket, folder)
    if number and not (ticket or name):
        raise click.UsageError("--number needs the player's NAME.")
    if out and not (number and folder):
        raise click.UsageError("--out needs the server's folder, a NAME and --number.")
    if folder:
        found = read_uploads(folder, name)
    else:
        with Client(str(ticket)) as client:
            found = client.uploads()
    if number and not (found := found[number - 1 : number]):
        raise InputError(f"there is no upload number {number}")
    if out and folder:
        write_upload(folder, found[0], out)
    if as_json:
        print_json({"uploads": found})
    elif not found:
        say("Nothing has been uploaded.")
    else:
        _show_uploads(found)
        if number:
            say("")
            show_verdict(found[0].player, found[0].verdict)


def _show_uploads(found: list[Any]) -> None:
    from arena.text import one_line
    from arena_tournaments.server.closing import spell_time
    from arena_tui.cli.print_results import show_table

    rows = []
    for upload in found:
        verdict = "passed, and is current" if upload.current else "passed"
        if upload.verdict.failure:
            verdict = f"failed: {one_line(upload.verdict.failure, 80)}"
        when, file = spell_time(upload.received.astimezone()), upload.reference.partition(":")[0]
        rows.append([upload.player, str(upload.number), when, file, verdict])
    show_table(["player", "#", "received", "file", "verdict"], rows, left=(0, 2, 3, 4))
