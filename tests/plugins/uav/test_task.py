import numpy as np
import pytest

from arena import Seat
from arena.testing import play
from arena_uav import PAPER, Observation, Scenario, Target, Uav, task
from arena_uav.adapter import ACTIONS, ADVICE, FIRST_TARGET, HOME, LOITER, UavAdapter
from arena_uav.evaluation import expected_return
from arena_uav.rules import UavRules

COIN = Scenario(nodes=2, edges=((1, 2),), fuel=(2, 2), horizon=2, targets=(Target(2, 100.0, 0.5),))


def adapter_for(scenario):
    return UavAdapter(Seat(0, 1, None, scenario, 0))


def test_following_the_advice_is_cbba_replan():
    for seed in range(3):
        advised, planner = (play("uav", [name], seed=seed) for name in ("constant", "cbba-replan"))
        assert advised.seats[0].score == planner.seats[0].score


@pytest.mark.parametrize("choice", range(ACTIONS))
def test_no_choice_can_crash(choice):
    for seats in 1, 2:
        entrants = [f"constant,choice={choice}"] * seats
        seat = play("uav", entrants, rules={"episodes": 3}, seed=choice).seats[0]
        assert (seat.fault, seat.metrics["crashes"]) == (None, 0)


def test_a_second_attempt_is_paid_what_it_adds():
    adapter, nobody = adapter_for(COIN), np.zeros((0, 2), np.int64)
    state = 0, np.array([1, 1]), np.array([2, 2]), np.array([False])
    rows = adapter.to_features(Observation(0, *state, nobody, nobody, np.zeros(0, bool)))
    assert adapter.moves[:, [ADVICE, HOME, LOITER, FIRST_TARGET]].tolist() == [
        [2, 1, 1, 2],
        [1, 1, 1, 2],
    ]
    assert rows[:, 3].tolist() == [1, 0.5]
    luck = np.tile(np.linspace(0.005, 0.995, 100)[:, None, None], (1, 2, 1))
    gains = [
        task.advantages(COIN.chart, *state, adapter.network, adapter.moves, uav, luck)[0]
        for uav in (0, 1)
    ]
    # The flight burns 2. The first attempt wins 100 half of the time, and a second a quarter more.
    assert gains[0][HOME] == pytest.approx(-48)
    assert gains[1][FIRST_TARGET] == pytest.approx(23)


def test_a_learner_improves_on_the_advice(monkeypatch):
    monkeypatch.setattr(task, "DECISIONS", 1000)
    rules = {"scenario": {"nodes": 2, "edges": [[1, 2]], "fuel": [2, 2], "horizon": 2}}
    rules["scenario"]["targets"] = [{"node": 2, "reward": 100, "p": 0.5}]
    seat = play("uav", ["rl-sane,steps=1"], rules=rules | {"episodes": 400}).seats[0]
    assert seat.score == pytest.approx(71, abs=7)  # CBBA sends one UAV, and earns 48.


def test_a_scenario_without_targets_can_be_practised(monkeypatch):
    monkeypatch.setattr(task, "DECISIONS", 50)
    empty = Scenario(nodes=1, edges=(), fuel=(1,), horizon=1, targets=())
    assert Uav().task(UavRules(empty), 0).evaluate(lambda rows: [LOITER] * len(rows), 1) == 0


def test_going_home_earns_nothing():
    adapter = adapter_for(PAPER)

    def stay(observation):
        return adapter.to_action(np.full(len(adapter.to_features(observation)), HOME))

    assert expected_return(PAPER, stay) == 0
