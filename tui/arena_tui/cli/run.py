"""Commands that play a tournament."""

from pathlib import Path
from typing import Any

import click

from arena_tui.cli import options
from arena_tui.cli.watch import watch_option, watched


@click.command()
@click.argument("arena", metavar="ARENA|FILE.toml")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option("--seeds", type=int, metavar="N", help="How many seeds every group plays.")
@options.seed
@options.rules
@options.sweep
@click.option(
    "--format", metavar="F", help="round-robin, solo or evolution.  [default: the arena's]"
)
@options.seating
@options.evolution
@options.workers
@options.cluster
@options.hosting
@options.out
@watch_option
@options.as_json
def run(arena: str, entrants: tuple[str, ...], watch: bool, as_json: bool, **given: Any) -> None:
    """Play a tournament and show its standings.

    An ENTRANT is [LABEL=]SOURCE[,key=value...], where SOURCE is an agent's name, a .py file, a
    folder or .zip with an agent.py, or module:Class. With none, the arena's own field plays. A
    single one meets that field, unless --format solo is given.
    """
    from arena_tournaments.running.runner import prepare
    from arena_tournaments.settings.options import make_request

    request = make_request(arena, entrants, given)
    play(prepare(request), request.options.workers, as_json, request.options.cluster, watch)


@click.command()
@options.results
@options.workers
@options.cluster
@watch_option
@options.as_json
def resume(
    results: Path, workers: int | None, cluster: str | None, watch: bool, as_json: bool
) -> None:
    """Finish a tournament that was stopped."""
    play(results, workers, as_json, cluster, watch)


def play(
    path: Path, workers: int | None, as_json: bool, cluster: str | None = None, watch: bool = False
) -> None:
    """Play what a results file lacks, and show its standings."""
    import arena_tournaments
    from arena_tournaments.store.reader import Reader
    from arena_tui.cli.output import command, progress_bar, remark
    from arena_tui.cli.print_results import show_results

    with Reader(path) as reader:
        settings = reader.settings()
    remark(f"Seed {settings.seed}, results in {path}")
    for entrant in settings.entrants:
        if entrant.source.kind == "broken":
            remark(f"{entrant.label} will forfeit: {entrant.source.reference}")
    moving = settings.conditions.host != "inline"  # a bar would draw over a debugger's prompt
    try:
        with watched(path) if watch else progress_bar(moving) as progress:
            results = arena_tournaments.resume(
                path, workers=workers, cluster=cluster, progress=progress
            )
    except KeyboardInterrupt:
        remark(f"Stopped. Go on with: {command('resume', path)}")
        raise SystemExit(130) from None
    show_results(results, as_json)


@click.command()
@click.argument("arena", metavar="ARENA|FILE.toml")
@click.argument("a")
@click.argument("b")
@click.option(
    "--margin",
    type=float,
    metavar="M",
    help="A difference in score too small to matter.  [default: 1% of the scores]",
)
@click.option(
    "--max-seeds",
    "seeds",
    type=click.IntRange(1),
    metavar="N",
    help="Give up after so many.  [default: 200]",
)
@click.option(
    "--min-seeds", type=int, metavar="N", help="Play so many first, to meet rare disasters."
)
@click.option(
    "--against", "house", metavar="ENTRANT", multiple=True, help="An opponent, for the field."
)
@click.option("--seats", type=int, metavar="K", help="Seats in a match.")
@options.seed
@options.rules
@options.sweep
@options.workers
@options.hosting
@options.out
@options.as_json
def compare(arena: str, a: str, b: str, as_json: bool, **given: Any) -> None:
    """Find the better of two agents, in as few seeds as it takes.

    Each meets the arena's field on the same seeds, until one is better, they are level within the
    margin, or the seeds run out. Where the arena is played solo, each plays alone.
    """
    from arena_tournaments.running.runner import prepare
    from arena_tournaments.settings.options import make_request

    request = make_request(arena, [a, b], given | {"format": "compare"})
    play(prepare(request), request.options.workers, as_json)
