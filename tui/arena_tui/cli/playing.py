"""Commands that play a tournament."""

from pathlib import Path
from typing import Any

import click

from arena_tui.cli import parameters, watching


@click.command()
@click.argument("arena", metavar="ARENA|FILE.toml")
@click.argument("entrants", nargs=-1, metavar="[ENTRANT]...")
@click.option("--seeds", type=int, metavar="N", help="How many seeds every group plays.")
@parameters.seed
@parameters.rules
@parameters.sweep
@click.option(
    "--format", metavar="F", help="round-robin, solo or evolution.  [default: the arena's]"
)
@parameters.seating
@parameters.evolution
@parameters.workers
@parameters.cluster
@parameters.hosting
@parameters.out
@watching.watch_option
@parameters.as_json
def run(arena: str, entrants: tuple[str, ...], watch: bool, as_json: bool, **options: Any) -> None:
    """Play a tournament and show its standings.

    An ENTRANT is [LABEL=]SOURCE[,key=value...], where SOURCE is an agent's name, a .py file, a
    folder or .zip with an agent.py, or module:Class. With none, the arena's own field plays. A
    single one meets that field, unless --format solo is given.
    """
    from arena_tournaments.running.runner import prepare
    from arena_tournaments.settings.options import make_request

    request = make_request(arena, entrants, options)
    play(prepare(request), request.options.workers, as_json, request.options.cluster, watch)


@click.command()
@parameters.results
@parameters.workers
@parameters.cluster
@watching.watch_option
@parameters.as_json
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
    from arena_tui.cli.tables import show_results

    with Reader(path) as reader:
        settings = reader.settings()
    remark(f"Seed {settings.seed}, results in {path}")
    for entrant in settings.entrants:
        if entrant.source.kind == "broken":
            remark(f"{entrant.label} will forfeit: {entrant.source.reference}")
    moving = settings.conditions.host != "inline"  # a bar would draw over a debugger's prompt
    try:
        with watching.watched(path) if watch else progress_bar(moving) as progress:
            results = arena_tournaments.resume(
                path, workers=workers, cluster=cluster, progress=progress
            )
    except KeyboardInterrupt:
        remark(f"Stopped. Go on with: {command('resume', path)}")
        raise SystemExit(130) from None
    show_results(results, as_json)
