"""The command that reproduces published results."""

import shlex
from pathlib import Path

import click

from arena_tui.cli import options
from arena_tui.cli.report import OUT_METAVAR, plot_option, write_figures


@click.command()
@click.argument("studies", nargs=-1, metavar="[STUDY]...")
@click.option("--all", "every", is_flag=True, help="Run every study.")
@click.option("--quick", is_flag=True, help="Fewer seeds or steps: under a minute for each.")
@click.option("--full", is_flag=True, help="The paper's number of runs and steps: up to hours.")
@click.option(
    "--enter",
    "entrants",
    multiple=True,
    metavar="ENTRANT",
    help="Add an agent of your own, if the study compares agents. May be repeated.",
)
@click.option("--seed", metavar="S", help="The master seed.  [default: the study's own]")
@options.workers
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar=OUT_METAVAR,
    help="The report, or a figure.  [default: results/STUDY-TIME.html]",
)
@plot_option
@options.as_json
def reproduce(
    studies: tuple[str, ...],
    every: bool,
    quick: bool,
    full: bool,
    entrants: tuple[str, ...],
    seed: str | None,
    workers: int | None,
    out: Path | None,
    plot: str | None,
    as_json: bool,
) -> None:
    """Reproduce published results, and write a report. With no STUDY, list them."""
    import arena_tournaments
    from arena.catalogue.registry import registry
    from arena_tournaments.figures.export import is_figure
    from arena_tournaments.figures.sources import read_plots
    from arena_tui.cli.output import command, print_json, progress_bar, remark
    from arena_tui.cli.print_findings import claim_as_json, show_findings, tables_of
    from arena_tui.cli.print_results import show_studies

    known = registry().studies
    names = list(known.checked() if every else dict.fromkeys(known[n].name for n in studies))
    if not names:
        show_studies({name: each.summary for name, each in known.checked().items()}, as_json)
        return
    figure = out if out and is_figure(out) else None
    if plot and not figure:
        raise click.UsageError("--plot needs an --out that ends in .pdf, .svg or .png.")
    path = _claim(None if figure else out, names[0] if len(names) == 1 else "studies")
    again = command("reproduce", *names)
    if quick:
        again += " --quick"
    if full:
        again += " --full"
    for entrant in entrants:
        again += f" --enter={shlex.quote(entrant)}"
    if seed:
        again += f" --seed={shlex.quote(seed)}"
    found = {}
    try:
        for name in names:
            with progress_bar() as progress:
                found[name] = arena_tournaments.reproduce(
                    name,
                    quick,
                    full=full,
                    entrants=entrants,
                    seed=seed,
                    workers=workers,
                    progress=progress,
                )
            # After each study, so that stopping a long run loses only the one under way.
            report = arena_tournaments.study_report(found, quick, again, full=full)
            path.write_text(report, encoding="utf-8")
            if not as_json:
                show_findings(name, found[name], with_tables=bool(entrants))
    finally:
        if found:
            remark(f"Report in {path}")
        else:
            path.unlink()
    remark(f"For figures, without running again: {command('report', path)} --list")
    if figure:
        write_figures(read_plots(path), plot, figure, quiet=as_json)
    if as_json:
        claims = {name: list(map(claim_as_json, each.claims)) for name, each in found.items()}
        tables = {name: tables_of(each) for name, each in found.items()}
        sizes = {"quick": quick, "full": full}
        print_json({**sizes, "report": str(path), "studies": claims, "tables": tables})


def _claim(out: Path | None, stem: str) -> Path:
    """A new, empty report file. It is made first, so that no long run ends in a refusal."""
    from arena.errors import InputError
    from arena_tournaments.running.runner import default_paths

    for path in [out] if out else default_paths(stem, ".html"):
        try:
            if not path.parent.exists():
                path.parent.mkdir(parents=True)
            path.touch(exist_ok=False)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"cannot write {path}: {error.strerror}") from None
        return path
    raise InputError(f"{out} exists already. Give another name.")
