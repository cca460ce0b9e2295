"""Tournaments from Python: `run("dilemma", ["tit-for-tat", "mine.py"], seeds=10).standings`."""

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
    "load",
    "ratings",
    "remove",
    "reproduce",
    "resume",
    "rows",
    "run",
    "study_report",
    "trust_arena",
]
