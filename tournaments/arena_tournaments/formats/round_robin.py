"""The `round-robin` format: every group of entrants plays every seed."""

from collections.abc import Iterator, Sequence
from typing import Annotated

from msgspec import Meta

from arena.entrants.entrant import Entrant
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.seating import group_size, groups_of, shuffled
from arena_tournaments.ranking.scores import Scores


class RoundRobinOptions(FormatOptions, frozen=True):
    self_play: Annotated[
        bool, Meta(description="Each entrant also meets copies of itself, as one more group.")
    ] = False


class RoundRobin(Format[RoundRobinOptions]):
    options_type = RoundRobinOptions

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if finished:
            return None
        ranked, house, size = self.settings.ranked, self.settings.house, group_size(self.settings)

        def groups(trial: Trial) -> Iterator[list[Entrant]]:
            yield from ([*group, *house] for group in groups_of(ranked, size, trial))
            if self.options.self_play and size > 1:
                yield from ([entrant] * size + house for entrant in ranked)

        rotated = self.settings.conditions.playable_arena().rotated_seats
        if rotated is None or size + len(house) <= rotated:
            return self.round_of(range(self.settings.seeds), groups)
        trials = range(self.settings.seeds * rotated)

        def one_match_a_trial() -> Iterator[MatchPlan]:
            for trial in map(self.trial, trials):
                yield from (trial.plan(shuffled(trial, group)) for group in groups(trial))

        return Round(len(trials) * len(list(groups(self.trial(0)))), one_match_a_trial)
