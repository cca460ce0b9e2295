"""How a server's results are ranked. Its matches are drawn as players come and go."""

from collections.abc import Sequence
from functools import partial

from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.ranking.mean_by_opponent import EqualOpponents, counted_matches
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.ranking.standings import rank


class Ladder(Format[FormatOptions]):
    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        """No round is fixed in advance."""
        return None

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        ranked = self.settings.ranked
        rows = self.floor_faults(counted_matches(scores, self.settings.entrants))
        estimator = partial(EqualOpponents, ranked=ranked)
        return Ranking(*rank(rows, ranked, metrics(rows), estimator), rows)
