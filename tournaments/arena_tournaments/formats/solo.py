"""The `solo` format: each entrant plays alone, or with copies of itself."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from arena.definition import Arena
from arena.entrants.syntax import parse_entries
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.seating import solo_group
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.options import Request


class Solo(Format[FormatOptions]):
    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        """A lone entrant is ranked beside the field, unless this format was asked for by name."""
        if request.options.format is None:
            return super().complete(arena, request)
        return replace(request, entrants=request.entrants or parse_entries(arena.field))

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if finished:
            return None
        groups = [solo_group(self.settings, entrant) for entrant in self.settings.ranked]
        return self.round_of(range(self.settings.seeds), lambda trial: groups)
