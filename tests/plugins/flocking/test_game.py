import itertools
import subprocess
import sys

import numpy as np
import pytest

from arena import Agent, IllegalActionError
from arena.testing import check_arena, play
from tests.plugins.flocking.flights import move, new_game

ACTIONS = list(itertools.product((-1, 0, 1), repeat=2))


@pytest.mark.parametrize("preset", [None, "still", "big"])
def test_the_arena_keeps_the_contract(preset):
    check_arena("flocking", preset=preset)


def test_listing_the_arena_does_not_load_numba():
    code = "import sys, arena_flocking; sys.exit('numba' in sys.modules or 'scipy' in sys.modules)"
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0


def test_a_step_costs_distance_and_squared_speed_after_the_move():
    game = new_game(preset="still")
    move(game, (1, 0))  # at (2, 1), 7 cells from (5, 5), with velocity (1, 0)
    assert game.scores() == [-(35 + 10)]
    move(game, (1, 1))  # at (4, 2) with velocity (2, 1)
    assert game.scores() == [-(45 + 20 + 50)]


def test_speed_is_capped_and_a_wall_stops_one_axis():
    game = new_game(preset="still", starts=[[4, 0]])
    states = []
    for action in [(1, 1), (1, 0), (1, 0), (1, 0)]:
        move(game, action)
        seen = game.observe()[0]
        states.append((*seen.position, *seen.velocity))
    assert states == [(5, 1, 1, 1), (7, 2, 2, 1), (9, 3, 2, 1), (10, 4, 0, 1)]


def test_everyone_in_a_cell_pays_for_each_other_body():
    game = new_game(3, preset="still", starts=[[4, 5], [6, 5], [0, 5]], steps=1)
    move(game, (1, 0), (-1, 0), (0, 0))
    assert game.scores() == [-110, -110, -25]
    assert [game.metrics(seat)["collisions"] for seat in range(3)] == [2, 2, 0]


def test_swapping_cells_is_no_collision():
    game = new_game(2, preset="still", starts=[[1, 5], [2, 5]], steps=1)
    move(game, (1, 0), (-1, 0))
    assert game.scores() == [-25, -30]


def test_the_weights_and_top_speed_are_rules():
    game = new_game(preset="still", top_speed=3, distance_cost=1, speed_cost=100, starts=[[0, 5]])
    for _ in range(3):
        move(game, (1, 0))
    assert game.scores() == [-(4 + 2 + 1) - 100 * (1 + 4 + 9)]


def test_a_member_sees_ten_cells_along_each_axis_and_not_itself():
    game = new_game(4, leader="still", noise=0, starts=[[0, 0], [10, 9], [11, 0], [0, 11]])
    seen = game.observe()[0]
    assert seen.visible.tolist() == [True, False, True, False, False]
    assert seen.readings.tolist() == [[10, 10], [0, 0], [10, 9], [0, 0], [0, 0]]
    assert new_game(leader="still", view=9, starts=[[0, 5]]).observe()[0].leader is None


def leader_readings(game, action):
    readings = []
    while seen := game.observe():
        readings.append([each.leader for each in seen.values()])
        move(game, *[action] * len(seen))
    return np.array(readings)


def test_noise_is_normal_and_independent_by_observer_and_axis():
    readings = leader_readings(new_game(2, preset="still", noise=3, steps=2000), (0, 0))
    errors = readings.reshape(2000, 4) - 5
    assert errors.mean(axis=0) == pytest.approx(0, abs=0.25)
    assert np.cov(errors.T) == pytest.approx(9 * np.eye(4), abs=1)
    assert readings.min() < 0  # not clipped to the grid


def test_noise_does_not_depend_on_anyones_moves():
    resting, moving = (
        leader_readings(new_game(3, 7, "noisy-circle"), a) for a in [(0, 0), (1, -1)]
    )
    assert (resting == moving).all()


@pytest.mark.parametrize("action", [(2, 0), (0.5, 0), 4, (0, 0, 0), None, (float("nan"), 0)])
def test_an_action_is_two_accelerations(action):
    with pytest.raises(IllegalActionError):
        new_game().check(0, action)


class Quitter(Agent):
    def act(self, observation):
        if observation.step == 2:
            raise RuntimeError("enough")
        return 1, 0


def test_a_faulted_member_brakes_and_forfeits():
    match = play("flocking", [Quitter], preset="still")
    assert match.seats[0].score == -20 * (5 * 20 + 10 * 8)
    xs = [frame.snapshot["bodies"][1][0] for frame in match.view().frames]
    assert xs == [1, 2, 4] + [5] * 18


class Curious(Agent):
    def act(self, observation):
        hidden = ("leader", "radius", "period", "phase", "pace", "starts")
        known = [name for name in hidden if hasattr(self.seat.rules, name)]
        self.note(known=len(known) + (self.seat.setup is not None))
        return 0, 0


def test_members_are_told_nothing_about_the_leaders_path():
    assert play("flocking", [Curious], preset="circle").seats[0].metrics["known"] == 0


@pytest.mark.parametrize(
    ("preset", "values", "bound"),
    [
        ("still", {}, 215),
        ("circle", {"period": 10}, 560),
        ("circle", {"period": 40}, 455),
        ("big", {"starts": [[1, 1]]}, 1595),
        ("big", {"starts": [[10, 10]], "period": 20}, 1625),
    ],
)
def test_the_clairvoyant_bound_has_its_reference_value(preset, values, bound):
    assert (
        play("flocking", ["still"], preset=preset, rules=values).seats[0].metrics["bound"] == bound
    )


@pytest.mark.parametrize("seed", range(4))
def test_the_bound_is_the_cheapest_of_all_flights(seed):
    values = {"size": 6, "steps": 3, "speed_cost": seed, "collision_cost": 7, "distance_cost": 4.5}
    scores = []
    for actions in itertools.product(ACTIONS, repeat=3):
        game = new_game(1, seed, **values)
        for action in actions:
            move(game, action)
        scores += game.scores()
    assert game.metrics(0)["bound"] == -max(scores)
