import numpy as np

from arena import Agent
from arena.testing import play
from arena_gridworld import GridWorld
from arena_gridworld.rules import GridRules

PLAIN = GridRules(shuffle=False, walkers=25, local_rewards=True)


def to_the_long_loop(features):
    """East or west to the second column, then north."""
    return np.select([features[:, 1] < -0.5, features[:, 1] > -0.5], [1, 3], 0)


def test_there_is_a_task_only_without_shuffling():
    assert GridWorld().has_task(PLAIN)
    assert not GridWorld().has_task(GridRules())


def test_the_training_set_starts_once_in_every_cell_with_its_row_and_column():
    features = GridWorld().task(PLAIN, 0).batch(25).features
    assert ((features + 1) * 2).tolist() == [[cell % 5, cell // 5] for cell in range(25)]


def test_the_task_moves_and_pays_as_the_game_does():
    task, game = GridWorld().task(PLAIN, 0), GridWorld().game(PLAIN, 1, 0)
    lanes = game.observe()[0].states
    batches = [task.batch(1, first=cell) for cell in lanes]
    for actions in np.random.default_rng(0).integers(4, size=(50, 25)):
        game.step({0: game.check(0, task.to_action(actions))})
        seen = game.observe()[0]
        steps = [batch.step([action]) for batch, action in zip(batches, actions, strict=True)]
        assert np.array_equal([step.reached[0] for step in steps], task.to_features(seen))
        assert np.array_equal([step.rewards[0] for step in steps], seen.local_rewards)
    assert game.scores()[0] > 0


def test_a_policy_that_is_best_in_practice_is_best_in_a_match():
    class Practised(Agent):
        def act(self, observation):
            return self.seat.task.act(to_the_long_loop, observation)

    task = GridWorld().task(PLAIN, 0)
    assert task.solved <= task.evaluate(to_the_long_loop) <= 4 * task.cap
    seat = play("gridworld", [Practised], preset="afrl", rules={"steps": 500}).seats[0]
    assert seat.metrics["final_reward"] == 4


def test_a_policy_that_keeps_the_short_loop_has_not_solved_the_task():
    def with_the_short_loop(features):
        on_it = (features[:, 1] == 0.5) & (features[:, 0] <= 0)
        return np.where(on_it, 0, to_the_long_loop(features))

    task = GridWorld().task(PLAIN, 0)
    assert task.evaluate(with_the_short_loop) <= 234 < task.solved
