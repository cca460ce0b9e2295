"""Faults never pay, unfinished seeds wait, repeats are one observation, and all views agree."""

import csv
from collections import defaultdict
from statistics import fmean

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from arena_tournaments import load, rows, run
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.ranking.counting import floor_faults, whole_seeds
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.standings import rank
from tests.tournaments.ranking.test_standings import ENTRANTS, scores_of

SEAT = st.tuples(st.integers(0, 2), st.floats(-1e9, 1e9), st.booleans())


@given(st.lists(st.tuples(st.integers(0, 3), SEAT, SEAT), min_size=1, max_size=12))
def test_a_fault_is_no_better_than_any_sound_result_on_its_seed(matches):
    scores = scores_of(*matches)
    floored, sound = floor_faults(scores), scores[scores["fault"] == 0]
    assert (floored["score"] <= scores["score"]).all()
    assert (floored[scores["fault"] == 0] == sound).all()
    for row in floored[floored["fault"] > 0]:
        assert (row["score"] <= sound["score"][sound["trial"] == row["trial"]]).all()


def test_intervals_hold_93_to_97_times_in_a_hundred_in_the_middle_of_a_seed():
    """`a` earns 100 against `b` and 0 against `c`, and the last seed has reached only `b`."""
    rng, held = np.random.default_rng(0), []
    for _ in range(1000):
        matches = []
        for trial, luck in enumerate(rng.normal(0, 3, 4)):
            matches += [(trial, (0, 100 + luck), (1, 0.0)), (trial, (0, luck), (2, 0.0))]
        first = rank(whole_seeds(scores_of(*matches[:-1])), ENTRANTS, MetricMeans())[0][0]
        held.append(first.low <= 50 <= first.high)
    assert 0.93 <= np.mean(held) <= 0.97


def test_games_that_repeat_give_no_interval_and_the_output_says_so(cli):
    words = "defector", "tit-for-tat", "--seeds=5", "--workers=1", "--out=r.db"
    assert "These 10 matches hold 2 distinct games" in cli("run", "dilemma", *words).stdout
    first = load("r.db").standings[0]
    assert (first.score, first.low, first.high, first.separated) == (204, None, None, False)


@pytest.mark.parametrize("stop_at", [17, None])
def test_tables_curves_counts_and_exports_show_the_same_matches(cli, write_agent, stop_at):
    def stop(stage, done, planned):
        if done == stop_at:
            raise KeyboardInterrupt

    flaky = write_agent("assert self.seat.rng.random() > 0.1")
    field = ["random", "tit-for-tat", flaky, write_agent("1 / 0", "wreck.py")]
    options = {"seed": 1, "seeds": 4, "host": "inline", "rules": {"rounds": 6}}
    try:
        run("dilemma", field, out="r.db", progress=stop, **options)
    except KeyboardInterrupt:
        assert not load("r.db").finished
    results, state, seats = load("r.db"), FileFeed("r.db").state(), defaultdict(list)
    for row in rows("r.db"):
        seats[row["entrant"]].append(row["score"])
    sheet = list(csv.DictReader(cli("standings", "r.db", "--csv").stdout.splitlines()))
    assert state.matches == results.matches > 0
    views = zip(results.standings, state.standings, state.curves.lines, sheet, strict=True)
    for line, shown, curve, marks in views:
        own = seats[line.entrant]
        assert [shown.score, curve.y[-1], float(marks["score"]), fmean(own)] == pytest.approx(
            [line.score] * 4
        )
        assert shown.matches == int(marks["matches"]) == len(own) == line.matches
