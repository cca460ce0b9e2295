"""What section 5.2 of the report tries and proposes."""

import numpy as np
import pytest

from arena import InputError
from arena.testing import play
from arena_gridworld.agents.communication import pair_up, pairings
from arena_gridworld.agents.kalman_filter import Filters
from arena_gridworld.agents.q_learning import softmax
from arena_gridworld.studies.outlook import Outlook
from arena_learners.online_cmac import OnlineCmac
from tests.plugins.gridworld.test_studies import ending_with, shortened

REPORT = {"variance": 0.1, "covariance": 0.1, "noise_covariance": 0.1, "observation_variance": 0}


@pytest.mark.parametrize("walkers", [1, 2, 7])
def test_partners_are_mutual_and_at_most_one_walker_has_none(walkers):
    partners = pair_up(walkers, np.random.default_rng(0))
    assert partners[partners].tolist() == list(range(walkers))
    assert (partners == np.arange(walkers)).sum() == walkers % 2


@pytest.mark.parametrize(("pairing", "different"), [("fixed", 1), ("random", 3)])
def test_four_walkers_pair_up_in_one_way_or_in_all_three(pairing, different):
    steps = pairings(pairing, 4, np.random.default_rng(0))
    assert len({tuple(next(steps)) for _ in range(50)}) == different


@pytest.mark.parametrize("replace", [False, True])
def test_an_exchange_is_a_second_update_with_the_partners_state(replace):
    rng, swap = np.random.default_rng(1), np.array([1, 0])
    talking, twice = (Filters(2, first_visit=True, **REPORT) for _ in range(2))
    for step in range(30):
        states, reward = rng.choice(4, 2, replace=False), float(rng.integers(30))
        talking.update(states, reward)
        local = talking.exchange(states, reward, swap, replace and step == 29)
        twice.update(states, reward)
        twice.update(states[swap], reward)
    whose = swap if replace else [0, 1]
    assert local == pytest.approx(twice.rewards()[whose, states])
    assert local == pytest.approx(talking.rewards()[[0, 1], states])


def test_softmax_draws_by_the_boltzmann_distribution():
    values = 1e6 + 2 * np.log([1.0, 2, 3, 4])
    dice = (np.arange(1000) + 0.5) / 1000
    assert np.bincount([softmax(values, 2.0, die) for die in dice]).tolist() == [100, 200, 300, 400]


def test_cooling_ends_on_the_best_loop_where_epsilon_cannot():
    entrant = "q-learning,temperature=100,cooling=0.999"
    seat = play("gridworld", [entrant], rules={"walkers": 1, "steps": 10_000}).seats[0]
    assert seat.metrics["final_reward"] == 4


def test_each_body_of_an_online_cmac_learns_from_its_own_reward():
    rates = {"tiles": 2, "tilings": 3, "alpha": 0.3, "gamma": 0.5, "lam": 0.5, "epsilon": 0.1}
    rng = np.random.default_rng(0)
    cmac, rewards, hits = OnlineCmac(2, [(-1, 1)], 2, rng, **rates), np.zeros(2), []
    for _ in range(2000):
        signs = rng.choice([-1.0, 1.0], (1, 2))
        # The first body is paid for matching the sign, and the second for the opposite.
        rewards = ((cmac.act(signs, rewards) == (signs[0] > 0)) == [True, False]).astype(float)
        hits.append(rewards)
    assert np.mean(hits[1000:], axis=0) == pytest.approx([0.95, 0.95], abs=0.03)


def test_kalman_cmac_beats_q_learning_on_a_hidden_map_from_the_global_reward():
    cmac, plain = (
        play("gridworld", [name], rules={"steps": 30_000}).seats[0].metrics["final_reward"]
        for name in ("kalman-cmac", "q-learning")
    )
    assert cmac > plain + 1


@pytest.mark.parametrize("entrant", ["kalman,replace=true", "kalman-cmac,temperature=1"])
def test_a_parameter_that_would_do_nothing_is_refused(entrant):
    with pytest.raises(InputError, match=r"replace needs a partner|takes no temperature"):
        play("gridworld", [entrant])


def test_harm_is_found_only_where_there_is_some():
    single = shortened(Outlook())
    twice = {name: [*group, *map(next_seed, group)] for name, group in single.items()}
    harmed = ending_with(twice, lambda n, label: 2.0 if label == "fixed pairs" else 3.0)
    claims = Outlook().assess(harmed).claims
    assert [claim.held for claim in claims if claim.in_paper] == [False, True, False, False]


def next_seed(match):
    return type(match)(1, match.seats, match.view)
