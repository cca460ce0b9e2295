import numpy as np
import pytest

from arena import Agent
from arena.testing import play
from arena_gridworld import GridWorld


class Climber(Agent):
    """Ends in the top left corner, from any cell that does not lead it into a loop."""

    def act(self, observation):
        return np.where(observation.states < 5, 0, 3)


def scene(entrants, **rules):
    return GridWorld().draw(play("gridworld", entrants, rules=rules).view())


def counts(grid):
    return {(mark.x, mark.y): int(mark.glyph) for mark in grid.marks if mark.glyph.isdigit()}


def test_each_seat_has_a_board_with_its_walkers_and_the_prizes():
    grid, _ = scene([Climber, Climber], shuffle=False, walkers=9, steps=30)
    assert counts(grid) == {(0, 0): 9, (6, 0): 9}
    assert {mark.seat for mark in grid.marks if mark.glyph == "9"} == {0, 1}
    prizes = {(mark.x, mark.y) for mark in grid.marks if mark.glyph == "$"}
    assert prizes == {(1, 0), (3, 0), (7, 0), (9, 0)}


def test_a_large_match_shares_a_board_and_shows_shares():
    grid, _ = scene([Climber] * 4 + ["random"], shuffle=False, walkers=200, steps=30)
    assert grid.width == 5
    assert [(mark.x, mark.y) for mark in grid.marks if mark.glyph == "●"] == [(0, 0)]
    assert grid.shades[0][0] == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize("name", ["kalman,epsilon=0.5", "kalman-plus"])
def test_estimates_are_drawn_on_the_true_map_despite_shuffling(name):
    _, estimates, _ = scene([name], steps=20_000)
    rewards = np.array(estimates.values)
    assert np.argwhere(np.abs(rewards) > 2).tolist() == [[0, 1], [0, 3]]
    assert rewards[0, 1] > rewards[0, 3] > 0


def test_the_curve_shows_recent_reward_and_not_the_running_mean():
    played = play("gridworld", ["kalman-plus"], rules={"walkers": 1, "steps": 6000})
    (line,) = GridWorld().draw(played.view())[-1].lines
    assert line.y[0] < 1
    assert line.y[-1] == pytest.approx(4, abs=0.2)
    mean = np.average(line.y, weights=np.diff([0, *line.x]))
    assert mean == pytest.approx(played.seats[0].score)


def test_a_note_named_rewards_of_another_size_is_not_drawn():
    class Chatty(Climber):
        def start(self):
            self.note(rewards=[1, 2, 3])

    assert len(scene([Chatty], steps=5)) == 2
