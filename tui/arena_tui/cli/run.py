"""Commands that play a tournament."""

from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options
from arena_tui.cli.format_options import FormatCommand
from arena_tui.cli.watch import watch_option, watched

_going_on = options.together(
    options.workers, options.cluster, options.host, options.trust, watch_option, options.as_json
)


@click.command(cls=FormatCommand)
@click.argument("arena", metavar="ARENA|FILE.py|FILE.toml")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option("--seeds", type=int, metavar="N", help="How many seeds every group plays.")
@options.seed
@options.rules
@options.sweep
@click.option(
    "--format",
    metavar="F",
    help="round-robin, solo, gauntlet, knockout, race, evolution or a plugin's.  "
    "[default: the arena's]",
)
@options.seating
@options.against
@click.option("--seeding", metavar="RESULTS", help="Seed a knockout by these standings.")
@options.workers
@options.cluster
@options.hosting
@options.trust
@click.option(
    "--trust-arena",
    is_flag=True,
    default=None,
    help="Run the arena's .py file that a tournament file names, unconfined.",
)
@options.out
@watch_option
@options.as_json
def run(arena: str, entrants: tuple[str, ...], watch: bool, as_json: bool, **given: Any) -> None:
    """Play a tournament and show its standings.

    An ENTRANT is [LABEL=]SOURCE[,key=value...], where SOURCE is an agent's name, a source file, a
    folder or .zip, or module:Class. With none, the arena's own field plays. A single one meets
    that field, unless --format solo is given.
    """
    _start(arena, entrants, given, as_json, watch)


@click.command(cls=FormatCommand, format="compare")
@click.argument("arena", metavar="ARENA|FILE.py|FILE.toml")
@click.argument("a")
@click.argument("b")
@click.option(
    "--max-seeds",
    "seeds",
    type=click.IntRange(1),
    metavar="N",
    help="Give up after so many.  [default: 500]",
)
@options.against
@click.option("--seats", type=int, metavar="K", help="Seats in a match.")
@options.seed
@options.rules
@options.sweep
@options.workers
@options.hosting
@options.trust
@options.out
@options.as_json
def compare(arena: str, a: str, b: str, as_json: bool, **given: Any) -> None:
    """Find the better of two agents, in as few seeds as it takes.

    Each meets the arena's field on the same seeds, until one is better, they are level within the
    margin, or the seeds run out. Where the arena is played solo, each plays alone.
    """
    _start(arena, (a, b), given | {"format": "compare"}, as_json)


@click.command()
@options.results
@_going_on
@options.trust_arena
def resume(results: Path, **given: Any) -> None:
    """Finish a tournament that was stopped."""
    play(results, **given)


@click.command()
@options.results
@click.argument("entrants", nargs=-1, required=True, metavar="ENTRANT...")
@_going_on
@options.trust_arena
def add(results: Path, entrants: tuple[str, ...], **given: Any) -> None:
    """Enter more agents in a tournament, and play only what they lack.

    The standings are those of a fresh run with the same seed and the whole field.
    """
    from arena_tournaments.running.field import change_field

    change_field(results, joining=entrants, host=given["host"], trust=given["trust"])
    play(results, **given)


@click.command()
@options.results
@click.argument("labels", nargs=-1, required=True, metavar="LABEL...")
@_going_on
@options.trust_arena
def remove(results: Path, labels: tuple[str, ...], **given: Any) -> None:
    """Rank a tournament as if these entrants had not entered. Nothing stored is deleted.

    RESULTS may be a server's folder, also while the server runs.
    """
    from arena_tournaments.results import load
    from arena_tournaments.running.field import change_field, withdraw_from_ladder
    from arena_tui.cli.print_results import show_results

    if withdraw_from_ladder(results, labels):
        show_results(load(results), given["as_json"])
        return
    change_field(results, leaving=labels, host=given["host"], trust=given["trust"])
    play(results, **given)


def _start(
    arena: str, entrants: tuple[str, ...], given: dict[str, Any], as_json: bool, watch: bool = False
) -> None:
    from arena_tournaments.running.runner import prepare
    from arena_tournaments.settings.options import make_request

    request = make_request(arena, entrants, given)
    asked = request.options
    going_on = {"workers": asked.workers, "cluster": asked.cluster, "host": asked.host}
    play(prepare(request), as_json, watch, trust=request.trust, **going_on)


def play(path: Path, as_json: bool, watch: bool = False, **given: Any) -> None:
    """Play what a results file lacks, and show its standings. `given` are options of `resume`."""
    import arena_tournaments
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.output import command, progress_bar, remark
    from arena_tui.cli.print_results import show_to_organiser

    with Reader(path) as reader:
        settings = reader.settings()
    remark(f"Seed {settings.seed}, results in {path}")
    for entrant in settings.entrants:
        if entrant.source.kind == "broken":
            remark(f"{entrant.label} will forfeit: {entrant.source.reference}")
    host = given.get("host") or "auto"
    moving = host != "inline"  # a bar would draw over a debugger's prompt
    try:
        with watched(path) if watch else progress_bar(moving) as progress:
            results = arena_tournaments.resume(path, progress=progress, **given)
    except KeyboardInterrupt:
        trust = [word for label in given.get("trust", ()) for word in ("--trust", label)]
        again = command("resume", path, *trust) + ("" if host == "auto" else f" --host {host}")
        remark(f"Stopped. Go on with: {again}")
        raise SystemExit(130) from None
    show_to_organiser(results, as_json)
