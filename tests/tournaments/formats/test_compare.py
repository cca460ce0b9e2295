"""Whether one agent is better than another, and the error rates of the statistics."""

import json
import math
from collections import defaultdict
from statistics import median

import numpy as np
import pytest
from scipy.integrate import dblquad

from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena_tournaments import compare, load, resume, rows
from arena_tournaments.formats.compare import seeds_at_next_look
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.scores import ROW
from arena_tournaments.ranking.sequences import STAKES, WEIGHTS, anytime_half_width, lowest_mean
from arena_tournaments.ranking.standings import rank
from arena_tournaments.ranking.verdict import look
from benchmarks.research import LUCK, settle, wrongly_named

SHORT = {"rules": {"rounds": 10}, "seed": 1, "workers": 1}
SEEDS = 100


def test_the_interval_ends_where_the_integrated_likelihood_ratio_is_twenty():
    samples = np.random.default_rng(0).normal(3, 2, 9)
    shifted = samples - samples.mean() + anytime_half_width(samples)

    def likelihood(prior_weight):
        def density(effect, log_sigma):
            z = shifted / math.exp(log_sigma) - effect * prior_weight
            return math.exp(-(z @ z) / 2 - len(z) * log_sigma - effect**2 / 2)

        return dblquad(density, -2, 5, -7, 7, epsabs=0, epsrel=1e-4)[0]

    assert likelihood(1) / likelihood(0) == pytest.approx(20, rel=1e-3)


@pytest.mark.parametrize("luck", LUCK)
@pytest.mark.parametrize("deficit", [0, 2])
def test_the_wrong_agent_is_named_at_most_one_time_in_twenty_whatever_the_skew(luck, deficit):
    assert wrongly_named(LUCK[luck], deficit, 100, np.random.default_rng(1)) <= 0.05


def test_the_bound_is_where_the_bettors_wealth_is_twenty():
    samples = [3.0, 9.0, 8.0, 7.0, 9.0, 8.0, 9.0, 6.0, 8.0, 9.0]
    mean = lowest_mean(np.array(samples), -10)
    wealth = sum(
        weight * math.prod(1 + stake * (x - mean) / (mean + 10) for x in samples)
        for stake, weight in zip(STAKES, WEIGHTS, strict=True)
    )
    assert (wealth, WEIGHTS.sum()) == pytest.approx((20, 1))


def test_that_holds_exactly_where_each_seed_is_a_coin_toss():
    chances, seeds, wrong = np.ones(1), 0, 0.0
    while seeds < SEEDS:
        for _ in range(seeds_at_next_look(seeds, SEEDS) - seeds):
            chances, seeds = np.convolve(chances, [0.5, 0.5]), seeds + 1
        for wins in range(seeds + 1):
            a = (np.arange(seeds) < wins) * 1.0
            if look(a, 1 - a, 0, 0).verdict == "better":
                wrong, chances[wins] = wrong + chances[wins], 0
    assert 0 < wrong <= 0.05


@pytest.mark.parametrize(("lead", "most"), [(200, 9), (50, 15), (10, 61)])
def test_a_real_difference_is_found_and_a_plain_one_at_once(lead, most):
    rng = np.random.default_rng(2)
    ends = [settle(rng.normal(100 + lead, 10, SEEDS), np.full(SEEDS, 100.0)) for _ in range(30)]
    assert all(end.verdict == "better" and end.difference > 0 for end in ends)
    assert median(end.seeds for end in ends) <= most


def test_a_rare_disaster_beyond_the_margin_is_seldom_called_level():
    rng, steady = np.random.default_rng(3), np.full(SEEDS, 100.0)
    ends = [settle(steady * (rng.random(SEEDS) > 0.06), steady, margin=5) for _ in range(100)]
    assert [end.verdict for end in ends].count("level") <= 5


@pytest.mark.parametrize("seeds", [3, 10, 30])
def test_the_standings_intervals_cover_the_truth_92_to_98_times_in_a_hundred(seeds):
    """Each seed's luck moves all its matches together, so they are not independent samples."""
    rng, truth, per_seed = np.random.default_rng(seeds), np.arange(20.0), 4
    entrants = [Entrant(number, str(number), Source("remote", "")) for number in range(20)]
    scores = np.zeros(20 * seeds * per_seed, ROW)
    scores["entrant"], scores["trial"], _ = np.indices((20, seeds, per_seed)).reshape(3, -1)
    scores["match"] = scores["position"] = scores["moves"] = np.arange(len(scores))
    covered = []
    for _ in range(60):
        luck = rng.normal(size=(20, seeds))[scores["entrant"], scores["trial"]]
        scores["score"] = (
            truth[scores["entrant"]] + 3 * luck + rng.exponential(size=len(scores)) - 1
        )
        standings, _ = rank(scores, entrants, MetricMeans())
        covered += [line.low <= truth[int(line.entrant)] <= line.high for line in standings]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_plain_answer_comes_soon_and_says_what_is_ruled_out(cli):
    words = "--set", "rounds=10", "--against", "random", "--seed=1", "--workers=1", "--out=r.db"
    document = json.loads(
        cli("compare", "dilemma", "cooperator", "defector", *words, "--json").stdout
    )
    assert document["better"] == "defector"
    assert document["comparison"]["seeds"] <= 15
    shown = cli("standings", "r.db").stdout
    assert "defector is better than cooperator, after" in shown
    assert "that defector is worse" in shown
    cli("verify", "r.db")


def test_uno_is_found_better_than_honest_within_fifteen_seeds(workspace):
    results = compare("appraisal", "uno", "honest", seed=1, workers=1)
    assert results.better == "uno"
    assert results.comparison.seeds <= 15


def test_an_agent_that_gains_a_little_and_sometimes_loses_all_is_not_named(write_agent):
    reckless = """
        if move == 1:
            self.doomed = self.seat.rng.random() < 0.1
        if self.doomed:
            raise RuntimeError
        if move == 40:
            return 1
    """
    options = {
        "against": ["random,p=0.05"],
        "rules": {"rounds": 40},
        "host": "inline",
        "max_seeds": 25,
    }
    path = write_agent(reckless)
    named = [compare("dilemma", path, "cooperator", seed=n, **options).better for n in range(5)]
    assert "mine" not in named


def test_games_that_repeat_are_one_observation_and_give_no_verdict(cli):
    words = "--set", "rounds=10", "--against", "cooperator", "--workers=1", "--out=r.db"
    shown = cli("compare", "dilemma", "cooperator", "defector", *words).stdout
    found = load("r.db").comparison
    assert (found.better, found.repeats, found.low, found.difference) == (None, True, None, -20)
    assert "repeat move for move" in shown
    assert "random openings" in shown


def test_both_meet_the_whole_field_on_identical_luck(workspace):
    results = compare("dilemma", "a=random", "b=random", margin=2, **SHORT)
    assert (results.better, results.comparison.verdict) == (None, "level")
    met = defaultdict(list)
    table = list(rows(results.path))
    for first, second in zip(table[::2], table[1::2], strict=True):
        own, rival = sorted((first, second), key=lambda row: row["house"])
        met[own["entrant"]].append((own["trial"], own["seat"], own["score"], rival["entrant"]))
    assert met["a"] == met["b"]
    assert {each[3] for each in met["a"]} == {"cooperator", "defector", "tit-for-tat", "random"}
    assert len({each[2] for each in met["a"]}) > 10


def test_in_a_solo_arena_each_plays_alone(workspace):
    results = compare("uav", "random", "cbba", rules={"episodes": 2}, seed=1, workers=1)
    assert results.better == "cbba"
    assert {(row["seat"], row["house"]) for row in rows(results.path)} == {(0, False)}


def test_the_seeds_can_run_out_or_be_made_to_last(workspace):
    options = {"against": ["cooperator"], **SHORT}
    few = compare("dilemma", "defector", "random", max_seeds=3, **options).comparison
    assert (few.verdict, few.better, few.seeds, few.low) == ("undecided", None, 3, None)
    many = compare("dilemma", "defector", "random", min_seeds=20, **options).comparison
    assert (many.better, many.seeds) == ("defector", 20)


def test_a_stopped_comparison_resumes_to_the_same_verdict(workspace):
    def stop(stage, done, planned):
        if done >= 30:
            raise KeyboardInterrupt

    given, options = ("dilemma", "random,p=0.52", "random"), {"against": ["random"], **SHORT}
    with pytest.raises(KeyboardInterrupt):
        compare(*given, **options, out="cut.db", progress=stop)
    assert not load("cut.db").finished
    assert resume("cut.db", workers=1).comparison == compare(*given, **options).comparison


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("compare dilemma random defector --margin -1", "option margin"),
        ("compare dilemma random defector --min-seeds 9 --max-seeds 8", "9 is more than"),
        ("compare mountain-car random cmac --against random", "none for an opponent"),
        ("run dilemma random --format compare", "compare takes two entrants, not 1"),
    ],
)
def test_bad_input_is_named(cli, words, message):
    assert message in cli(*words.split(), status=2).stderr
