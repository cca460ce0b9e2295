"""Listing, drawing and saving plots."""

import io
import mimetypes
import os
from pathlib import Path
from typing import TYPE_CHECKING

from arena.errors import InputError
from arena_tournaments.figures.plots import Plots
from arena_tournaments.figures.sources import Source, read_plots
from arena_tournaments.report.files import write_own

if TYPE_CHECKING:
    from arena_tournaments.figures.drawing.paper import PaperFigure

WIDTH = 5.5
"""The usual width of a paper's text, in inches."""
SMALLEST, LARGEST = 1, 20
MAKER = "Arena, the arena-testbed package"
"""Each file names this as its maker, and no other file is replaced. No format escapes it."""
_METADATA: dict[str, dict[str, str | None]] = {
    ".pdf": {"Creator": MAKER, "CreationDate": None},
    ".svg": {"Creator": MAKER, "Date": None},
    ".png": {"Software": MAKER},
}
"""With no date, the same plot gives the same bytes."""


def plots(
    source: Source, *, metric: str | None = None, match: str | int | None = None
) -> dict[str, str]:
    """The title of each plot of some results or of a study, by the plot's name."""
    return {name: plot.title for name, plot in read_plots(source, metric, match).by_name.items()}


def figure(
    source: Source,
    plot: str | int | None = None,
    *,
    metric: str | None = None,
    match: str | int | None = None,
    title: str | None = None,
    width: float = WIDTH,
    height: float | None = None,
) -> "PaperFigure":
    """One of the `plots`, by default the first, as a matplotlib figure. Sizes are in inches.

    `metric` takes the place of the score, and `match` asks for the pictures of one match.
    """
    found = read_plots(source, metric, match)
    return draw_plot(found, found.choose(plot), title, width, height)


def draw_plot(
    found: Plots,
    name: str,
    title: str | None = None,
    width: float = WIDTH,
    height: float | None = None,
) -> "PaperFigure":
    if not all(SMALLEST <= size <= LARGEST for size in (width, height) if size is not None):
        raise InputError(f"a figure's width and height are from {SMALLEST} to {LARGEST} inches")
    from arena_tournaments.figures.drawing.paper import draw

    plot = found.by_name[name]
    return draw(plot, found.badges, plot.title if title is None else title, width, height)


def is_figure(path: str | os.PathLike[str]) -> bool:
    """Whether a file's name asks for a figure. One of a kind that cannot be made is refused."""
    suffix = Path(path).suffix.lower()
    kind = mimetypes.guess_type(f"file{suffix}")[0] or ""
    if suffix not in _METADATA and kind.startswith(("image/", "application/postscript")):
        raise InputError(f"cannot write {path}: a figure ends in .pdf, .svg or .png")
    return suffix in _METADATA


def save_figure(drawn: "PaperFigure", path: Path) -> None:
    suffix, data = path.suffix.lower(), io.BytesIO()
    drawn.savefig(data, format=suffix[1:], metadata=_METADATA[suffix])
    write_own(path, data.getvalue(), "figure", lambda old: MAKER.encode() in old.read())
