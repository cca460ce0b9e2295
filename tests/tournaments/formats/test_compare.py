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
from arena_tournaments.formats.compare import anytime_half_width, look, seeds_at_next_look
from arena_tournaments.ranking.metrics import MetricMeans
from arena_tournaments.ranking.scores import ROW
from arena_tournaments.ranking.standings import rank
from benchmarks.research import LUCK, false_alarms, settle

SHORT = {"rules": {"rounds": 10}, "seed": 1, "workers": 1}
SEEDS = 200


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
def test_equal_agents_are_called_different_at_most_one_time_in_twenty(luck):
    assert false_alarms(LUCK[luck], 500, np.random.default_rng(1)) <= 0.05


def test_that_holds_exactly_where_each_seed_is_a_coin_toss():
    chances, seeds, wrong = np.ones(1), 0, 0.0
    while seeds < SEEDS:
        for _ in range(seeds_at_next_look(seeds, SEEDS) - seeds):
            chances, seeds = np.convolve(chances, [0.5, 0.5]), seeds + 1
        for wins in range(seeds + 1):
            a = (np.arange(seeds) < wins) * 1.0
            if look(a, 1 - a, 0).verdict == "better":
                wrong, chances[wins] = wrong + chances[wins], 0
    assert 2 / 2**7 < wrong <= 0.05


@pytest.mark.parametrize(("effect", "most"), [(2, 7), (1, 15), (0.5, 51)])
def test_a_real_difference_is_found_and_a_plain_one_at_once(effect, most):
    rng = np.random.default_rng(2)
    ends = [settle(rng.normal(effect, size=SEEDS)) for _ in range(100)]
    assert all(end.verdict == "better" and end.difference > 0 for end in ends)
    assert median(end.seeds for end in ends) <= most


def test_a_difference_beyond_the_margin_is_seldom_called_level():
    rng = np.random.default_rng(3)
    verdicts = [settle(rng.normal(0.5, size=SEEDS), margin=0.5).verdict for _ in range(200)]
    assert verdicts.count("level") <= 10


@pytest.mark.parametrize("seeds", [3, 10, 30])
def test_the_standings_intervals_cover_the_truth_92_to_98_times_in_a_hundred(seeds):
    """Each seed's luck moves all its matches together, so they are not independent samples."""
    rng, truth, per_seed = np.random.default_rng(seeds), np.arange(20.0), 4
    entrants = [Entrant(number, str(number), Source("remote", "")) for number in range(20)]
    scores = np.zeros(20 * seeds * per_seed, ROW)
    scores["entrant"], scores["trial"], _ = np.indices((20, seeds, per_seed)).reshape(3, -1)
    scores["match"] = scores["position"] = np.arange(len(scores))
    covered = []
    for _ in range(60):
        luck = rng.normal(size=(20, seeds))[scores["entrant"], scores["trial"]]
        scores["score"] = (
            truth[scores["entrant"]] + 3 * luck + rng.exponential(size=len(scores)) - 1
        )
        standings, _ = rank(scores, entrants, MetricMeans())
        covered += [line.low <= truth[int(line.entrant)] <= line.high for line in standings]
    assert 0.92 <= np.mean(covered) <= 0.98


def test_a_plain_answer_takes_seven_seeds(cli):
    words = "--set", "rounds=10", "--against", "cooperator", "--workers", 1, "--out", "r.db"
    document = json.loads(
        cli("compare", "dilemma", "cooperator", "defector", *words, "--json").stdout
    )
    found = document["comparison"]
    assert (document["better"], found["seeds"], found["difference"]) == ("defector", 7, -20)
    assert "defector is better than cooperator, after 7 seeds." in cli("standings", "r.db").stdout
    cli("verify", "r.db")


def test_both_meet_the_whole_field_on_identical_luck(workspace):
    results = compare("dilemma", "a=random", "b=random", **SHORT)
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
        if done == 30:
            raise KeyboardInterrupt

    given, options = ("dilemma", "random,p=0.52", "random"), {"against": ["random"], **SHORT}
    with pytest.raises(KeyboardInterrupt):
        compare(*given, **options, out="cut.db", progress=stop)
    assert load("cut.db").comparison.seeds == 7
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
