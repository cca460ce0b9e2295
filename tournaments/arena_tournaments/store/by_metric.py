"""A ranking in which a metric takes the place of the score, for plots."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from arena.errors import InputError, unknown
from arena_tournaments.ranking.counting import split_screening
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.ranking.standings import rank
from arena_tournaments.store.ranked import entrant_numbers, read_ranking
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.sweep_scene import draw_sweep


def read_by_metric(reader: Reader, metric: str) -> Ranking:
    """It rests on the seats that count and have the metric. A sweep has only its scene."""
    settings, ranking = reader.settings(), read_ranking(reader, with_metrics=False)
    rows = _with_metric(reader, split_screening(ranking.counted)[0], metric)
    if not settings.points:
        everyone = reader.entrants()
        entrants = [everyone[number] for number in entrant_numbers(settings, ranking).values()]
        standings, pairwise = rank(rows, entrants, MetricMeans(), weights=ranking.weights)
        return Ranking(standings, pairwise, rows, numbers=ranking.numbers, weights=ranking.weights)
    points = []
    for number, own in enumerate(settings.tournaments()):
        own_rows = rows.compress(rows["point"] == number)
        own_ranking = Ranking(*rank(own_rows, own.ranked, MetricMeans()), own_rows)
        points.append((settings.points[number].values, own_ranking))
    return Ranking([], Pairwise([], [], []), rows, scene=draw_sweep(points, metric))


def _with_metric(reader: Reader, rows: Scores, metric: str) -> Scores:
    """Where an entrant holds several seats of a match, each gets their mean."""
    values: dict[tuple[int, int], list[float]] = defaultdict(list)
    names: set[str] = set()
    for match, entrant, metrics in reader.metrics(np.unique(rows["match"]).tolist()):
        if metric in metrics:
            values[match, entrant].append(metrics[metric])
        elif not values:
            names.update(metrics)
    if not values:
        raise unknown("metric", metric, names) if names else InputError("no match has a metric")
    seats = rows[["match", "entrant"]].tolist()
    kept = rows.compress([seat in values for seat in seats])
    kept["score"] = [fmean(values[seat]) for seat in seats if seat in values]
    return kept
