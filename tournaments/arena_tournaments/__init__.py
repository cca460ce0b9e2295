"""Tournaments from Python: `run("dilemma", ["tit-for-tat", "mine.py"], seeds=10).standings`."""

from arena.entrants import Entry
from arena.errors import InputError, StoppedError
from arena_tournaments.export import rows
from arena_tournaments.results import Results, load
from arena_tournaments.runner import resume, run
from arena_tournaments.standings import Standing
from arena_tournaments.studies import reproduce

__all__ = [
    "Entry",
    "InputError",
    "Results",
    "Standing",
    "StoppedError",
    "load",
    "reproduce",
    "resume",
    "rows",
    "run",
]
