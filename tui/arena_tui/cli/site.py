"""The options and the commands for a tournament's web pages."""

from collections.abc import Callable
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

import click

from arena_tui.cli import options

if TYPE_CHECKING:
    from arena_tournaments.web.options import ServeOptions

Command = TypeVar("Command", bound=Callable[..., Any])

_FILE = click.Path(path_type=Path, exists=True, dir_okay=False)
_PAGE_OPTIONS = {
    "title": click.option("--title", metavar="TEXT", help="The site's title."),
    "about": click.option("--about", type=_FILE, help="Plain text for the site's page of rules."),
    "aliases": click.option(
        "--aliases", type=_FILE, help='Lines of "LABEL" = "ALIAS". It implies --anonymous.'
    ),
    "anonymous": click.option(
        "--anonymous", is_flag=True, help="Show made-up names on the site, in place of labels."
    ),
}
_SERVING_OPTIONS = {
    "web": click.option(
        "--web",
        metavar="[HOST:]PORT",
        help="Serve a site here. HOST is 127.0.0.1 by default, and port 0 picks one.",
    ),
    "web_cert": click.option("--web-cert", type=_FILE, help="The site's TLS certificate, in PEM."),
    "web_key": click.option("--web-key", type=_FILE, help="Its key, unless that file holds it."),
}


def page_options(command: Command) -> Command:
    for option in reversed(_PAGE_OPTIONS.values()):
        command = option(command)
    return command


def web_options(command: Command) -> Command:
    """The options that `take_web_options` reads."""
    command = page_options(command)
    for option in reversed(_SERVING_OPTIONS.values()):
        command = option(command)
    return command


def take_web_options(given: dict[str, Any]) -> "ServeOptions | None":
    """Remove the site's options from a command's, and read them. Without --web it gives None."""
    from arena_protocols.codec import ProtocolError
    from arena_protocols.tickets import Address
    from arena_tournaments.web.options import ServeOptions, read_options

    own = {name: given.pop(name) for name in [*_SERVING_OPTIONS, *_PAGE_OPTIONS]}
    if (text := own.pop("web")) is None:
        if stray := [name for name, value in own.items() if value]:
            raise click.UsageError(f"--{stray[0].replace('_', '-')} needs --web.")
        return None
    certificate, key = own.pop("web_cert"), own.pop("web_key")
    if key and not certificate:
        raise click.UsageError("--web-key needs --web-cert.")
    port = text.removeprefix(":")
    try:
        address = Address.parse(f"127.0.0.1:{port}" if port.isdigit() else text)
    except ProtocolError as error:
        raise click.BadParameter(str(error), param_hint="--web") from None
    return ServeOptions(address, read_options(**own), certificate, key)


def serve_results(results: Path, web: "ServeOptions | None", trusts_arena: bool) -> None:
    """Serve the pages of a results file, or of a server's folder, until Ctrl-C or SIGTERM."""
    context = click.get_current_context()
    if web is None or not results.exists() or results.suffix.lower() in (".toml", ".json", ".py"):
        raise click.UsageError("Missing option '--dir'. Only `serve RESULTS --web` needs none.")
    for name in context.params.keys() - {"arena", "trust_arena", *_SERVING_OPTIONS, *_PAGE_OPTIONS}:
        if context.get_parameter_source(name) is click.core.ParameterSource.COMMANDLINE:
            raise click.UsageError(f"A site for {results} takes only the site's options.")

    import signal
    import threading

    from arena_tournaments import trust_arena
    from arena_tournaments.web.listen import serving
    from arena_tui.cli.output import remark

    if trusts_arena:
        trust_arena(results)
    stop = threading.Event()
    with serving(results, web) as address:
        for number in (signal.SIGINT, signal.SIGTERM):
            signal.signal(number, lambda *_: stop.set())
        remark(f"Serving {results} at {address}")
        while not stop.wait(1):  # an endless wait cannot be interrupted on Windows
            pass


@click.command()
@options.results
@click.argument("folder", metavar="DIR", type=click.Path(path_type=Path))
@click.option(
    "--replays",
    type=click.IntRange(0, 10_000),
    default=100,
    show_default=True,
    metavar="N",
    help="How many matches get a page. Each entrant's newest are chosen.",
)
@page_options
@options.trust_arena
def publish(results: Path, folder: Path, replays: int, **given: Any) -> None:
    """Write the public pages, with replays, as a folder for any web host."""
    from arena_tournaments.web.options import read_options
    from arena_tui.cli.output import progress_bar, remark, say

    chosen = read_options(**given)
    from arena_tournaments.web.publish import publish

    with progress_bar() as progress:
        labels = publish(results, folder, chosen, replays, lambda *n: progress("pages", *n))
    for alias, label in labels.items():
        if alias != label:
            remark(f"{label} is shown as {alias}.")
    say(str(folder / "index.html"))
