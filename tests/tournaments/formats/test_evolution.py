"""A population that shifts towards what earns more."""

import json
import math
from pathlib import Path

import numpy as np
import pytest

from arena_tournaments import load, resume, run

EXAMPLE = Path(__file__).parents[3] / "examples" / "evolution.toml"
TRIO = ["cooperator", "defector", "tit-for-tat"]
PAYOFFS = np.array([[30, 0, 30], [50, 10, 14], [30, 9, 30]])
"""Of ten rounds, for the row."""


def evolve(entrants=TRIO, **options):
    usual = {"format": "evolution", "rules": {"rounds": 10}, "seed": 1, "workers": 1}
    return run("dilemma", entrants, **usual | options)


def test_the_first_generation_follows_the_formula_exactly(workspace):
    # Among equal shares, cooperating earns 15 and defecting 30: a lag of the whole scale.
    results = evolve(TRIO[:2], generations=1, seeds=2, selection=2, mutation=0.1)
    assert results.population[0] == {"cooperator": 0.5, "defector": 0.5}
    assert results.population[1]["defector"] == pytest.approx(0.9 / (1 + math.exp(-2)) + 0.05)


def test_the_shares_follow_the_replicator_dynamic_of_the_payoff_matrix(workspace):
    results = evolve(generations=20, seeds=4, shares={"cooperator": 2})
    shares, scale = np.array([0.5, 0.25, 0.25]), 0
    for ours in results.population:
        assert [ours[label] for label in TRIO] == pytest.approx(shares, abs=1e-9)
        fitness = PAYOFFS @ shares
        scale = max(scale, np.ptp(fitness))
        shares = shares * np.exp(fitness / scale)
        shares /= shares.sum()
    defectors = [each["defector"] for each in results.population]
    assert defectors[0] < max(defectors) > defectors[-1]
    (line,) = (line for line in results.scene[0].lines if line.label == "defector")
    assert line.y == pytest.approx([100 * share for share in defectors])


def test_identical_agents_keep_their_shares_in_a_game_of_many_seats(workspace):
    options = {"format": "evolution", "seats": 3, "generations": 2, "seeds": 2, "workers": 1}
    results = run("flocking", ["boids", "boids"], rules={"steps": 5}, house=["still"], **options)
    assert results.population[-1] == {"boids": 0.5, "boids-2": 0.5}


def test_among_many_seats_the_better_agent_spreads(workspace):
    options = {"format": "evolution", "seats": 3, "generations": 3, "seeds": 3, "seed": 1}
    results = run("flocking", ["boids", "still"], preset="big", workers=1, **options)
    assert results.population[-1]["boids"] > 0.8


def test_an_agent_that_crashes_dies_out(write_agent):
    results = evolve([write_agent("1 / 0"), "cooperator"], generations=3, seeds=2, host="inline")
    assert results.population[-1]["mine"] < 0.1


def test_a_stopped_evolution_resumes_to_the_same_population(cli):
    def stop(stage, done, planned):
        if done == 15:
            raise KeyboardInterrupt

    options = {"entrants": [*TRIO[1:], "random"], "generations": 4, "seeds": 2}
    with pytest.raises(KeyboardInterrupt):
        evolve(**options, out="cut.db", progress=stop)
    whole = evolve(**options)
    assert load("cut.db").population == whole.population[:3]
    resumed = resume("cut.db", workers=1)
    assert (resumed.digest, resumed.population) == (whole.digest, whole.population)
    cli("verify", "cut.db")


def test_the_example_file_runs(cli):
    words = "--generations", 2, "--seeds", 1, "--workers", 1, "--out", "r.db"
    assert "Shares after 2 generations" in cli("run", EXAMPLE, *words).stdout
    population = json.loads(cli("standings", "r.db", "--json").stdout)["population"]
    assert population[0]["cooperator"] == pytest.approx(4 / 7)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("dilemma --generations 5", "belongs to the format evolution, not to round-robin"),
        ("dilemma --format evolution --share defecter=2", "Did you mean 'defector'?"),
        ("dilemma random defector --format evolution --share random=0 --share defector=0", "all 0"),
        ("dilemma --format evolution --mutation 2", "option mutation"),
        ("dilemma --format evolution --seeds 1000000", "120,000,000 matches are over the limit"),
        ("mountain-car --format evolution", "two of the population meet"),
    ],
)
def test_bad_input_is_named(cli, words, message):
    assert message in cli("run", *words.split(), status=2).stderr
