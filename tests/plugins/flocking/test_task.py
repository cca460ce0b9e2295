import numpy as np
import pytest

from arena_flocking import Flocking, PublicRules
from tests.plugins.flocking.flights import costs, move, new_game


def test_a_lane_moves_senses_and_pays_as_an_axis_of_the_game_does():
    # With nothing hidden, a lane's features reveal its start and its leader's course.
    task = Flocking().task(PublicRules(size=5, steps=30, noise=0, practice="alone"), seed=3)
    actions = np.random.default_rng(0).integers(3, size=(30, 2))
    batch = task.batch(2)
    first = batch.features
    steps = [batch.step(pair) for pair in actions]
    features = np.array([first] + [step.reached for step in steps])
    positions = np.rint(2 * features[..., 2] + 2).astype(int)
    path = positions + np.rint(5 * features[..., 0]).astype(int)
    assert steps[-1].cut.all()

    values = {"size": 5, "steps": 30, "noise": 0, "collision_cost": 0}
    game = new_game(leader={"through": path.tolist()}, starts=[positions[0].tolist()], **values)
    for pair, expected in zip(actions, features, strict=False):
        assert np.array(task.to_features(game.observe()[0])) == pytest.approx(expected)
        move(game, task.to_action(pair))
    assert game.scores()[0] == sum(step.rewards.sum() for step in steps)


def test_resting_in_practice_costs_half_of_resting_in_a_match():
    task = Flocking().task(PublicRules(practice="alone"), seed=1)
    resting = task.evaluate(lambda rows: [1] * len(rows), 1000)
    assert -2 * resting == pytest.approx(costs(["still"], 60).mean(), rel=0.1)


def test_rl_sane_learns_to_follow():
    learner = costs(["rl-sane,steps=300000,population=20,episodes=20"], 6)
    assert learner.mean() < 0.8 * costs(["still"], 6).mean()
