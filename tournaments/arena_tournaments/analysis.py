"""What a sweep, an evolution or a comparison shows beyond its standings."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from msgspec import Struct, structs

from arena_tournaments.formats import next_round
from arena_tournaments.formats.compare import Look, Verdict, contenders, look, paired_scores
from arena_tournaments.formats.evolution import populations
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.pairwise import Pairwise
from arena_tournaments.ranking.scores import Scores, in_schedule_order
from arena_tournaments.ranking.standings import Standing, rank, rank_tournament
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.sweep_axes import label_at

Population = list[dict[str, float]]
"""Each entrant's share at the start, and after each generation."""


class Comparison(Struct):
    """The answer of `compare`. The difference is A's score less B's."""

    a: str
    b: str
    better: str | None
    verdict: Verdict
    seeds: int
    difference: float
    low: float | None
    high: float | None
    margin: float
    looks: list[Look]


class PointResults(Struct):
    """One point of a sweep, as a tournament of its own, under the labels that were given."""

    values: dict[str, Any]
    standings: list[Standing]
    population: Population = []
    comparison: Comparison | None = None


def rank_all(
    settings: Settings, scores: Scores, metrics: MetricMeans
) -> tuple[list[Standing], Pairwise, list[PointResults]]:
    """A sweep has points, whose standings come in turn, and no pairwise table."""
    if not settings.points:
        return *rank_tournament(scores, settings, metrics), []
    points = _by_point(settings, scores, metrics)
    return _in_turn(points), Pairwise([], [], []), points


def _by_point(settings: Settings, scores: Scores, metrics: MetricMeans) -> list[PointResults]:
    results = []
    scores = scores[np.argsort(scores["point"], kind="stable")]
    starts = np.searchsorted(scores["point"], range(1, len(settings.points)))
    for point, rows in zip(settings.points, np.split(scores, starts), strict=True):
        own = settings.at(point)
        own = _relabelled(own, {each.label: point.labels[each.number] for each in own.entrants})
        standings = rank(rows, own.ranked, metrics)[0]
        results.append(
            PointResults(point.values, standings, population(own, rows), comparison(own, rows))
        )
    return results


def _in_turn(points: Sequence[PointResults]) -> list[Standing]:
    """The standings of every point, each ranked within its point and labelled with it."""
    return [
        replace(line, entrant=label_at(line.entrant, point.values, number))
        for number, point in enumerate(points)
        for line in point.standings
    ]


def population(settings: Settings, scores: Scores) -> Population:
    if settings.format != "evolution" or settings.points:
        return []
    labels = [entrant.label for entrant in settings.ranked]
    history = populations(settings, _finished_rounds(settings, scores)).tolist()
    return [dict(zip(labels, shares, strict=True)) for shares in history]


def comparison(settings: Settings, scores: Scores) -> Comparison | None:
    if settings.format != "compare" or settings.points:
        return None
    if not (finished := _finished_rounds(settings, scores)):
        return None
    a, b = paired_scores(settings, finished)
    counts = [int(rows["trial"].max()) + 1 for rows in finished]
    looks = [look(a[:seeds], b[:seeds], settings.margin) for seeds in counts]
    first, second = (entrant.label for entrant in contenders(settings))
    last = looks[-1]
    better = (first if last.difference > 0 else second) if last.verdict == "better" else None
    return Comparison(first, second, better, looks=looks, **structs.asdict(last))


def _finished_rounds(settings: Settings, scores: Scores) -> list[Scores]:
    """Rounds are played in order, so only the last can be incomplete."""
    if not len(scores):
        return []
    scores = in_schedule_order(scores)
    *earlier, last = np.split(scores, np.flatnonzero(np.diff(scores["round"])) + 1)
    planned = next_round(settings, earlier)
    whole = planned and planned.size == np.count_nonzero(last["seat"] == 0)
    return [*earlier, last] if whole else earlier


def _relabelled(settings: Settings, labels: Mapping[str, str]) -> Settings:
    entrants = (structs.replace(each, label=labels[each.label]) for each in settings.entrants)
    return structs.replace(settings, entrants=tuple(entrants))
