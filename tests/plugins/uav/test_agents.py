import numpy as np
import pytest

from arena.testing import check_agent, play
from arena_uav import Uav
from arena_uav.agents.ace.agent import Ace
from arena_uav.evaluation import expected_return
from arena_uav.exact import optimum
from arena_uav.random_scenarios import random_scenario
from arena_uav.starter import Greedy
from tests.plugins.uav.references import SCENARIOS, VALUES, started

FIELD = ["random", "cbba", "cbba-replan", "actor-critic,steps=2000", "icca,steps=2000", "ace"]


def scores(entrants, seeds, **settings):
    matches = [play("uav", entrants, seed=seed, **settings) for seed in range(seeds)]
    assert [seat.fault for match in matches for seat in match.seats if seat.fault] == []
    return np.array([[seat.score for seat in match.seats] for match in matches])


def test_these_tests_cover_the_whole_field():
    assert {agent.partition(",")[0] for agent in FIELD} == set(Uav.field) - {"optimal"}


@pytest.mark.parametrize("agent", [*FIELD, "optimal"])
def test_every_agent_passes_the_check(agent):
    check_agent("uav", agent, rules={"episodes": 3})


def test_every_agent_plays_legally_among_rivals():
    scores([*FIELD, "optimal"], 2, rules={"episodes": 3})
    scores(FIELD, 1, preset="large", rules={"episodes": 2})


def test_random_play_has_the_reference_value():
    (seat,) = play("uav", ["random"], rules={"scenario": "paper", "episodes": 1000}).seats
    assert seat.score == pytest.approx(-647.04, abs=15)
    assert seat.metrics["crashes"] / 1000 == pytest.approx(0.9877, abs=0.012)


def test_the_starter_earns_and_never_crashes():
    for seed in range(5):
        (seat,) = play("uav", [Greedy], preset="large", rules={"episodes": 2}, seed=seed).seats
        assert seat.score > 0
        assert seat.metrics["crashes"] == 0


@pytest.mark.parametrize("name", SCENARIOS)
def test_ace_is_optimal_where_the_scenario_is_small(name):
    agent = started(Ace(), SCENARIOS[name])
    assert expected_return(SCENARIOS[name], agent.act) == pytest.approx(VALUES[name][0])


def test_aces_planner_alone_is_near_the_optimum():
    drawn = [random_scenario(np.random.default_rng(seed)) for seed in range(30)]
    shares = [expected_return(s, started(Ace(exact=False), s).act) / optimum(s) for s in drawn]
    assert np.mean(shares) > 0.99
    assert max(shares) < 1 + 1e-9


def test_ace_beats_replanning_by_a_tenth_on_large_scenarios():
    settings = {"preset": "large", "rules": {"episodes": 3}}
    assert (
        scores(["ace,effort=2"], 20, **settings).mean()
        > 1.1 * scores(["cbba-replan"], 20, **settings).mean()
    )


@pytest.mark.parametrize("rival", ["cbba-replan", "optimal"])
def test_ace_wins_duels(rival):
    ours, theirs = scores(["ace", rival], 16, rules={"episodes": 5}).mean(axis=0)
    assert ours > 1.05 * theirs
