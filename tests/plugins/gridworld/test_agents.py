import numpy as np
import pytest

from arena import InputError, Seat
from arena.testing import check_agent, play
from arena_gridworld import GridWorld, Observation, dynamics
from arena_gridworld.agents.kalman_plus.agent import KalmanPlus
from arena_gridworld.agents.q_learning import Kalman, QLearning
from arena_gridworld.rules import GridRules


def alone(entrant, seed=0, **rules):
    (seat,) = play("gridworld", [entrant], rules=rules, seed=seed).seats
    assert seat.fault is None
    return seat


def final(entrant, **rules):
    return alone(entrant, **rules).metrics["final_reward"]


def seated(agent, **rules):
    agent.seat = Seat(0, 1, GridRules(**rules), None, np.random.default_rng(0))
    agent.start()
    return agent


@pytest.mark.parametrize("name", GridWorld.field)
def test_each_agent_plays_legally_in_time_and_repeatably_in_a_process(name):
    check_agent("gridworld", name, rules={"steps": 300}, host="process")


@pytest.mark.parametrize("entrant", ["random", "q-learning,epsilon=1"])
def test_random_moves_earn_their_exact_mean(entrant):
    assert alone(entrant, walkers=300, steps=5000).score == pytest.approx(0.34766, abs=0.006)


def test_q_learning_from_local_rewards_nears_the_bound_of_its_exploration():
    assert 3.35 < final("q-learning", local_rewards=True, walkers=50, steps=50_000) < 3.58


def test_q_learning_follows_watkins_update():
    # One state, Q = 10 at first. An action that pays r moves to 10 + (r + 0.8 * 10 - 10) / 2, so
    # it is chosen again if r is over 2, and never while an untried one is left if r is under 2.
    def choices(reward):
        agent = seated(QLearning(0.5, discount=0.8, epsilon=0, optimism=10), walkers=1)
        return {agent.act(Observation(t, np.array([3]), reward))[0] for t in range(4)}

    assert len(choices(2.01)) == 1
    assert len(choices(1.99)) == 4


def test_with_ten_walkers_the_filter_rescues_q_learning():
    assert final("q-learning") < 1.6
    assert np.mean([final("kalman", seed=seed) for seed in range(2)]) >= 3.05


def test_with_a_hundred_walkers_kalman_plus_nears_the_optimum():
    seat = alone("kalman-plus", walkers=100)
    assert seat.metrics["final_reward"] >= 3.75
    assert seat.score >= 3.1


def test_kalman_plus_wins_a_mixed_match():
    field = ["kalman-plus", "kalman", "q-learning", "random"]
    scores = [seat.score for seat in play("gridworld", field, rules={"steps": 30_000}).seats]
    assert scores == sorted(scores, reverse=True)


@pytest.mark.parametrize(
    ("jumps", "prizes", "optimum"),
    [
        ({5: 9, 15: 17}, {5: 10, 15: 30}, 10),  # the short loop pays more
        ({12: 0}, {12: 30, 24: 3}, 6),  # another map, with a corner that tempts
        ({}, {cell: 2 + cell % 3 for cell in range(24)} | {24: 9}, 9),  # every cell pays
    ],
)
def test_kalman_plus_has_no_map_built_in(monkeypatch, jumps, prizes, optimum):
    monkeypatch.setattr(dynamics, "JUMPS", jumps)
    monkeypatch.setattr(dynamics, "PRIZES", prizes)
    assert 0.95 * optimum < final("kalman-plus", steps=20_000) < 1.001 * optimum


@pytest.mark.parametrize("learner", [QLearning, Kalman, KalmanPlus])
def test_no_walker_uses_the_states_of_another(learner):
    game = GridWorld().game(GridRules(walkers=4, steps=3000), 1, 0)
    truthful, misled = (seated(learner(), walkers=4, steps=3000) for _ in range(2))
    rng, others_changed = np.random.default_rng(1), 0
    while observations := game.observe():
        seen = observations[0]
        garbled = np.where(np.arange(4) == 2, seen.states, rng.integers(25, size=4))
        actions = truthful.act(seen)
        instead = misled.act(Observation(seen.step, garbled, seen.reward))
        assert instead[2] == actions[2]
        others_changed += (instead != actions).any()
        game.step({0: game.check(0, actions)})
    assert others_changed > 1000


@pytest.mark.parametrize("name", ["kalman", "kalman-plus"])
def test_the_filters_ignore_revealed_local_rewards(name):
    assert alone(name, steps=1000, local_rewards=True).score == alone(name, steps=1000).score


@pytest.mark.parametrize(
    "parameter",
    [
        "learning_rate=0.3",
        "discount=0.5",
        "epsilon=0.3",
        "optimism=200",
        "variance=10",
        "covariance=10",
        "noise_covariance=100",
        "observation_variance=300",
        "first_visit=false",
    ],
)
def test_each_parameter_reaches_the_learner(parameter):
    assert alone(f"x=kalman,{parameter}", steps=3000).score != alone("x=kalman", steps=3000).score


def test_a_variance_of_zero_is_refused_unless_observations_have_one():
    with pytest.raises(InputError, match="variance 0 makes the filter divide by zero"):
        play("gridworld", ["kalman,variance=0"])
    assert alone("kalman,variance=0,observation_variance=300", steps=500).score > 0
