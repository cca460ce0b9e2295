import numpy as np
import pytest

from arena_flocking.agents.tracker.forecasts import SAMPLES, LeaderTrack
from arena_flocking.agents.tracker.kalman import at_rest, motion
from tests.plugins.flocking.flights import move, new_game, rules


@pytest.mark.parametrize("rate", [0.0, 0.3, -0.8])
def test_the_complex_filter_equals_a_textbook_one(rate):
    cos, sin = np.cos(rate), np.sin(rate)
    a, b = (sin / rate, (1 - cos) / rate) if rate else (1, 0)
    f = np.array([[1, 0, a, -b], [0, 1, b, a], [0, 0, cos, -sin], [0, 0, sin, cos]])
    g, h = np.vstack((np.eye(2) / 2, np.eye(2))), np.eye(2, 4)
    x, p = np.array([3.0, 4, 0, 0]), np.diag([9.0, 9, 2, 2])
    motions, ours = motion([rate], [0.2], 3), at_rest(np.array([0]), 3 + 4j, 9, 2)
    for reading in np.random.default_rng(0).normal(5, 2, (6, 2)):
        x, p = f @ x, f @ p @ f.T + 0.2**2 * g @ g.T
        s, error = h @ p @ h.T + 0.5 * np.eye(2), reading - h @ x
        gain = p @ h.T @ np.linalg.inv(s)
        x, p = x + gain @ error, p - gain @ h @ p
        ours, fit = ours.predict(motions).correct(complex(*reading), 0.5)
        assert (ours.place[0], ours.velocity[0]) == pytest.approx(
            (complex(*x[:2]), complex(*x[2:]))
        )
        assert (ours.place_variance[0], ours.velocity_variance[0]) == pytest.approx(
            p.diagonal()[::2]
        )
        assert -2 * fit == pytest.approx(
            error @ np.linalg.solve(s, error) + np.log(np.linalg.det(s))
        )
    for _ in range(3):
        x, p = f @ x, f @ p @ f.T + 0.2**2 * g @ g.T
    places, variances = ours.forecast(motions, 3)
    assert places[0, -1] == pytest.approx(complex(*x[:2]))
    # The forecast's variance is exact for a straight course, and a little high for a turn.
    assert -1e-9 < variances[0, -1] / p[0, 0] - 1 < (0.1 if rate else 1e-9)


def watch(steps, **values):
    game, track = new_game(noise=0.1, **values), LeaderTrack(rules(**values), 4)
    for _ in range(steps):
        track.update(game.observe()[0])
        move(game, (0, 0))
    return track


def test_a_circle_anywhere_is_learnt_from_readings():
    places = 12 + 35j + 7 * np.exp(-0.25j * np.arange(30))
    through = np.rint(np.column_stack((places.real, places.imag))).astype(int).tolist()
    forecast = watch(20, size=50, view=50, leader={"through": through}).forecast(4)
    assert forecast.weights.sum(axis=0) == pytest.approx(1)
    assert np.median(np.abs(forecast.places[:SAMPLES, -1] - places[23])) < 1


def test_a_sharp_corner_is_followed_within_a_few_steps():
    route = {"through": [[2, 2], [17, 2], [17, 40]], "speed": 1}
    forecast = watch(21, size=50, view=50, leader=route).forecast(4)
    assert np.median(np.abs(forecast.places[:SAMPLES, -1] - (17 + 11j))) < 1.5


def test_a_leader_long_out_of_view_is_given_up():
    values = {"view": 3, "starts": [[0, 0]], "leader": {"through": [[1, 1], [20, 1]], "speed": 1}}
    assert not watch(5, **values).lost
    assert watch(30, **values).lost
