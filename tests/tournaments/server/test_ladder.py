"""The ladder's ranking and its draws, without a network."""

from itertools import combinations

import numpy as np
import pytest
from scipy import stats

from arena import TimeLimits
from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena.plans.conditions import Conditions
from arena_tournaments.formats.schedule import format_of
from arena_tournaments.ranking.metrics import no_metrics
from arena_tournaments.ranking.scores import ROW
from arena_tournaments.server.ladder.pairing import draw_groups, owed, unsettled
from arena_tournaments.settings.settings import Settings


def standings(matches, current, house=""):
    """`matches` are (seed, {label: score}), and a label is one letter."""
    rows = [
        (number, seed, number, seed, 0, number, seat, ord(label), score, 0)
        for number, (seed, seats) in enumerate(matches, 1)
        for seat, (label, score) in enumerate(seats.items())
    ]
    field = [Entrant(ord(c), c, Source("remote", ""), house=c in house) for c in current + house]
    terms = Conditions("dilemma", 1, {}, TimeLimits(), "auto")
    settings = Settings(terms, "ladder", None, 2, None, tuple(field), kind="server")
    lines = format_of(settings).rank(np.array(rows, ROW), no_metrics).standings
    return {line.entrant: line for line in lines}


def test_every_opponent_counts_equally_and_a_replaced_one_not_at_all():
    matches = [(seed, {"a": 10, "b": 0}) for seed in range(9)]
    matches += [(9, {"a": 20, "c": 1}), (10, {"a": 1000, "x": 0})]
    line = standings(matches, "abc")["a"]
    assert (line.score, line.matches) == (15, 10)


def test_matches_at_a_smaller_table_stop_counting_once_it_has_grown():
    matches = [(0, {"a": 90, "b": 90}), (1, {"a": 1, "b": 2, "c": 3})]
    assert [line.score for line in standings(matches, "abc").values()] == [3, 2, 1]


def test_the_house_is_no_opponent_and_is_not_ranked():
    lines = standings([(0, {"a": 1, "h": 9}), (1, {"a": 3, "h": 9})], "ab", house="h")
    assert [(label, line.score) for label, line in lines.items()] == [("a", 2)]


@pytest.mark.parametrize("gap", [0.0, 0.4, 0.8, 3.0])
def test_when_all_meet_all_it_gives_students_interval_and_paired_test(gap):
    rng = np.random.default_rng(1)
    skill = {"a": gap, "b": 0, "c": -50}
    matches = [
        (seed, {who: skill[who] + luck + rng.normal() for who in pair})
        for seed, luck in enumerate(rng.normal(0, 5, 12))
        for pair in 2 * list(combinations("abc", 2))
    ]
    means = {
        who: [np.mean([s[who] for n, s in matches if n == seed and who in s]) for seed in range(12)]
        for who in "ab"
    }
    first, second, _ = standings(matches, "abc").values()
    test = stats.ttest_rel(means[first.entrant], means[second.entrant])
    assert first.separated == (test.pvalue < 0.05)
    interval = stats.ttest_1samp(means[first.entrant], 0).confidence_interval()
    assert (first.low, first.high) == pytest.approx(tuple(interval))


def test_intervals_cover_the_truth_when_one_opponent_is_barely_met():
    rng, covered = np.random.default_rng(2), 0
    for _ in range(300):
        rivals = enumerate([("b", 0)] * 30 + [("c", 10)] * 3)
        matches = [(seed, {"a": rng.normal(mean), rival: 0}) for seed, (rival, mean) in rivals]
        line = standings(matches, "abc")["a"]
        covered += line.low <= 5 <= line.high
    assert 0.90 <= covered / 300 <= 0.99


def test_only_neighbours_that_more_seeds_could_separate_are_unsettled():
    scores = [(100, 51, 50, 0, 0), (101, 49, 53, 0, 0), (99, 52, 48, 0, 0)]
    matches = [(seed, dict(zip("abcde", row, strict=True))) for seed, row in enumerate(scores)]
    assert unsettled(list(standings(matches, "abcde").values())) == {"b", "c"}


@pytest.mark.parametrize("size", [1, 2, 3, 6])
def test_a_newcomer_plays_first_and_meets_everyone(size):
    met = np.full((6, 6), 3)
    met[5], met[:, 5] = 0, 0
    wanted = owed(met, np.full(6, 10), size)
    groups = list(draw_groups(met, wanted, np.ones(6, bool), size, np.random.default_rng(0)))
    assert all(5 in group and len(set(group)) == size for group in groups)
    assert set().union(*groups) == ({5} if size == 1 else set(range(6)))
    assert not owed(met + 10, np.full(6, 10), size).any()
