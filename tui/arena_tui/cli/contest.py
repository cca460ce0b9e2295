"""Commands for a contest: those of its organiser, on the server's machine."""

import sys
from functools import partial
from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options, site
from arena_tui.cli.format_options import FormatCommand
from arena_tui.cli.watch import watch_option


def _address(context: click.Context, option: click.Parameter, text: str | None) -> Any:
    from arena_protocols.codec import ProtocolError
    from arena_protocols.tickets import Address

    try:
        return None if text is None else Address.parse(text)
    except ProtocolError as error:
        raise click.BadParameter(str(error)) from None


_folder = partial(
    click.option,
    "--dir",
    "folder",
    type=click.Path(path_type=Path),
    metavar="DIR",
    required=True,
    help="The server's folder, with its keys and results.",
)


def show_news() -> None:
    """Send the log of a long-running command to standard error."""
    import logging

    from arena_tui.cli.output import remark

    class Remarks(logging.Handler):
        def emit(self, record: logging.LogRecord) -> None:
            remark(self.format(record))

    handler, log = Remarks(), logging.getLogger("arena")
    handler.setFormatter(logging.Formatter("%(asctime)s %(message)s", "%H:%M:%S"))
    log.handlers, log.level = [handler], logging.INFO
    click.get_current_context().call_on_close(log.handlers.clear)


@click.command()
@click.argument("arena", metavar="ARENA|FILE.toml|RESULTS")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@_folder(required=False)
@click.option(
    "--bind",
    metavar="HOST:PORT",
    callback=_address,
    help="Where to listen. Port 0 picks one.  [default: as before, or 127.0.0.1:5757]",
)
@click.option(
    "--address",
    metavar="HOST:PORT",
    callback=_address,
    help="What tickets carry.  [default: where it listens]",
)
@click.option(
    "--closes",
    metavar="TIME",
    help="When uploads end, such as '2031-05-30 18:00 Europe/Paris', or never.  "
    "[default: as before, or never]",
)
@click.option("--no-field", is_flag=True, help="Start without the arena's own agents.")
@click.option("--seeds", type=int, metavar="N", help="On how many seeds the standings rest.")
@options.rules
@click.option("--format", metavar="F", help="round-robin or solo.  [default: the arena's]")
@options.seating
@options.workers
@click.option(
    "--tables",
    type=click.IntRange(1, 256),
    default=8,
    show_default=True,
    metavar="N",
    help="Matches with a remote seat at once.",
)
@options.cluster
@options.hosting
@site.web_options
@click.option(
    "--trust-arena",
    is_flag=True,
    help="With RESULTS, run the arena's code that they hold, unconfined.",
)
def serve(
    arena: str,
    entrants: tuple[str, ...],
    folder: Path | None,
    bind: Any,
    address: Any,
    closes: str | None,
    no_field: bool,
    tables: int,
    trust_arena: bool,
    **given: Any,
) -> None:
    """Run a contest, which players enter with tickets from `arena invite`.

    The ENTRANTs, or else the arena's own field, are ranked beside the players. The same command
    starts the contest again where it stopped.

    With RESULTS and --web, it only serves the site of a tournament, running or finished.
    """
    web = site.take_web_options(given)
    if folder is None:
        site.serve_results(Path(arena), web, trust_arena)
        return
    if trust_arena:
        raise click.UsageError("--trust-arena is only for `serve RESULTS --web`.")
    from arena_tournaments.server import main
    from arena_tournaments.settings.options import make_request

    show_news()
    request = make_request(arena, entrants, given)
    main.serve(
        request,
        folder,
        bind=bind,
        address=address,
        tables=tables,
        field=not no_field,
        web=web,
        closes=closes,
    )


@click.command()
@click.argument("name", required=False)
@_folder()
@click.option("--spectator", is_flag=True, help="A ticket that only watches. Many may share it.")
@click.option(
    "--roster",
    type=click.Path(path_type=Path),
    metavar="FILE",
    help="Invite everyone in this CSV file, and print their tickets as CSV.",
)
def invite(name: str | None, folder: Path, spectator: bool, roster: Path | None) -> None:
    """Print a new ticket. Its holder plays under NAME."""
    from arena_tournaments.server import tickets
    from arena_tournaments.store.export import write_table
    from arena_tui.cli.output import remark

    if (name is None) == (roster is None) or (roster and spectator):
        raise click.UsageError("Give NAME, or else --roster for a list of players.")
    if roster is None:
        click.echo(tickets.invite(folder, str(name), spectator).text())
        return
    invited, earlier = tickets.invite_roster(folder, roster)
    rows = [
        {"name": member.label, "id": member.id, "email": member.email, "ticket": ticket.text()}
        for member, ticket in invited
    ]
    write_table(sys.stdout, ["name", "id", "email", "ticket"], rows, ["name", "id", "email"])
    if earlier:
        remark(f"Invited before, and so not again: {', '.join(earlier)}")


@click.command()
@click.argument("name")
@click.argument("time", required=False)
@_folder()
@click.option("--cancel", is_flag=True, help="End NAME's extension.")
def extend(name: str, time: str | None, folder: Path, cancel: bool) -> None:
    """Let NAME upload until TIME, which is later than the close."""
    from arena_tournaments.server import tickets
    from arena_tournaments.server.closing import spell_time
    from arena_tui.cli.output import remark

    if bool(time) == cancel:
        raise click.UsageError("Give TIME or --cancel.")
    if closes := tickets.extend(folder, name, time):
        remark(f"The contest closes for {name} at {spell_time(closes)}.")


@click.command()
@click.argument("name")
@_folder()
@click.option("--withdraw", is_flag=True, help="Take their agent off the ladder too.")
def revoke(name: str, folder: Path, withdraw: bool) -> None:
    """End NAME's ticket."""
    from arena_tournaments.server.tickets import revoke
    from arena_tui.cli.output import remark

    revoke(folder, name, withdraw)
    remark(f"Revoked {name}'s ticket{', and withdrew their agent' if withdraw else ''}.")


@click.command(cls=FormatCommand)
@click.argument("folder", type=click.Path(path_type=Path), metavar="DIR")
@click.option(
    "--top", type=click.IntRange(1), metavar="K", help="Only the ladder's best K uploads."
)
@click.option("--format", metavar="F", help="Such as knockout.  [default: the contest's]")
@click.option("--with-field", is_flag=True, help="The server's built-in entrants play too.")
@click.option("--seeds", type=int, metavar="N", help="How many seeds.  [default: the contest's]")
@click.option("--seats", type=int, metavar="K", help="Seats in a match.")
@options.against
@options.seed
@options.workers
@options.cluster
@options.out
@watch_option
@options.as_json
def final(
    folder: Path, top: int | None, with_field: bool, watch: bool, as_json: bool, **given: Any
) -> None:
    """Play a contest's current uploads on fresh seeds, into an ordinary results file.

    The rules and limits are the contest's. A knockout is seeded by the ladder.
    """
    from arena_tournaments import Results, resume
    from arena_tournaments.server.final import prepare_final
    from arena_tui.cli.output import progress_bar, remark
    from arena_tui.cli.run import play

    pool = {"workers": given["workers"], "cluster": given["cluster"]}

    def qualify(path: Path) -> Results:
        remark(f"The qualifying tournament's results are in {path}")
        with progress_bar() as progress:
            return resume(path, progress=progress, **pool)

    play(prepare_final(folder, given, qualify, remark, top, with_field), as_json, watch, **pool)
