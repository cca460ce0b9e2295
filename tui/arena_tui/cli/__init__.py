"""The `arena` command. Commands import what is slow inside themselves, so that help is quick."""

import atexit
import gc
import io
import os
import sys
from typing import Any

import click

from arena_tui.cli import (
    agents,
    check,
    contest,
    course,
    listing,
    player,
    report,
    reproduce,
    results,
    run,
    site,
    watch,
)


class Commands(click.Group):
    """Turns Arena's own errors into one message and an exit status."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            result = super().invoke(ctx)
            sys.stdout.flush()  # Otherwise a full disk would be found only as Python ends.
        except Exception as error:
            from arena.errors import InputError, StoppedError, machine_failure
            from arena.text import printable

            if isinstance(error, OSError):
                _drop_unwritten_output()
            error = machine_failure(error) or error
            if not isinstance(error, InputError | StoppedError):
                raise
            click.echo(f"Error: {printable(str(error), keep=chr(10))}", err=True)
            ctx.exit(2 if isinstance(error, InputError) else 1)
        return result

    def list_commands(self, ctx: click.Context) -> list[str]:
        return list(self.commands)


def _drop_unwritten_output() -> None:
    """If standard output cannot be written, keep Python from trying again as it ends."""
    try:
        sys.stdout.flush()
    except OSError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stdout.fileno())


@click.group(
    cls=Commands,
    context_settings={"help_option_names": ["-h", "--help"]},
    commands=[
        listing.list_,
        agents.new,
        check.check,
        run.run,
        run.resume,
        run.add,
        run.remove,
        run.compare,
        watch.watch,
        results.standings,
        results.logs,
        results.export,
        report.report,
        site.publish,
        results.verify,
        results.copy,
        agents.debug,
        course.collect,
        course.feedback,
        course.extract,
        reproduce.reproduce,
        contest.serve,
        contest.invite,
        contest.revoke,
        contest.extend,
        contest.final,
        player.submit,
        player.connect,
        player.uploads,
    ],
)
@click.version_option(package_name="arena-testbed")
def main() -> None:
    """Run fair, repeatable tournaments between agents. Start with `arena run dilemma`."""
    # Labels may hold any character, and what is exported must not depend on the locale.
    if isinstance(sys.stdout, io.TextIOWrapper) and not sys.stdout.isatty():
        sys.stdout.reconfigure(encoding="utf-8")
    # Matches run side by side, and numpy's idle threads would spin on the other cores.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Python's last search for garbage takes a tenth of a short command, and frees nothing of use.
    atexit.register(gc.freeze)
