"""The `race` format: a gauntlet from which those who are clearly behind drop out.

A round is a batch of seeds. After each, a candidate drops out if paired differences put it below
the one that holds the last of the `top` places. The race ends when only those places are held.
"""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, structs

from arena.arrays import Floats
from arena.definition import Arena
from arena.entrants.entrant import Entrant, resolve_entrants
from arena.entrants.syntax import Entry
from arena.errors import InputError
from arena.scene import Table
from arena.text import counted
from arena_tournaments.formats.format import FormatOptions, Round
from arena_tournaments.formats.gauntlet import AgainstTheHouse, with_comparison_rules
from arena_tournaments.ranking.counting import split_screening
from arena_tournaments.ranking.mean_by_seat import seed_means, separated
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.options import Request
from arena_tournaments.settings.sweep_axes import MOST_VARIANTS, spell

MOST_SEEDS = 100
FIRST_LOOK = 6


class RaceOptions(FormatOptions, frozen=True):
    top: Annotated[int, Meta(ge=1, description="How many of the best a race is to find.")] = 3


def seeds_at_next_look(seeds: int, most: int) -> int:
    return min(most, max(FIRST_LOOK, seeds + max(2, seeds // 4)))


def still_in(by_seed: Floats, top: int) -> list[int]:
    """The rows that stay in the race, of a table with a row of per-seed scores for each runner."""
    last_place = by_seed[np.argsort(-by_seed.mean(axis=1), kind="stable")[:top][-1]]
    return [row for row, own in enumerate(by_seed) if not separated(last_place, own)]


class Race(AgainstTheHouse[RaceOptions]):
    options_type = RaceOptions

    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        """Each combination of a candidate's swept parameters is a candidate of its own."""
        request = with_comparison_rules(arena, request)
        sweep = dict(request.options.sweep)
        size = request.options.resources().submission
        labelled = resolve_entrants(arena, request.entrants, blobs={}, size=size) if sweep else []
        entries = [] if sweep else request.entrants
        for entry, entrant in zip(request.entrants, labelled, strict=False):
            own = [name for name in sweep if name.rpartition(".")[0] == entrant.label]
            axes = {name.rpartition(".")[2]: sweep.pop(name) for name in own}
            entries += _candidates(entry, entrant.label, axes)
        options = structs.replace(
            request.options, sweep=sweep, seeds=request.options.seeds or MOST_SEEDS
        )
        return super().complete(arena, replace(request, options=options, entrants=entries))

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if len(self.settings.ranked) < 2:
            raise InputError("a race needs at least two candidates")
        running, seeds = self._fields(finished)[-1], self._seeds(finished)
        if seeds == self.settings.seeds or (finished and len(running) <= self._top):
            return None
        return self.gauntlet(range(seeds, seeds_at_next_look(seeds, self.settings.seeds)), running)

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        """Those who ran longer rank higher, since only they have met the later seeds."""
        finished = self.finished_rounds(scores)
        if not finished:
            return super().rank(scores, metrics)
        fields = self._fields(finished)
        tiers = {each.number: -place for place, field in enumerate(fields) for each in field}
        rows = self.floor_faults(np.concatenate(finished))
        ranking = self.rank_rows(rows, split_screening(scores)[1], metrics, tiers)
        best = [line.entrant for line in ranking.standings[: self._top]]
        ranking.details = {"best": best}
        ranking.remarks.append(
            f"{len(fields[-1])} of {len(fields[0])} candidates are still in after "
            f"{counted(self._seeds(finished), 'seed')}. The others rank by when they dropped out, "
            "and their scores are over the seeds that they played."
        )
        drops: list[list[str | float]] = [
            [self._seeds(finished[:look]), len(after), ", ".join(_labels(before, after))]
            for look, (before, after) in enumerate(pairwise(fields), 1)
            if len(after) < len(before)
        ]
        if drops:
            ranking.scene = [Table("The race", ["seeds", "still in", "dropped out"], drops)]
        return ranking

    @property
    def _top(self) -> int:
        return min(self.options.top, len(self.settings.ranked) - 1)

    @staticmethod
    def _seeds(finished: Sequence[Scores]) -> int:
        return int(finished[-1]["trial"].max()) + 1 if finished else 0

    def _fields(self, finished: Sequence[Scores]) -> list[list[Entrant]]:
        """Who is in the race at the start, and after each round."""
        fields = [self.settings.ranked]
        for look in range(1, len(finished) + 1):
            by_seed = seed_means(self.floor_faults(np.concatenate(finished[:look])))
            rows = still_in(by_seed[[each.number for each in fields[-1]]], self._top)
            fields.append([fields[-1][row] for row in rows])
        return fields


def _labels(before: list[Entrant], after: list[Entrant]) -> list[str]:
    return [each.label for each in before if each not in after]


def _candidates(entry: Entry, label: str, axes: dict[str, list[Any]]) -> list[Entry]:
    if not axes:
        return [entry]
    if math.prod(map(len, axes.values())) > MOST_VARIANTS:
        raise InputError(f"sweep: {label} has over {MOST_VARIANTS:,} combinations, the limit")
    candidates = []
    for values in product(*axes.values()):
        own = dict(zip(axes, values, strict=True))
        named = " ".join([label, *(f"{name}:{spell(value)}" for name, value in own.items())])
        candidates.append(replace(entry, label=named, parameters=entry.parameters | own))
    return candidates
