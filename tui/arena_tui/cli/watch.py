"""The command that opens the app, and the option that opens it on a run."""

import gc
import os
import sys
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from pathlib import Path

import click

from arena_tui.cli import options


def _needs_terminal(context: click.Context, option: click.Parameter | None, wanted: bool) -> bool:
    # The app reads standard input and draws on standard error, which leaves the output to --json.
    if wanted and not (sys.stdin.isatty() and sys.stderr.isatty()):
        raise click.UsageError("watching needs a terminal. `arena standings` prints plain text.")
    return wanted


watch_option = click.option(
    "--watch", is_flag=True, callback=_needs_terminal, help="Open the app on the run."
)


@click.command()
@click.argument("results", type=click.Path(path_type=Path), required=False)
@options.ticket()
@click.option("--theme", type=click.Choice(["dark", "light"]), default="dark", show_default=True)
@click.option("--paused", is_flag=True, help="Open matches paused.")
@click.option("--present", is_flag=True, help="Open the view for a projector.")
@click.option("--title", help="The title of the view for a projector.")
@click.option("--lifeline", type=int, hidden=True)
@options.trust_arena
@click.pass_context
def watch(
    context: click.Context,
    results: Path | None,
    ticket: str | None,
    theme: str,
    paused: bool,
    present: bool,
    title: str | None,
    lifeline: int | None,
) -> None:
    """Watch a tournament, running or finished.

    RESULTS is a results file or a server's folder. With neither that nor a ticket, it is the
    newest file in results/.
    """
    # Nearly all that the start makes is kept, so looking through it for garbage only costs time.
    gc.disable()
    context.call_on_close(gc.enable)
    from arena_tournaments.feed import Feed
    from arena_tui.app.watch import Watch
    from arena_tui.cli.output import remark

    feed: Feed
    if ticket and not results:
        from arena_tournaments.server.spectating import TicketFeed

        feed = TicketFeed(ticket)
    else:
        from arena_tournaments.file_feed import FileFeed

        feed = FileFeed(results or _newest())
    with closing(feed):
        app = Watch(feed, theme, paused, lifeline, present, title)
        _needs_terminal(context, None, True)
        gc.freeze()
        gc.set_threshold(50_000)  # at the usual rate, collecting stalls keys
        gc.enable()
        app.run()
    if lifeline is not None and not app.return_code and not app.poller.state.finished:
        remark("The run goes on. Ctrl-C stops it, and `arena resume` finishes it later.")
    context.exit(app.return_code or 0)


def _newest() -> Path:
    files = sorted(Path("results").glob("*.db"), key=lambda path: path.stat().st_mtime)
    if not files:
        raise click.UsageError("give a results file or --ticket. There is none in results/.")
    return files[-1]


def _runs_stored_arena(path: Path) -> bool:
    """Say whether the user has already had this process load the arena that the results hold."""
    from arena.catalogue.registry import registry
    from arena_tournaments.store.reader import Reader

    with Reader(path) as reader:
        code = reader.settings().conditions.code
    return any(loaded.key == code for loaded in registry().unpackaged.values())


@contextmanager
def watched(path: Path) -> Iterator[Callable[[str, int, int], None]]:
    """Open the app on a run, in place of its progress bar, which appears once the app is left.

    The app has a process of its own, so that neither its drawing nor its end touches the run.
    """
    import subprocess
    import tempfile

    from arena_tui.cli.output import progress_bar, remark

    lifeline, held_end = os.pipe()
    trust = ["--trust-arena"] if _runs_stored_arena(path) else []
    words = ["watch", *trust, "--lifeline", str(lifeline), "--", str(path)]
    app = subprocess.Popen(
        [sys.executable, "-P", "-m", "arena_tui", *words], stdout=2, pass_fds=[lifeline]
    )
    os.close(lifeline)
    bars: list[Callable[[str, int, int], None]] = []
    terminal = os.dup(2)

    def progress(stage: str, done: int, planned: int) -> None:
        if not bars and app.poll() is not None:
            os.dup2(terminal, 2)
            bars.append(later.enter_context(progress_bar()))
        for bar in bars:
            bar(stage, done, planned)

    # What inline agents and plugins print would spoil the screen, so it waits in a file.
    with tempfile.TemporaryFile("w+", errors="replace") as printed, ExitStack() as later:
        os.dup2(printed.fileno(), 2)
        try:
            yield progress
            app.wait()
        finally:
            os.close(held_end)
            app.wait()
            os.dup2(terminal, 2)
            os.close(terminal)
            printed.seek(0)
            for line in printed:
                remark(line.rstrip("\n"))
