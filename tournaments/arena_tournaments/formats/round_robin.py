"""The `round-robin` format: every group of entrants plays every seed."""

from collections.abc import Iterator, Sequence

from arena.entrants.entrant import Entrant
from arena.plans.trial import Trial
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.seating import group_size, groups_of
from arena_tournaments.ranking.scores import Scores


class RoundRobin(Format[FormatOptions]):
    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        if finished:
            return None
        ranked, house, size = self.settings.ranked, self.settings.house, group_size(self.settings)

        def groups(trial: Trial) -> Iterator[list[Entrant]]:
            return ([*group, *house] for group in groups_of(ranked, size, trial))

        return self.round_of(range(self.settings.seeds), groups)
