"""The `gauntlet` format: each entrant meets only the house, on the same seeds and seats.

No entrant's score depends on who else has entered. `compare` and `race` share this schedule.
"""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import structs

from arena.definition import Arena
from arena.entrants.entrant import Entrant
from arena.entrants.syntax import parse_entries
from arena.errors import InputError
from arena.inputs.rules import resolve_rules, typed_rules
from arena.plans.trial import Trial
from arena_tournaments.formats.format import Format, FormatOptions, OptionsT, Round
from arena_tournaments.formats.seating import (
    arena_seats,
    by_sides,
    groups_of,
    plays_alone,
    usual_seats,
)
from arena_tournaments.ranking.counting import floor_faults
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.options import Request


class AgainstTheHouse(Format[OptionsT]):
    """The base of the formats in which the ranked entrants never meet one another."""

    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        """The opponents are the arena's field, unless others are named or it is played alone."""
        if request.house or plays_alone(arena, request.options.seats):
            return request
        return replace(request, house=parse_entries(arena.field))

    def gauntlet(self, trials: range, entrants: Sequence[Entrant]) -> Round:
        """A round in which each of `entrants` meets every group of the house on these seeds."""
        (fewest, most), house = arena_seats(self.settings), self.settings.house
        seats = usual_seats(self.settings, fewest, most, 1 + len(house))
        sides = by_sides(self.settings, 1 + len(house))
        if house and sides and sides > 1 and not self.settings.format_1:
            seats = sides
        if not house and any(each.house for each in self.settings.entrants):
            raise InputError("none of the opponents finishes a match")
        if house and seats == 1:
            raise InputError("these matches have one seat, which leaves none for an opponent")
        opponents = seats - 1 if house else 0
        if len(house) < opponents:  # too few opponents take several seats each
            house = (house * seats)[:opponents]

        def groups(trial: Trial) -> Iterator[list[Entrant]]:
            for lineup in groups_of(house, opponents, trial):
                for entrant in entrants:
                    yield [entrant] * (seats - opponents) + list(lineup)

        return self.round_of(trials, groups)


def with_comparison_rules(arena: Arena[Any], request: Request) -> Request:
    """Add the rules that make seeds differ, such as random openings, under the user's own."""
    options = request.options
    rules = typed_rules(arena, resolve_rules(arena, options.rules, options.preset))
    values = {**arena.comparison_rules(rules), **options.rules}
    return replace(request, options=structs.replace(options, rules=values))


class Gauntlet(AgainstTheHouse[FormatOptions]):
    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        entrants = request.entrants or parse_entries(arena.field)
        return super().complete(arena, replace(request, entrants=entrants))

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if finished:
            return None
        return self.gauntlet(range(self.settings.seeds), self.settings.ranked)

    def floor_faults(self, scores: Scores) -> Scores:
        """Only an entrant's own matches say what its fault counts as, and never a classmate's."""
        ranked = np.isin(scores["entrant"], [each.number for each in self.settings.ranked])
        owners = np.zeros(scores["match"].max(initial=0) + 1, np.int64)
        owners[scores["match"][ranked]] = scores["entrant"][ranked]
        trials = scores["trial"].max(initial=0) + 1
        return floor_faults(scores, owners[scores["match"]] * trials + scores["trial"])
