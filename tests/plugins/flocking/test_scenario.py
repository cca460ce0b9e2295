import re

import numpy as np
import pytest

from arena import InputError
from arena.testing import play
from arena_flocking import Flocking
from arena_flocking.scenario import draw_scenario
from tests.plugins.flocking.flights import rules


def path(preset=None, seed=0, **values):
    return [tuple(cell) for cell in draw_scenario(rules(preset, **values), 1, seed).path.tolist()]


def test_a_member_can_keep_up_with_the_fitted_leader():
    assert np.abs(np.diff(path("circle"), axis=0)).max() == 2


def test_a_circle_of_period_ten_repeats_its_cells():
    lap = [(9, 5), (8, 7), (6, 9), (4, 9), (2, 7), (1, 5), (2, 3), (4, 1), (6, 1), (8, 3)]
    assert path("circle", period=10) == lap + lap + lap[:1]
    assert path("circle", period=-10) == path("circle", period=10)[::-1]
    assert path("circle", period=10, phase=180)[:5] == lap[5:]


def test_halves_round_up_despite_floating_point():
    assert path("circle", radius=3, period=3, steps=2) == [(8, 5), (4, 8), (4, 2)]


def test_a_waypoint_leader_keeps_its_pace_and_its_distance_from_the_walls():
    cells = np.array(path(leader="waypoints", size=200, pace=5, steps=1000))
    assert cells.min() >= 2
    assert cells.max() <= 197
    assert np.hypot(*np.diff(cells, axis=0).T).mean() == pytest.approx(5, abs=0.1)


def test_a_route_is_followed_by_entry_or_at_a_speed():
    through = [[0, 0], [4, 0], [4, 2]]
    assert path(steps=3, leader={"through": through}) == [(0, 0), (4, 0), (4, 2), (4, 2)]
    assert path(steps=3, leader={"through": through, "loop": True})[-1] == (0, 0)
    steady = path(steps=4, leader={"through": through, "speed": 2})
    assert steady == [(0, 0), (2, 0), (4, 0), (4, 2), (4, 2)]
    repeated = {"through": [[0, 0], [0, 0], [4, 0], [4, 0], [4, 2]], "speed": 2}
    assert path(steps=4, leader=repeated) == steady
    assert path(steps=1, leader={"through": [[3, 3]], "speed": 1, "loop": True}) == [(3, 3)] * 2


def test_random_scenarios_mix_the_leaders_and_the_noise_levels():
    scenarios = [draw_scenario(rules(), 1, seed) for seed in range(200)]
    assert {scenario.noise for scenario in scenarios} == {0.1, 1, 3}
    radii = [np.hypot(*(scenario.path - 10).T) for scenario in scenarios]
    circles = [radius.mean() for radius in radii if np.ptp(radius) < 1.5]
    assert 80 < len(circles) < 120
    assert (min(circles), max(circles)) == pytest.approx((5, 9), abs=0.3)


@pytest.mark.parametrize("size", [5, 6, 21])
def test_even_a_full_grid_starts_everybody_apart(size):
    settings = rules(size=size, pace=100)
    _, seats = Flocking().seat_range(settings)
    for seed in range(10):
        scenario = draw_scenario(settings, seats, seed)
        bodies = np.vstack((scenario.starts, scenario.path[:1]))
        assert len(np.unique(bodies, axis=0)) == seats + 1
        assert set(np.vstack((bodies, scenario.path)).flat) <= set(range(size))


def test_more_seats_keep_the_rest_of_the_scenario():
    few, many = (draw_scenario(rules(starts=[[3, 4]]), seats, 5) for seats in (2, 7))
    assert few.starts[0].tolist() == [3, 4]
    assert (few.starts == many.starts[:2]).all()
    assert (few.path == many.path).all()


@pytest.mark.parametrize(
    ("values", "words"),
    [
        ({"raduis": 3}, "'raduis'. Did you mean 'radius'"),
        ({"leader": "cirle"}, "'cirle'. Did you mean 'circle'"),
        ({"leader": {"thru": [[1, 1]]}}, "'thru'. Did you mean 'through'"),
        ({"leader": {"through": [[1, 1], [21, 2]]}}, "leader.through[1] = [21, 2] is off the grid"),
        ({"leader": {"through": [[1, 1], [3.5, 2]]}}, "leader.through[1][0]"),
        ({"leader": {"through": [[1, 1]], "speed": 0}}, "leader.speed"),
        ({"starts": [[0, 0], [-1, 2]]}, "starts[1] = [-1, 2] is off the grid"),
        ({"starts": [[1, 1], [2, 2], [1, 1]]}, "starts[2] = [1, 1] repeats starts[0]"),
        ({"noise": -1}, "noise"),
        ({"noise": float("nan")}, "noise"),
        ({"size": 20, "radius": 10}, "radius = 10 leaves the grid: size = 20 allows at most 9"),
        ({"period": 0}, "period = 0"),
        ({"leader": "still", "pace": 1}, "pace = 1 has no effect"),
        ({"size": 500, "steps": 5000}, "steps = 5000 is too many"),
    ],
)
def test_a_bad_setting_is_named(values, words):
    with pytest.raises(InputError, match=re.escape(words)):
        play("flocking", ["still"], rules=values)


def test_a_route_file_means_the_same_however_it_is_written(tmp_path):
    files = {
        "plain.toml": "through = [[5, 5], [15, 5]]\nspeed = 1\nloop = true\n",
        "other.toml": "loop = true\r\nspeed = 1.0\r\nthrough = [[5.0, 5], [15, 5.0]]\r\n",
        "route.json": '{"speed": 1, "loop": true, "through": [[5, 5], [15, 5], [15, 5]]}',
    }
    for name, text in files.items():
        (tmp_path / name).write_text(text)
        values = {"leader": str(tmp_path / name), "starts": [[5, 6]], "size": 21.0}
        # Two trips there and back, at a mean of 5 cells along x and 1 along y.
        assert play("flocking", ["still"], rules=values).seats[0].score == -40 * 5 * 6
