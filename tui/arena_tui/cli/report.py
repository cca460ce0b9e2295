"""The command that writes a report or a figure."""

import warnings
from pathlib import Path
from typing import TYPE_CHECKING, Any

import click

from arena_tui.cli import options

if TYPE_CHECKING:
    from arena_tournaments.figures.plots import Plots

OUT_METAVAR = "FILE.html|.pdf|.svg|.png"
plot_option = click.option(
    "--plot", metavar="NAME", help="The plot for a figure, or `all`.  [default: the first]"
)


@click.command()
@options.results
@click.option(
    "--out",
    type=click.Path(path_type=Path),
    metavar=OUT_METAVAR,
    help="[default: RESULTS, ending in .html, or for a plot in -NAME.pdf]",
)
@click.option("--list", "listing", is_flag=True, help="List the plots.")
@plot_option
@click.option("--metric", metavar="NAME", help="Plot this metric in place of the score.")
@click.option("--match", metavar="ID", help="Plot one match, given by its id or its number.")
@click.option("--title", metavar="TEXT", help="The figure's title. An empty one leaves it out.")
@click.option("--width", type=float, metavar="INCHES", help="The figure's width.  [default: 5.5]")
@click.option("--height", type=float, metavar="INCHES", help="[default: what the plot needs]")
@options.trust_arena
def report(
    results: Path,
    out: Path | None,
    listing: bool,
    plot: str | None,
    metric: str | None,
    match: str | None,
    **layout: Any,
) -> None:
    """Write the results as one HTML file, or a plot as a figure.

    For a figure, RESULTS may also be the report of a study.
    """
    from arena_tournaments.figures.export import is_figure
    from arena_tournaments.figures.sources import read_plots
    from arena_tournaments.report.tournament import write_report
    from arena_tui.cli.output import say
    from arena_tui.cli.print_results import show_table

    layout = {name: value for name, value in layout.items() if value is not None}
    wants_figure = plot is not None or match is not None or bool(layout)
    if listing:
        plots = read_plots(results, metric, match).by_name.items()
        rows = [[str(number), name, each.title] for number, (name, each) in enumerate(plots, 1)]
        show_table(["#", "plot", "title"], rows, left=(1, 2))
    elif out and is_figure(out):
        write_figures(read_plots(results, metric, match), plot, out, **layout)
    elif out and wants_figure:
        raise click.UsageError("A figure's --out ends in .pdf, .svg or .png.")
    elif wants_figure:
        beside = results / "results.pdf" if results.is_dir() else results.with_suffix(".pdf")
        write_figures(read_plots(results, metric, match), plot, beside, with_name=True, **layout)
    else:
        say(str(write_report(results, out, metric)))


def write_figures(
    found: "Plots",
    plot: str | None,
    out: Path,
    with_name: bool = False,
    quiet: bool = False,
    **layout: Any,
) -> None:
    """Write the chosen plot, or all. Where there are several, each file takes its plot's name."""
    from arena_tournaments.figures.export import draw_plot, save_figure
    from arena_tournaments.figures.plots import EVERY_PLOT
    from arena_tui.cli.output import remark, say

    every = plot == EVERY_PLOT
    first = found.choose(None if every else plot)
    with warnings.catch_warnings(record=True) as problems:
        for name in found.by_name if every else [first]:
            path = out.with_stem(f"{out.stem}-{name}") if every or with_name else out
            save_figure(draw_plot(found, name, **layout), path)
            if not quiet:
                say(str(path))
    for problem in dict.fromkeys(str(each.message) for each in problems):
        remark(problem)  # such as a character that no font here has
    if plot is None and len(found.by_name) > 1:
        remark(f"That is {first}. --plot chooses from: {', '.join(found.by_name)}, or all.")
