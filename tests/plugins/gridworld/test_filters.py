import numpy as np
import pytest

from arena_gridworld.agents.kalman_filter import Filters
from arena_gridworld.agents.kalman_plus.posterior import LAGS, absorb, sample, whiten

REPORT = {
    "variance": 0.1,
    "covariance": 0.1,
    "noise_covariance": 0.1,
    "observation_variance": 0,
    "first_visit": True,
}
CALIBRATED = {
    "variance": 0.1,
    "covariance": 100,
    "noise_covariance": 300,
    "observation_variance": 300,
    "first_visit": False,
}

# The report's state number and the global reward; then the estimates of that state's reward and
# of the noise, under REPORT and under CALIBRATED.
REFERENCE = [
    (7, 10, 10.0000000000, 0.0000000000, 0.0000000000, 10.0000000000),
    (6, 30, 30.0000000000, 0.0000000000, 3.4991877171, 16.0032491315),
    (10, 0, 0.0000000000, 0.0000000000, -3.0765717928, 12.3062871711),
    (9, 20, 20.0000000000, 0.0000000000, 1.5621584327, 13.7513662690),
    (8, 10, 10.0000000000, 0.0000000000, -0.7893784477, 13.1575137906),
    (7, 0, 7.7777777778, -7.7777777778, -2.6915680839, 11.7229829039),
    (6, 40, 32.8666666667, 7.1333333333, 8.2992843899, 14.2573541542),
    (10, 10, 1.6251830161, 8.3748169839, -3.6730800328, 14.1883540689),
]


def test_the_filter_gives_the_reference_values():
    both = Filters(1, **REPORT), Filters(1, **CALIBRATED)
    for state, g, *expected in REFERENCE:
        found = [(one.update(np.array([state - 1]), g)[0], one.noise()[0]) for one in both]
        assert np.ravel(found) == pytest.approx(expected, abs=5.1e-11)


def textbook(
    states, rewards, variance, covariance, noise_covariance, observation_variance, first_visit
):
    """A Kalman filter with full matrices, over 25 rewards and then the noise."""
    x, p = np.zeros(26), np.diag([covariance] * 25 + [noise_covariance])
    q, met = np.diag([0] * 25 + [variance]), set()
    x[25] = 0 if first_visit else rewards[0]
    for state, g in zip(states, rewards, strict=True):
        if first_visit and state not in met:
            x[state] = g - x[25]
        met.add(state)
        h = np.zeros((1, 26))
        h[0, [state, 25]] = 1
        p = p + q
        k = p @ h.T @ np.linalg.inv(h @ p @ h.T + observation_variance)
        x = x + k @ (g - h @ x)
        p = (np.eye(26) - k @ h) @ p
        yield x


@pytest.mark.parametrize("settings", [REPORT, CALIBRATED, REPORT | {"variance": 1e-4}])
def test_growing_filters_agree_with_a_textbook_filter_of_fixed_size(settings):
    rng = np.random.default_rng(0)
    paths, rewards = rng.integers(25, size=(600, 3)), rng.normal(30, 20, 600)
    filters = Filters(3, **settings)
    books = [textbook(path, rewards, **settings) for path in paths.T]
    for states, g, *expected in zip(paths, rewards, *books, strict=True):
        local = filters.update(states, g)
        assert np.allclose(local, np.array(expected)[range(3), states], rtol=0, atol=1e-7)
    assert filters.rewards() == pytest.approx(np.array(expected)[:, :25], abs=1e-7)
    assert filters.noise() == pytest.approx(np.array(expected)[:, 25], abs=1e-7)


def test_a_filter_knows_only_the_states_that_it_has_met():
    filters = Filters(2, **REPORT)
    filters.update(np.array([4, 9]), 10)
    filters.update(np.array([20, 9]), 0)
    assert [list(np.flatnonzero(np.isfinite(row))) for row in filters.rewards()] == [[4, 20], [9]]


def absorbed(path, rewards):
    information, evidence = np.zeros((25, 25)), np.zeros(25)
    absorb(information, evidence, path.astype(np.uint8), *whiten(rewards, floor=1))
    return information, evidence


def test_a_block_adds_what_a_regression_on_whitened_rows_would():
    rng = np.random.default_rng(0)
    path, rewards = rng.integers(25, size=300), rng.normal(0, 30, 300).cumsum()
    lagged = np.array([rewards[t - LAGS : t] for t in range(LAGS, 300)])
    design = np.column_stack([lagged, np.ones(len(lagged))])
    weights, (squares,), *_ = np.linalg.lstsq(design, rewards[LAGS:])
    phi = np.append(-weights[:-1], 1)
    rows = np.array([phi @ np.eye(25)[path[t - LAGS : t + 1]] for t in range(LAGS, 300)])
    rows -= rows.mean(axis=0)
    variance = 1 + squares / (len(rows) - LAGS - 1)

    information, evidence = absorbed(path, rewards)
    assert information == pytest.approx(rows.T @ rows / variance, abs=1e-6)
    assert evidence == pytest.approx(
        rows.T @ (rewards[LAGS:] - design @ weights) / variance, abs=1e-4
    )


def test_a_rhythm_far_louder_than_the_reward_does_not_hide_it():
    path = np.random.default_rng(0).integers(25, size=1000)
    rewards = 20.0 * (path == 7) + np.resize([9000, 0, 300, 4000, 50], 1000)
    estimates = np.linalg.lstsq(*absorbed(path, rewards), rcond=1e-8)[0]
    assert estimates - np.median(estimates) == pytest.approx(20 * np.eye(25)[7], abs=2)


@pytest.mark.parametrize("density", [0.1, 1])
def test_draws_follow_the_posterior_of_a_reward_that_may_be_zero(density):
    # One observation of 6 with variance 4, against a prior variance of 100.
    def likelihood(variance):
        return np.exp(-(6**2) / (2 * variance)) / np.sqrt(variance)

    pays = density * likelihood(104)
    pays /= pays + (1 - density) * likelihood(4)
    rng, size = np.random.default_rng(0), (400, 2, 25)
    information, evidence = np.tile(np.eye(25) / 4, (400, 1, 1)), np.full((400, 25), 6 / 4)
    draws, means = np.zeros((2, 400, 25))
    luck = rng.random(size), rng.standard_normal(size)
    sample(information, evidence, density, 100, *luck, draws, means)
    assert means == pytest.approx(pays * 6 * 100 / 104)
    assert (draws != 0).mean() == pytest.approx(pays, abs=0.02)
    assert draws[draws != 0].var() == pytest.approx(400 / 104, rel=0.05)
