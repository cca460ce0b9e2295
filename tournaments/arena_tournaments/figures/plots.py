"""What can be drawn as a figure, and the names by which users choose it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from arena.errors import InputError, unknown
from arena.scene import Graph, Grid, Matrix, Part, Series, Shapes, Table
from arena_tournaments.views.entrant_colours import Badges

LONGEST_NAME = 48
EVERY_PLOT = "all"


@dataclass(frozen=True)
class Estimates:
    """A row for each entrant, with its label, its value and the ends of its interval."""

    title: str
    measure: str
    rows: Sequence[tuple[str, float, float | None, float | None]]


Picture = Grid | Graph | Shapes | Series | Matrix
Plot = Picture | Estimates


@dataclass(frozen=True)
class Plots:
    """The plots of one source by name, the most important first."""

    by_name: dict[str, Plot]
    badges: Badges

    def choose(self, wanted: str | int | None) -> str:
        """The name for a name, the start of only one, or a number from 1. None is the first."""
        names = list(self.by_name)
        if not names:
            raise InputError("there is nothing to plot")
        text = "1" if wanted is None else str(wanted)
        if text in names:
            return text
        numbered = {str(number): name for number, name in enumerate(names, 1)}
        if text in numbered:
            return numbered[text]
        if len(begun := [name for name in names if name.startswith(text)]) == 1:
            return begun[0]
        raise unknown("plot", text, names)


def pictures(scene: Iterable[Part]) -> list[Picture]:
    return [part for part in scene if not isinstance(part, Table)]


def named(plots: Iterable[tuple[str, Plot]]) -> dict[str, Plot]:
    """Turn each title into a different name, which is fit for a command line and a file."""
    by_name: dict[str, Plot] = {}
    for title, plot in plots:
        name = "-".join(re.findall(r"[^\W_]+", title.lower())) or "plot"
        if len(name) > LONGEST_NAME:
            name = name[: LONGEST_NAME + 1].rsplit("-", 1)[0]
        if name in by_name or name == EVERY_PLOT or name.isdigit():
            name = next(other for n in count(2) if (other := f"{name}-{n}") not in by_name)
        by_name[name] = plot
    return by_name
