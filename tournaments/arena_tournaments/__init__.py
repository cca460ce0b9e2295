"""Tournaments from Python: `run("dilemma", ["tit-for-tat", "mine.py"], seeds=10).standings`."""

from importlib import import_module
from typing import TYPE_CHECKING

from arena.entrants.syntax import Entry
from arena.errors import InputError, StoppedError
from arena_tournaments.formats.compare import Comparison
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.rating.rate import Rating, Ratings
from arena_tournaments.results import PointResults, Results, load
from arena_tournaments.running.field import add, remove
from arena_tournaments.running.runner import compare, resume, run
from arena_tournaments.store.copying import copy
from arena_tournaments.store.export import rows
from arena_tournaments.store.rated import ratings
from arena_tournaments.store.stored_arena import trust_arena
from arena_tournaments.studies import reproduce, study_report

if TYPE_CHECKING:
    from arena_tournaments.figures.export import figure, plots
    from arena_tournaments.notebook.replays import replay

_DRAWING = {"figure": "figures.export", "plots": "figures.export", "replay": "notebook.replays"}
"""These are imported on first use, since every command and every worker imports this package."""

__all__ = [
    "Comparison",
    "Entry",
    "Format",
    "FormatOptions",
    "InputError",
    "PointResults",
    "Ranking",
    "Rating",
    "Ratings",
    "Results",
    "Round",
    "Standing",
    "StoppedError",
    "add",
    "compare",
    "copy",
    "figure",
    "load",
    "plots",
    "ratings",
    "remove",
    "replay",
    "reproduce",
    "resume",
    "rows",
    "run",
    "study_report",
    "trust_arena",
]


def __getattr__(name: str) -> object:
    if name not in _DRAWING:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_DRAWING[name]}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *_DRAWING})
