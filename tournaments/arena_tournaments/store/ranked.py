"""The ranking of a results file, as every command and viewer gets it."""

from collections.abc import Callable
from functools import partial

from arena_tournaments.formats.schedule import format_of
from arena_tournaments.ranking.metrics import MetricMeans, no_metrics
from arena_tournaments.ranking.practice import remark_on_practice
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import SCREENING, Scores
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.reader import Reader


def read_ranking(reader: Reader, with_metrics: bool = True) -> Ranking:
    metrics = partial(read_metrics, reader) if with_metrics else no_metrics
    with reader.snapshot():
        return rank(reader, reader.settings(), reader.scores(), metrics)


def rank(
    reader: Reader, settings: Settings, scores: Scores, metrics: Callable[[Scores], MetricMeans]
) -> Ranking:
    """The format's ranking of these scores, with the remark on who has practised."""
    ranking = format_of(settings).rank(scores, metrics)
    ranking.remarks += remark_on_practice(ranking.standings, settings.entrants, reader.learners())
    return ranking


def entrant_numbers(settings: Settings, ranking: Ranking) -> dict[str, int]:
    """The number of the entrant behind each line of the standings, by label. Not for a sweep."""
    numbers = {each.label: each.number for each in settings.entrants} | ranking.numbers
    return {line.entrant: numbers[line.entrant] for line in ranking.standings}


def read_metrics(reader: Reader, rows: Scores) -> MetricMeans:
    """The means over these rows. A match of the screening counts only for some of its seats."""
    screened = set(rows[rows["round"] == SCREENING][["match", "entrant"]].tolist())
    partly = {match for match, _ in screened}
    seats = reader.metrics(sorted(set(rows["match"].tolist())))
    return MetricMeans(seat for seat in seats if seat[0] not in partly or seat[:2] in screened)
