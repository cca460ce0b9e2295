import math

import numpy as np
import pytest

from arena.testing import play
from arena_appraisal import task
from arena_appraisal.adapter import NOISES, SERVICES
from arena_pettingzoo import Policy, gym_env

SHORT = {"steps": 12}


@pytest.fixture
def few_games(monkeypatch):
    monkeypatch.setattr(task, "GAMES", 2)


def test_the_best_weight_is_the_one_for_the_true_noise_and_none_for_a_cheat():
    regrets = task.weight_regrets(np.array([0.01, 0.35, 0.7, 6.0]))
    assert NOISES[regrets.argmin(axis=1)].tolist() == [0.17, 0.35, 0.75, math.inf]
    assert regrets[2, NOISES == 0.35] == pytest.approx(math.log(2))


def test_hindsight_sums_what_is_still_to_come():
    assert task.hindsight(np.array([[0.0], [2.0], [0.0]])).ravel().tolist() == [1.9, 2, 0]


@pytest.mark.parametrize(("service", "effort"), [(0, 1), (1, 2), (2, 4), (3, 2)])
def test_a_service_sets_the_effort_on_each_opinion(service, effort):
    entrant = f"constant,choice={SERVICES + service}"
    metrics = play("appraisal", [entrant, "honest"], rules=SHORT).seats[0].metrics
    assert metrics["effort"] == pytest.approx(metrics["sales"] / 10 * effort)


def test_a_learner_learns_to_give_a_cheat_no_weight(few_games):
    field, rules = ["honest", "honest", "cheat"], {"steps": 30}
    learner, trusting = (
        play("appraisal", [entrant, *field], rules=rules).seats[0]
        for entrant in ("rl-sane,steps=10000000", "constant,choice=17")
    )
    assert learner.score > 1.5 * trusting.score


@pytest.mark.parametrize(
    "rules", [{"names": 3}, {"opinion_cap": 0}, {"certainty_cap": 0, "eras": 1}]
)
def test_a_learner_plays_under_other_rules(monkeypatch, rules):
    monkeypatch.setattr(task, "GAMES", 1)
    field = ["cmac,steps=1", "uno", "whitewasher"]
    assert play("appraisal", field, rules=SHORT | rules).seats[0].fault is None


class Thrifty(Policy):
    def predict(self, observation, mask):
        return np.where(observation["rows"][:, 0] < 0, 6 * SERVICES + 1, 0)


def test_gymnasium_shows_the_learners_view_and_a_policy_plays_as_it_was_trained():
    pytest.importorskip("gymnasium")
    with gym_env("appraisal", ["uno", "cheat"], rules=SHORT, seat=0) as env:
        assert env.action_space.nvec.tolist() == [36] * 20
        observation, _ = env.reset(seed=4)
        rewards, ended = [], False
        while not ended:
            assert observation["rows"].shape == (20, 7)
            observation, reward, ended, _, _ = env.step(Thrifty().predict(observation, None))
            rewards.append(reward)
    assert len(rewards) == 12
    match = play("appraisal", [Thrifty, "uno", "cheat"], rules=SHORT, seed=4)
    assert sum(rewards) == pytest.approx(match.seats[0].score)


@pytest.mark.filterwarnings("ignore:.*(infinity|not having a spec|unconventional shape)")
def test_gymnasiums_own_check_passes():
    checker = pytest.importorskip("gymnasium.utils.env_checker")
    with gym_env("appraisal", ["honest"], rules={"steps": 5}) as env:
        checker.check_env(env, skip_render_check=True)
