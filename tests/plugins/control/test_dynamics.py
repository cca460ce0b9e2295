import numpy as np
import pytest

from arena_control.car import CAR
from arena_control.game import ControlGame
from arena_control.pole import POLE
from arena_control.task import car_task, pole_task

# An action, and the state after it. The pole's were computed with 40-digit arithmetic.
CAR_PATH = [
    (2, -0.4991768430, 0.0008231570),
    (2, -0.4975366867, 0.0016401563),
    (0, -0.4970917969, 0.0004448897),
    (1, -0.4968455001, 0.0002462969),
    (2, -0.4957996374, 0.0010458626),
]
POLE_PATH = [
    (2, 0.0019359405, 0.1936082370, 0.0673074280, -0.2694189635, -0.0291690971, -2.9306483263),
    (0, 0.0038534852, -0.0018411895, 0.0650385818, 0.0424118274, -0.0597617668, -0.1450346866),
    (0, 0.0018622783, -0.1972928547, 0.0690054705, 0.3544779804, -0.0350521748, 2.6283228809),
    (2, -0.0001475628, -0.0037096183, 0.0734066355, 0.0858963445, -0.0121990012, -0.3311766416),
    (1, -0.0002320909, -0.0047460942, 0.0753574365, 0.1092833746, -0.0190881467, -0.3610618986),
    (2, 0.0016082273, 0.1887863697, 0.0748707154, -0.1579936211, -0.0560879644, -3.3559292125),
    (0, 0.0034287551, -0.0067213588, 0.0748539046, 0.1562934225, -0.0961017711, -0.6672432557),
    (1, 0.0032849557, -0.0076627368, 0.0782168237, 0.1801689181, -0.1122622339, -0.9565578937),
    (0, 0.0011766220, -0.2031829122, 0.0849782322, 0.4962935778, -0.1056119457, 1.6248464870),
    (2, -0.0009527339, -0.0097758065, 0.0922717777, 0.2334828266, -0.1049286418, -1.5552328873),
]
LEANING = (0, 0, 0.07, 0, 0, 0)


class Bodies(ControlGame):
    def scores(self):
        return [0]


def game(dynamics, start, bodies=1):
    return Bodies(dynamics, np.array([start] * bodies, float), bodies, 10_000)


@pytest.mark.parametrize("bodies", [1, 7, 64])
@pytest.mark.parametrize(
    ("dynamics", "start", "path"), [(CAR, (-0.5, 0), CAR_PATH), (POLE, LEANING, POLE_PATH)]
)
def test_reference_trajectories(dynamics, start, path, bodies):
    played = game(dynamics, start, bodies)
    for action, *state in path:
        played.step({0: np.full(bodies, action)})
        np.testing.assert_allclose(played.state.T, [state] * bodies, rtol=0, atol=5.1e-11)


def test_a_cart_moves_among_many_exactly_as_it_does_alone():
    rng = np.random.default_rng(0)
    starts, actions = POLE.random_starts(251, rng), rng.integers(3, size=251)
    together = Bodies(POLE, starts, 251, 1)
    together.step({0: actions})
    for start, action, state in zip(starts, actions, together.state.T, strict=True):
        alone = game(POLE, start)
        alone.step({0: np.array([action])})
        assert alone.state.ravel().tolist() == state.tolist()


@pytest.mark.parametrize(("action", "steps"), [(0, 5), (1, 23), (2, 5)])
def test_a_constant_push_drops_a_pole_and_the_cart_then_stays(action, steps):
    played = game(POLE, LEANING)
    while played.left:
        played.step({0: np.array([action])})
    fallen = played.state.copy()
    played.step({0: np.array([action])})
    assert played.steps() == [steps]
    assert (played.state == fallen).all()


def test_the_wall_stops_the_car():
    played = game(CAR, (-1.19, -0.07))
    played.step({0: np.array([0])})
    assert played.state.ravel().tolist() == [-1.2, 0]


def test_the_first_and_last_training_starts():
    cars = [(-0.35, -0.0233333333), (-0.94765625, -0.0123868313)]
    np.testing.assert_allclose(CAR.fixed_starts(100)[[0, -1]], cars, atol=1e-10)
    carts = [
        (0, -0.0333333333, -0.03, -0.0357142857, 0, 0),
        (-0.3515625, -0.0176954733, -0.0468, -0.020845481, 0, 0),
    ]
    np.testing.assert_allclose(POLE.fixed_starts(100)[[0, -1]], carts, atol=1e-10)


def test_swinging_takes_the_reference_steps_in_the_task():
    assert car_task(CAR, 0).evaluate(lambda rows: 2 * (rows[:, 1] >= 0)) == -51.45


def test_the_reference_controller_balances_in_the_task():
    def controller(rows):
        z = rows @ [0.8128, 0.6252, 2.8634, 1.6050, -1.3868, -1.5447] - 0.2803
        return 2 - np.digitize(1 / (1 + np.exp(-4.9 * z)), [0.2, 0.3])

    assert pole_task(POLE, 3000, 0).evaluate(controller) == 3000


def test_raw_features_are_the_state_itself():
    seen = []

    def look(rows):
        seen.append(rows.copy())
        return np.ones(len(rows), int)

    for task, body in (car_task(CAR, 0, raw=True), CAR), (pole_task(POLE, 2, 0, raw=True), POLE):
        seen.clear()
        task.evaluate(look)
        played = Bodies(body, body.fixed_starts(100), 100, 1)
        assert seen[0].tolist() == played.state.T.tolist()
        played.step({0: np.ones(100, int)})
        assert seen[1][0].tolist() == played.state[:, 0].tolist()
