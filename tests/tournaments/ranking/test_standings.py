import json

import numpy as np
import pytest
from scipy import stats

from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena_tournaments import run
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.scores import ROW
from arena_tournaments.ranking.standings import rank

ENTRANTS = [Entrant(number, label, Source("remote", "")) for number, label in enumerate("abc")]


def scores_of(*matches):
    """Each match is its trial, then (entrant, score[, fault]) for each seat."""
    table = np.zeros(sum(len(seats) for _, *seats in matches), ROW)
    rows = [
        (n, trial, *seat) for n, (trial, *seats) in enumerate(matches) for seat in enumerate(seats)
    ]
    for row, (number, trial, seat, (entrant, score, *fault)) in zip(table, rows, strict=True):
        row["match"], row["position"], row["trial"], row["seat"] = number, number, trial, seat
        row["moves"] = number
        row["entrant"], row["score"], row["fault"] = entrant, score, sum(fault)
    return table


def test_intervals_and_separation_agree_with_scipy():
    rng = np.random.default_rng(0)
    luck = rng.normal(0, 50, (8, 1, 1))
    points = luck + rng.normal([3, 0.2, 0], 1, (8, 4, 3))
    matches = [(trial, *enumerate(match)) for trial in range(8) for match in points[trial]]
    standings, _ = rank(scores_of(*matches), ENTRANTS, MetricMeans())

    by_seed = {label: points.mean(axis=1)[:, number] for number, label in enumerate("abc")}
    for line in standings:
        interval = stats.ttest_1samp(by_seed[line.entrant], 0).confidence_interval()
        assert (line.low, line.high) == pytest.approx(interval)
    means = [by_seed[line.entrant] for line in standings]
    paired = [stats.ttest_rel(means[i], means[i + 1]).pvalue < 0.05 for i in (0, 1)]
    assert [line.separated for line in standings[:2]] == paired == [True, False]
    assert standings[0].low < standings[1].high


def test_the_order_of_results_never_matters():
    rng = np.random.default_rng(1)
    scores = scores_of(*[(n % 5, *enumerate(rng.lognormal(0, 9, 3))) for n in range(60)])
    metrics = [(0, int(row["entrant"]), {"x": float(row["score"])}) for row in scores]
    order = rng.permutation(len(scores))
    shuffled = rank(scores[order], ENTRANTS, MetricMeans(metrics[i] for i in order))
    assert shuffled == rank(scores, ENTRANTS, MetricMeans(metrics))


def test_a_faulted_seat_loses_whatever_its_score():
    scores = scores_of((0, (0, 0.0, 1), (1, -5.0)), (1, (0, 0.0, 3), (1, -5.0, 3)))
    (first, second), pairwise = rank(scores, ENTRANTS, MetricMeans())
    assert (first.entrant, first.wins) == ("b", 1)
    assert (second.entrant, second.wins, second.faults) == ("a", 0, {"crash": 1, "timeout": 1})
    assert pairwise.ahead == [[None, 0.75], [0.25, None]]


def test_rank_is_by_score_and_not_by_wins(workspace):
    entrants = ["defector", *["tit-for-tat"] * 3]
    results = run("dilemma", entrants, seeds=2, workers=1)
    lines = [(line.rank, line.score, line.wins) for line in results.standings]
    assert lines == [(1, pytest.approx((600 + 600 + 199) / 3), 0)] * 3 + [(4, 204, 12)]
    assert results.pairwise.score[0] == [None, 600, 600, 199]


def test_identical_agents_are_level_in_an_arena_whose_seats_differ(workspace):
    results = run("flocking", ["still"] * 3, seeds=3, workers=1)
    assert [line.rank for line in results.standings] == [1, 1, 1]


def test_one_seed_gives_no_interval_and_no_certainty(cli):
    words = ["run", "dilemma", "defector", "cooperator", "--format=solo", "--seeds=1", "--json"]
    document = json.loads(cli(*words, "--workers=1").stdout, parse_constant=pytest.fail)
    first = document["standings"][0]
    assert (first["score"], first["low"], first["high"], first["separated"]) == (
        600,
        None,
        None,
        False,
    )
    assert (first["matches"], first["wins"]) == (1, 0)
    assert document["pairwise"]["ahead"] == [[None, 1], [0, None]]


def test_huge_notes_do_not_overflow_their_mean():
    assert MetricMeans([(0, 0, {"x": 1e308})] * 3).of(0) == {"x": pytest.approx(1e308)}
