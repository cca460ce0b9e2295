"""Our arenas as PettingZoo and Gymnasium environments."""

import importlib
import pickle
import runpy
import sys
from pathlib import Path

import numpy as np
import pytest

import arena_tournaments
from arena import InputError
from arena.catalogue.registry import registry
from arena.errors import StoppedError
from arena.testing import play
from arena_pettingzoo import Policy, gym_env, parallel_env

pytest.importorskip("pettingzoo")
import gymnasium
from gymnasium.utils.env_checker import check_env
from gymnasium.vector import SyncVectorEnv
from pettingzoo.test import parallel_api_test, parallel_seed_test
from pettingzoo.test.state_test import test_parallel_env as check_state

EXPORTED = {
    "dilemma": {},
    "double-pole": {},
    "flocking": {"seats": 3},
    "gridworld": {"seats": 2},
    "mountain-car": {},
    "uav": {"seats": 2},
}


def test_every_arena_has_a_gymnasium_id():
    importlib.import_module("arena_pettingzoo.ids")
    for name, arena in registry().arenas.items.items():
        assert gymnasium.spec(f"arena/{name}-v{arena.version}").kwargs["arena"] == name
    with gymnasium.make("arena_pettingzoo.ids:arena/dilemma-v1", rules={"rounds": 1}) as env:
        env.reset(seed=0)
        assert env.step(1)[1:4] == (5, True, False)  # against the field's first, the cooperator


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("arena", EXPORTED)
def test_pettingzoos_own_checks_pass(arena):
    parallel_api_test(parallel_env(arena, **EXPORTED[arena]), num_cycles=250)
    check_state(parallel_env(arena, **EXPORTED[arena]))
    parallel_seed_test(lambda: parallel_env(arena), num_cycles=50)


@pytest.mark.filterwarnings("ignore:.*(infinity|not having a spec|unconventional shape)")
@pytest.mark.parametrize("flat", [False, True])
@pytest.mark.parametrize("arena", EXPORTED)
def test_gymnasiums_own_check_passes(arena, flat):
    with gym_env(arena, ["random"] * (arena == "dilemma"), flat=flat) as env:
        check_env(env)


def test_rewards_are_the_payoffs_and_the_opponent_answers():
    with gym_env("dilemma", ["tit-for-tat"], rules={"rounds": 4}) as env:
        first, _ = env.reset(seed=0)
        steps = [env.step(action) for action in (0, 1, 1, 0)]
        with pytest.raises(RuntimeError, match="reset"):
            env.step(0)
    assert first["theirs"].tolist() == [0, 0]
    assert steps[2][0]["theirs"].tolist() == [1, 1]
    assert [step[1:4] for step in steps] == [
        (3, False, False),
        (5, False, False),
        (1, False, False),
        (0, True, False),
    ]
    assert steps[-1][4]["metrics"] == {"cooperation": 0.5}


def test_environments_can_be_copied_and_vectorised():
    assert len(pickle.loads(pickle.dumps(parallel_env("flocking", seats=3))).possible_agents) == 3
    pickled = pickle.dumps(gym_env("dilemma", ["defector"], rules={"rounds": 2}))
    envs = SyncVectorEnv([lambda: pickle.loads(pickled)] * 2)
    envs.reset(seed=0)
    rewards = [envs.step(np.array([0, 1]))[1].tolist() for _ in range(4)]
    assert rewards == [[0, 1], [0, 1], [0, 0], [0, 1]]  # the third step starts new games
    envs.close()


def test_an_illegal_action_is_idle_and_is_reported():
    env = parallel_env("dilemma")
    env.reset(seed=0)
    _, rewards, _, _, infos = env.step({"seat_0": 2, "seat_1": 0})
    assert rewards == {"seat_0": 5, "seat_1": 0}
    assert infos["seat_0"]["illegal"] == "action 2 is not 0 or 1"
    assert "illegal" not in infos["seat_1"]


def test_the_mask_allows_exactly_the_legal_moves():
    with gym_env("uav") as env:
        env.action_space.seed(0)
        observation, info = env.reset(seed=0)
        while "score" not in info:
            states = zip(observation["nodes"], observation["fuel"], strict=True)
            allowed = [(np.flatnonzero(mask) + 1).tolist() for mask in info["action_mask"]]
            assert allowed == [env.setup.moves(*state) for state in states]
            observation, *_, info = env.step(env.action_space.sample(info["action_mask"]))
            assert "illegal" not in info


def scramble(observation, mask, count, size):
    """Actions that depend on every number that is seen."""
    rng = np.random.default_rng(np.abs(observation * 1000).astype(int))
    if mask is None:
        return rng.integers(count, size=size)
    return [rng.choice(np.flatnonzero(flags)) for flags in mask]


class Scrambler(Policy):
    flat = True

    def predict(self, observation, mask):
        return scramble(observation, mask, self.seat.choices.count, self.seat.choices.shape)


@pytest.mark.parametrize(
    ("arena", "rules"),
    [
        ("flocking", {"steps": 20}),
        ("uav", {"scenario": "paper", "episodes": 3}),
        ("uav", {"uavs": 2, "nodes": 7, "episodes": 3}),
    ],
)
def test_a_policy_scores_in_a_match_what_it_earned_in_the_environment(arena, rules):
    with gym_env(arena, rules=rules, flat=True) as env:
        (observation, info), earned, space = env.reset(seed=5), 0, env.action_space
        while "score" not in info:
            action = scramble(observation, info.get("action_mask"), space.nvec[0], space.shape)
            observation, reward, _, _, info = env.step(action)
            earned += reward
    (seat,) = play(arena, [Scrambler], rules=rules, seed=5).seats
    assert (seat.fault, seat.score) == (None, pytest.approx(earned))


def test_the_example_trains_a_policy_that_plays_confined(workspace, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["", "learned"])
    runpy.run_path(str(Path(__file__).parents[3] / "examples" / "train_policy.py"))
    results = arena_tournaments.run("dilemma", ["learned", "tit-for-tat"], seeds=1, workers=1)
    assert [(line.score, line.faults) for line in results.standings] == [(600, {})] * 2


def test_an_opponent_that_faults_stops_the_training(write_agent):
    with gym_env("dilemma", [write_agent("assert move < 2")]) as env:
        env.reset(seed=0)
        env.step(0)
        with pytest.raises(StoppedError, match="opponent mine faulted: crash, move 2"):
            env.step(0)


@pytest.mark.parametrize(
    ("make", "message"),
    [
        (lambda: parallel_env("uav", rules={"nodes": None}), "varies.*'scenario': 'paper'"),
        (lambda: parallel_env("dilemma", render_mode="human"), "not one of ansi, rgb_array"),
        (lambda: parallel_env("dilemma", seats=3), "has 2 seats, not 3"),
        (lambda: gym_env("dilemma"), "dilemma takes 1, not 0"),
        (lambda: gym_env("dilemma", ["random"], seat=2), "seat 2 is not from 0 to 1"),
    ],
)
def test_bad_input_is_named(make, message):
    with pytest.raises(InputError, match=message):
        make()


@pytest.mark.parametrize(
    ("arena", "rules", "ending"),
    [
        ("double-pole", {"steps": 3}, (False, True)),
        ("double-pole", {}, (True, False)),
        ("flocking", {"steps": 3}, (False, True)),
        ("uav", {"episodes": 1}, (True, False)),
        ("pettingzoo", {"game": "rps"}, (False, True)),
        ("pettingzoo", {"game": "tictactoe"}, (True, False)),
        ("pettingzoo", {"game": "tictactoe", "moves": 3}, (False, True)),
    ],
)
def test_a_time_limit_truncates_and_the_games_own_end_terminates(arena, rules, ending):
    with gym_env(arena, None, rules=rules) as env:
        info, flags = env.reset(seed=0)[1], (False, False)
        while not any(flags):
            _, _, *flags, info = env.step(env.action_space.sample(info.get("action_mask")))
    assert tuple(flags) == ending


def test_a_random_uav_scenario_is_observed():
    with gym_env("uav", rules={"scenario": "random"}) as env:
        for seed in (0, 1):
            seen, _ = env.reset(seed=seed)
            edges = (np.argwhere(np.triu(seen["edges"])) + 1).tolist()
            assert edges == list(map(list, env.setup.edges))
            targets = zip(seen["target_node"], seen["target_reward"], seen["target_p"], strict=True)
            assert list(targets) == [(t.node, t.reward, t.p) for t in env.setup.targets]
            first_uav = env.action_masks()[:10]
            assert (np.flatnonzero(first_uav) + 1).tolist() == env.setup.moves(1, 1)


def test_the_state_joins_the_observations_and_all_is_legal_without_a_mask():
    env = parallel_env("dilemma", flat=True)
    env.reset(seed=0)
    env.step({"seat_0": 0, "seat_1": 1})
    assert env.state().tolist() == [1, 0, 1, 1, 1, 1, 1, 1, 1, 0]
    assert env.action_masks()["seat_1"].tolist() == [True, True]


@pytest.mark.parametrize("arena", EXPORTED)
def test_a_rendering_follows_the_game(arena):
    for mode, kind in (("ansi", str), ("rgb_array", np.ndarray)):
        with gym_env(arena, None, render_mode=mode) as env:
            env.action_space.seed(0)
            _, info = env.reset(seed=0)
            before = env.render()
            for _ in range(4):
                *_, info = env.step(env.action_space.sample(info.get("action_mask")))
            assert isinstance(before, kind)
            assert np.any(env.render() != before)
    assert (before.shape, before.dtype) == ((448, 640, 3), np.uint8)


class Stacker(Policy):
    def predict(self, observation, mask):
        assert observation["observation"].shape == (6, 7, 2)
        return 3 if mask[3] else mask.argmax()


def test_training_against_an_agent_in_a_pettingzoo_game():
    with gym_env("pettingzoo", ["first"], preset="connect-four", seat=0) as env:
        seen, _ = env.reset(seed=0)
        steps = [env.step(3) for _ in range(4)]
    assert seen["observation"].shape == (6, 7, 2)
    assert [step[1] for step in steps] == [0, 0, 0, 1]
    assert play("pettingzoo", [Stacker, "first"], preset="connect-four").seats[0].score == 1


class Drifter(Policy):
    def predict(self, observation, mask):
        return np.abs(np.sin(observation["observation"][:5]))


def test_training_in_a_team_game_with_continuous_actions():
    pytest.importorskip("mpe2")
    rules = {"game": "simple_tag", "options": {"continuous_actions": True}}
    with pytest.raises(InputError, match="different spaces, so choose one"):
        gym_env("pettingzoo", ["random"], rules=rules)
    with gym_env("pettingzoo", ["random"], rules=rules, seat=3) as env:
        (seen, info), earned = env.reset(seed=2), 0
        assert env.action_space == gymnasium.spaces.Box(0, 1, (5,))
        while "score" not in info:
            seen, reward, _, _, info = env.step(Drifter().predict(seen, None))
            earned += reward
    prey = play("pettingzoo", [*["random"] * 3, Drifter], rules=rules, seed=2).seats[3]
    assert (prey.fault, prey.score) == (None, pytest.approx(earned))
    assert earned != 0
