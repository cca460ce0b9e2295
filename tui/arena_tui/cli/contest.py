"""Commands for a contest: the organiser's, on the server, and the players', by ticket."""

from functools import partial
from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options, site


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


def _show_news() -> None:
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
@click.option("--no-field", is_flag=True, help="Start without the arena's own agents.")
@click.option("--seeds", type=int, metavar="N", help="On how many seeds every pair meets.")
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
def serve(
    arena: str,
    entrants: tuple[str, ...],
    folder: Path | None,
    bind: Any,
    address: Any,
    no_field: bool,
    tables: int,
    **given: Any,
) -> None:
    """Run a contest, which players enter with tickets from `arena invite`.

    The ENTRANTs, or else the arena's own field, are ranked beside the players. The same command
    starts the contest again where it stopped.

    With RESULTS and --web, it only serves the site of a tournament, running or finished.
    """
    web = site.take_web_options(given)
    if folder is None:
        site.serve_results(Path(arena), web)
        return
    from arena_tournaments.server import main
    from arena_tournaments.settings.options import make_request

    _show_news()
    request = make_request(arena, entrants, given)
    main.serve(
        request, folder, bind=bind, address=address, tables=tables, field=not no_field, web=web
    )


@click.command()
@click.argument("name")
@_folder()
@click.option("--spectator", is_flag=True, help="A ticket that only watches. Many may share it.")
def invite(name: str, folder: Path, spectator: bool) -> None:
    """Print a new ticket. Its holder plays under NAME."""
    from arena_tournaments.server.tickets import invite

    click.echo(invite(folder, name, spectator).text())


@click.command()
@click.argument("name")
@_folder()
@click.option("--withdraw", is_flag=True, help="Take their agent off the ladder too.")
def revoke(name: str, folder: Path, withdraw: bool) -> None:
    """End NAME's ticket."""
    from arena_tournaments.server.tickets import revoke
    from arena_tui.cli.output import remark

    revoke(folder, name, withdraw)
    remark(f"Revoked {name}'s ticket{', and withdrew their agent' * withdraw}.")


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


@click.command()
@click.argument("entrant")
@options.ticket(required=True)
@options.host
def connect(entrant: str, ticket: str, host: Any) -> None:
    """Play from this machine, until Ctrl-C. The agent's code stays here."""
    from contextlib import suppress

    from arena.hosting.hosts import Hosts
    from arena_tournaments.client.remote_player import RemotePlayer
    from arena_tui.cli.output import say

    _show_news()
    with Hosts() as hosts, suppress(KeyboardInterrupt):
        player = RemotePlayer(ticket, hosts, lambda text: say(text.removesuffix("\n")))
        player.play(entrant, host or "auto")
