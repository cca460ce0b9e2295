"""The shape of a server's ladder, and its ranking. `server/ladder` decides what is played."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import Literal

import numpy as np
from msgspec import structs
from numpy.typing import NDArray

from arena.arrays import Floats
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.text import counted
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.seating import (
    group_size,
    rotation_count,
    seat_range,
    solo_group,
    usual_seats,
)
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import SCREENING, Scores
from arena_tournaments.ranking.standings import Provisional, rank
from arena_tournaments.views.standings_table import FIELD_CHANGED

LADDERS = {"round-robin": "ladder", "solo": "solo-ladder"}
"""The name of the ladder that stands in for each format."""

ENOUGH_SEEDS = 10
"""The first standings appear after so many seeds, where more have been asked for."""
MOST_SEATINGS = 8
"""A larger group is not rotated. It plays so many matches for each sample, each on a fresh seed."""

Shape = Literal["alone", "pairs", "tables"]


class Ladder(Format[FormatOptions]):
    """The standings are those of an ordinary tournament, on the matches that `Settled` names."""

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        """No round is fixed in advance."""
        return None

    @cached_property
    def shape(self) -> Shape:
        """How many ranked entrants meet once there are enough: one, two or more."""
        fewest, most = seat_range(self.settings)
        size = usual_seats(self.settings, fewest, most, most) - len(self.settings.house)
        if self.settings.format == LADDERS["solo"] or size == 1:
            return "alone"
        return "pairs" if size == 2 else "tables"

    @cached_property
    def entrants(self) -> dict[int, Entrant]:
        """The current entrants without the house, and the replaced ones that are still ranked."""
        return {each.number: each for each in (*self.settings.replaced, *self.settings.ranked)}

    @property
    def seeds_needed(self) -> int:
        """A changed field plays as many seeds as the standings that it replaces."""
        return min(self.settings.seeds, len(self.settings.ladder.settled.seeds) or ENOUGH_SEEDS)

    def group_size(self, field: Sequence[Entrant]) -> int:
        """How many of a field meet in one match, or 0 if they are too few to play."""
        if self.shape != "tables":
            size = 1 if self.shape == "alone" else 2
            return size if len(field) >= size else 0
        settings = structs.replace(self.settings, entrants=(*field, *self.settings.house))
        try:
            return group_size(settings) if field else 0
        except InputError:
            return 0

    def members(self, group: Sequence[Entrant]) -> list[Entrant]:
        """Those who sit down with a group of ranked entrants, in the order of a tournament."""
        if self.settings.format == LADDERS["solo"]:
            return solo_group(self.settings, group[0])
        return [*sorted(group, key=lambda each: each.label), *self.settings.house]

    def seatings(self, group: Sequence[Entrant]) -> int:
        """How many matches a group plays in each trial."""
        most = self.settings.conditions.playable_arena().rotated_seats or MOST_SEATINGS
        return min(MOST_SEATINGS, most, rotation_count(self.members(group)))

    def withheld(self, scores: Scores) -> NDArray[np.bool_]:
        """Mark the rows whose replay shows a seed that a remote player has yet to play."""
        playing, settled = self.settings.ladder.round, self.settings.ladder.settled
        field = [self.entrants[number] for number in playing.field if number in self.entrants]
        if not any(each.source.kind == "remote" for each in field) or self.shape != "alone":
            return np.zeros(len(scores), bool)
        done = len(settled.seeds) if settled.round == playing.number else 0
        return np.asarray((scores["round"] == playing.number) & (scores["trial"] >= done))

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        settled = self.settings.ladder.settled
        numbers = {*settled.field, *settled.nonfinishers} & self.entrants.keys()
        shown = tuple(self.entrants[number] for number in sorted(numbers))
        rows = self.floor_faults(self._settled_rows(scores))
        weights = _equal_groups(rows) if settled.format_1 else None
        view = structs.replace(
            self.settings, entrants=shown, nonfinishers=tuple(numbers & settled.nonfinishers.keys())
        )
        failed = self._failed_rows(scores) if len(rows) else rows
        ranking = Ladder(view).rank_rows(rows, failed, metrics, None, weights)
        labels = {line.entrant for line in ranking.standings}
        ranked = [each for each in shown if each.label in labels]
        ranking.numbers = {each.label: each.number for each in ranked}
        ranking.provisional = self._provisional(scores, ranked, metrics)
        if ranked:
            ranking.remarks[:0] = self._remarks(ranked)
        return ranking

    def _settled_rows(self, scores: Scores) -> Scores:
        """The rows that count, each with the number of its sample in place of its trial."""
        seeds = self.settings.ladder.settled.seeds
        newest = max([int(scores["match"].max(initial=0)), *(max(each) for each in seeds if each)])
        samples = np.full(newest + 1, -1)
        for sample, matches in enumerate(seeds):
            samples[list(matches)] = sample
        if self.shape != "tables":  # the others' matches are balanced without a withdrawn one's
            known = [*self.entrants, *(each.number for each in self.settings.house)]
            samples[scores["match"][~np.isin(scores["entrant"], known)]] = -1
        rows = scores.compress(samples[scores["match"]] >= 0)
        rows["trial"] = samples[rows["match"]]
        return rows

    def _failed_rows(self, scores: Scores) -> Scores:
        """The matches of the nonfinishers, as a tournament's screening would give them."""
        failures = self.settings.ladder.settled.nonfinishers
        own = np.zeros(len(scores), bool)
        for number, matches in failures.items():
            own |= (scores["entrant"] == number) & np.isin(scores["match"], matches)
        rows = scores.compress(own)
        rows["round"], rows["position"] = SCREENING, rows["match"]
        return rows

    def _remarks(self, ranked: Sequence[Entrant]) -> list[str]:
        playing, settled = self.settings.ladder.round, self.settings.ladder.settled
        earlier = sorted(each.label for each in ranked if each in self.settings.replaced)
        newcomers = {*playing.field} - {*settled.field, *settled.nonfinishers}
        withdrawn = self.shape == "tables" and {*settled.field} - self.entrants.keys()
        remarks = []
        if earlier or withdrawn or newcomers & self.entrants.keys():
            remarks.append(FIELD_CHANGED)
        elif self.shape == "pairs" and settled.round < playing.number and not settled.format_1:
            remarks.append("The local entrants have yet to meet each other on the newest seeds.")
        if earlier:
            remarks.append(f"Ranked on an earlier agent than their newest: {', '.join(earlier)}.")
        if len(settled.seeds) < self.settings.seeds:
            remarks.append(f"They rest on {len(settled.seeds):,} of {self.settings.seeds:,} seeds.")
        return remarks

    def _provisional(
        self, scores: Scores, ranked: Sequence[Entrant], metrics: Metrics
    ) -> list[Provisional]:
        """The lines of the current entrants that are not ranked, from their matches so far."""
        waiting = [each for each in self.settings.ranked if each not in ranked]
        if not waiting:
            return []
        rows = self.floor_faults(self._qualifying_rows(scores, waiting, ranked))
        so_far = {line.entrant: line for line in rank(rows, waiting, metrics(rows))[0]}
        lines = []
        for entrant in waiting:
            lacks = self._lacks(entrant, rows, ranked)
            if entrant.source.kind == "remote":
                lacks += "; it plays only while connected"
            lines.append(Provisional.of(entrant.label, so_far.get(entrant.label), lacks))
        return lines

    def _qualifying_rows(
        self, scores: Scores, waiting: Sequence[Entrant], ranked: Sequence[Entrant]
    ) -> Scores:
        """The matches that these entrants have played towards a rank."""
        state, who = self.settings.ladder, scores["entrant"]
        own = np.isin(who, [each.number for each in waiting])
        if state.round.number >= state.first_round:
            own &= scores["round"] >= state.first_round
            if self.shape != "pairs":
                own &= (scores["round"] == state.round.number) & np.isin(who, state.round.field)
        matches = scores["match"][own]
        if self.shape == "pairs":
            rivals = np.isin(who, [each.number for each in ranked or self.settings.ranked])
            matches = matches[np.isin(matches, scores["match"][rivals & ~own if ranked else own])]
        return scores.compress(np.isin(scores["match"], matches))

    def _lacks(self, entrant: Entrant, rows: Scores, ranked: Sequence[Entrant]) -> str:
        state, needed = self.settings.ladder, self.seeds_needed
        if not self.group_size(self.settings.ranked):
            return "more entrants to play against"
        if state.settled.format_1 and state.round.number < state.first_round:
            return "the same seeds as the ranked field, which a running server will play"
        own = rows.compress(
            np.isin(rows["match"], rows["match"][rows["entrant"] == entrant.number])
        )
        if self.shape == "pairs":
            rivals = [
                each for each in ranked or self.settings.ranked if each.label != entrant.label
            ]
            missing = {
                each.label: needed * self.seatings([entrant, each]) - _played(own, each, needed)
                for each in rivals
            }
            unmet = [label for label, count in missing.items() if count > 0]
            if not unmet:
                return "nothing but the server's next update"
            matches = counted(sum(missing[label] for label in unmet), "match", "matches")
            who = ", ".join(unmet) if len(unmet) < 4 else counted(len(unmet), "opponent")
            return f"{matches} against {who}"
        if entrant.number not in state.round.field:
            return "a place in the next round"
        if (seeds := needed - len(np.unique(own["trial"]))) > 0:
            return f"{counted(seeds, 'seed')} of the round under way"
        return "the end of the round under way"


def _played(rows: Scores, rival: Entrant, seeds: int) -> int:
    """How many of the first seeds' seatings these rows hold against a rival, in any round."""
    theirs = rows.compress((rows["entrant"] == rival.number) & (rows["trial"] < seeds))
    return len(np.unique(theirs["trial"] * MOST_SEATINGS + theirs["position"] % MOST_SEATINGS))


def _equal_groups(rows: Scores) -> Floats:
    """Weights by match number, under which each group counts alike in each sample."""
    groups: dict[tuple[int, int], set[int]] = defaultdict(set)
    for match, sample, entrant in rows[["match", "trial", "entrant"]].tolist():
        groups[match, sample].add(entrant)
    cells = {match: (sample, frozenset(group)) for (match, sample), group in groups.items()}
    sizes, weights = Counter(cells.values()), np.ones(max(cells, default=0) + 1)
    for match, cell in cells.items():
        weights[match] = 1 / sizes[cell]
    return weights
