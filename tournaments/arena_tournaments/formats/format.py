"""What a format is: one object that owns its options, its schedule, its ranking and its scene."""

import math
from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from typing import Any, ClassVar, Generic, TypeVar

import msgspec
import numpy as np
from msgspec import Struct

from arena.arrays import Floats
from arena.definition import Arena
from arena.entrants.entrant import Entrant
from arena.entrants.syntax import parse_entries
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.text import counted
from arena_tournaments.formats.seating import group_plans, rotation_count
from arena_tournaments.ranking.counting import (
    floor_faults,
    nonfinishers_rows,
    split_screening,
    whole_seeds,
)
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.repeats import remark_on_repeats
from arena_tournaments.ranking.scores import Scores, count_matches, in_schedule_order
from arena_tournaments.ranking.standings import rank
from arena_tournaments.settings.options import Request
from arena_tournaments.settings.settings import Settings

Groups = Callable[[Trial], Iterable[Sequence[Entrant]]]
"""Gives those who sit together on a seed, the house included. Every seed has as many groups."""


class FormatOptions(Struct, frozen=True, forbid_unknown_fields=True):
    """The base of a format's options. Each is a key of a tournament file, and an option of `run`.

    Every field has a default, and is `Annotated` with a `msgspec.Meta` that describes it.
    """


OptionsT = TypeVar("OptionsT", bound=FormatOptions)


@dataclass(frozen=True)
class Round:
    """Matches that depend on no result but those of earlier rounds."""

    size: int
    plans: Callable[[], Iterator[MatchPlan]]
    """Makes them one by one, so that a huge round takes no memory."""


class Format(ABC, Generic[OptionsT]):
    """Its methods are pure, so resuming, verifying and adding an entrant all get one schedule."""

    options_type: ClassVar[type[FormatOptions]] = FormatOptions

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        options: Any = msgspec.convert(settings.format_options, self.options_type)
        self.options: OptionsT = options

    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        """Fill in what the user left out. By default a lone entrant meets the arena's field."""
        if len(request.entrants) > 1:
            return request
        return replace(request, entrants=request.entrants + parse_entries(arena.field))

    def check(self) -> None:
        """Refuse options that do not fit the entrants as they were first given."""
        return

    @abstractmethod
    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        """The round after those that are finished, or None at the end.

        It raises `InputError` if these entrants cannot play, as when they are too few.
        """

    def screening_round(self) -> Round | None:
        """The matches on which entrants are first tried, to find those that never finish one.

        By default that is the first round. A format overrides this if somebody sits that out.
        """
        return self.next_round([])

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        """Rank all that has been played so far. By default that is by mean score."""
        scheduled, screening = split_screening(scores)
        whole = scheduled if self.settings.format_1 else whole_seeds(scheduled)
        ranking = self.rank_rows(self.floor_faults(whole), screening, metrics)
        if waiting := count_matches(scheduled) - ranking.matches:
            matches = counted(waiting, "more match", "more matches")
            ranking.remarks.append(f"{matches} will count once all have played the same seeds.")
        return ranking

    def floor_faults(self, scores: Scores) -> Scores:
        """The scores with each fault as what it counts as."""
        return floor_faults(scores)

    def rank_rows(
        self,
        rows: Scores,
        screening: Scores,
        metrics: Metrics,
        tiers: Mapping[int, float] | None = None,
        weights: Floats | None = None,
    ) -> Ranking:
        """Rank the rows that count, by tier and then by mean score. Nonfinishers come last."""
        entrants = [each for each in self.settings.entrants if not each.house]
        left_out = self.settings.nonfinishers or ()
        last = [each.number for each in entrants if each.number in left_out]
        remarks = remark_on_repeats(rows)
        if last:
            rows = np.concatenate([nonfinishers_rows(screening, last, rows), rows])
        tiers = {**(tiers or {}), **dict.fromkeys(last, math.inf)}
        standings, pairwise = rank(rows, entrants, metrics(rows), tiers, weights)
        remarks += [
            f"{each.label} finished no match, so the others are ranked as if it had not entered."
            for each in self.settings.entrants
            if each.number in left_out
        ]
        return Ranking(standings, pairwise, rows, remarks, weights=weights)

    def round_of(self, trials: range, groups: Groups) -> Round:
        """A round in which each group plays each of these seeds, with its seats rotated."""

        def plans() -> Iterator[MatchPlan]:
            for trial in map(self.trial, trials):
                for group in groups(trial):
                    yield from group_plans(trial, group)

        each_seed = sum(map(rotation_count, groups(self.trial(trials[0]))))
        return Round(len(trials) * each_seed, plans)

    def trial(self, number: int) -> Trial:
        """The luck of one seed."""
        assert self.settings.seed is not None
        return Trial(self.settings.conditions, self.settings.seed, number)

    def finished_rounds(self, scores: Scores) -> list[Scores]:
        """The scores of each whole round. Rounds are played in order, so only the last may lack."""
        scores, _ = split_screening(scores)
        if not len(scores):
            return []
        scores = in_schedule_order(scores)
        *earlier, last = np.split(scores, np.flatnonzero(np.diff(scores["round"])) + 1)
        planned = self.next_round(earlier)
        if planned and planned.size == count_matches(last):
            return [*earlier, last]
        return earlier
