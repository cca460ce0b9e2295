"""The `knockout` format: pairs meet in ties of several seeds, and the winners go on.

Entrants are seeded in the order in which they entered, or by a round-robin that comes first. The
top seeds get the byes, and meet as late as they can. Every round has fresh seeds.
"""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain
from typing import Annotated

import numpy as np
from msgspec import Meta, structs

from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.round_robin import RoundRobin
from arena_tournaments.formats.seating import by_sides, plays_alone, seat_range, solo_group
from arena_tournaments.formats.solo import Solo
from arena_tournaments.ranking.counting import split_screening
from arena_tournaments.ranking.metrics import Metrics, no_metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.views.bracket import Tie, draw_bracket


class KnockoutOptions(FormatOptions, frozen=True):
    qualify: Annotated[
        Annotated[int, Meta(ge=2)] | None,
        Meta(description="Play a round-robin first, and seed a knockout with so many of its best."),
    ] = None


@dataclass
class _Progress:
    """How far a knockout has got."""

    seeding: list[Entrant]
    slots: list[Entrant | None]
    """Those who are still in, from the top of the bracket down. None is a bye."""
    rounds: list[list[Tie]]
    """The ties of each round that is over."""


class Knockout(Format[KnockoutOptions]):
    options_type = KnockoutOptions

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if len(self.settings.ranked) < 2:
            raise InputError("a knockout needs at least two entrants")
        if self.options.qualify and not finished:
            return self._qualifier().next_round([])
        slots, seeds = self._progress(finished).slots, self.settings.seeds
        groups = [
            group
            for first, second in zip(slots[::2], slots[1::2], strict=False)
            if first and second
            for group in self._groups(first, second)
        ]
        trials = range(len(finished) * seeds, (len(finished) + 1) * seeds)
        return self.round_of(trials, lambda trial: groups) if groups else None

    def screening_round(self) -> Round | None:
        """Those who have a bye are tried against the next seed."""
        first = self.next_round([])
        if first is None or self.options.qualify:
            return first
        progress = self._progress([])
        seeding, byes = progress.seeding, len(progress.slots) - len(progress.seeding)
        groups = [g for seed in range(byes) for g in self._groups(seeding[seed], seeding[seed + 1])]
        tried = self.round_of(range(self.settings.seeds), lambda trial: groups)
        return Round(first.size + tried.size, lambda: chain(first.plans(), tried.plans()))

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        """Entrants rank by how far they got, and then by mean score."""
        finished, (_, screening) = self.finished_rounds(scores), split_screening(scores)
        if self.options.qualify and not finished:
            return self._qualifier().rank(scores, metrics)
        progress = self._progress(finished)
        rounds = [*progress.rounds, self._ties(progress, None)]
        reached = {label: n for n, ties in enumerate(rounds, 1) for t in ties for label in t.labels}
        tiers = {each.number: -reached.get(each.label, 0) for each in self.settings.ranked}
        rows = self.floor_faults(np.concatenate([scores[:0], *finished]))
        ranking = self.rank_rows(rows, screening, metrics, tiers)
        winner = progress.slots[0] if len(progress.slots) == 1 else None
        if winner:
            rounds = progress.rounds
            ranking.remarks.append(f"{winner.label} wins the knockout.")
        ranking.details = {"winner": winner and winner.label, "bracket": rounds}
        ranking.remarks.append("Entrants rank by how far they got, and only then by their scores.")
        ranking.scene = draw_bracket(rounds)
        return ranking

    @property
    def _alone(self) -> bool:
        """In an arena that is played alone, the two of a tie play the same seeds apart."""
        settings = self.settings
        if plays_alone(settings.conditions.playable_arena(), settings.seats):
            return True
        most = settings.seats or seat_range(settings)[1]
        return most < 2 + len(settings.house) or by_sides(settings, 2) == 1

    def _qualifier(self) -> Solo | RoundRobin:
        settings = structs.replace(self.settings, format_options={})
        return Solo(settings) if self._alone else RoundRobin(settings)

    def _groups(self, first: Entrant, second: Entrant) -> list[list[Entrant]]:
        if self._alone:
            return [solo_group(self.settings, first), solo_group(self.settings, second)]
        house = self.settings.house
        if not house and by_sides(self.settings, 2) == 2:
            return [[first, second]]
        seats = self.settings.seats or max(seat_range(self.settings)[0], 2 + len(house))
        free = seats - len(house)
        if free % 2:
            raise InputError(f"the two of a tie cannot share {free} seats evenly. Give --seats.")
        return [[first, second] * (free // 2) + house]

    def _progress(self, finished: Sequence[Scores]) -> _Progress:
        seeding = sorted(self.settings.ranked, key=lambda each: each.number)
        by_label = {each.label: each for each in seeding}
        if self.options.qualify:
            standings = self._qualifier().rank(finished[0], no_metrics).standings
            seeding = [by_label[line.entrant] for line in standings[: self.options.qualify]]
            finished = finished[1:]
        order = [0]
        while len(order) < len(seeding):
            order = [seed for top in order for seed in (top, 2 * len(order) - 1 - top)]
        slots = [seeding[seed] if seed < len(seeding) else None for seed in order]
        progress = _Progress(seeding, slots, [])
        for scores in finished:
            ties = self._ties(progress, self.floor_faults(scores))
            progress.slots = [by_label[str(tie.winner)] for tie in ties]
            progress.rounds.append(ties)
        return progress

    def _ties(self, progress: _Progress, scores: Scores | None) -> list[Tie]:
        """The ties of the next round, decided if its scores are given.

        The higher mean score wins. If the two are level, fewer faults win, then the higher seed.
        """
        ties = []
        for place in range(0, len(progress.slots), 2):
            pair = [each for each in progress.slots[place : place + 2] if each]
            labels, seeds = [e.label for e in pair], [progress.seeding.index(e) + 1 for e in pair]
            if len(pair) == 1 or scores is None:
                ties.append(Tie(labels, seeds, [], labels[0] if len(pair) == 1 else None))
                continue
            own = [scores[scores["entrant"] == each.number] for each in pair]
            means = [math.fsum(rows["score"].tolist()) / len(rows) for rows in own]
            faults = [np.count_nonzero(rows["fault"]) for rows in own]
            best = min((0, 1), key=lambda side: (-means[side], faults[side], seeds[side]))
            ties.append(Tie(labels, seeds, means, labels[best]))
        return ties
