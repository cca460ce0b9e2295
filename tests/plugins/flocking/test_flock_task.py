import numpy as np
import pytest

from arena import Seat
from arena.catalogue.registry import registry
from arena.inputs.rules import resolve_rules, typed_public_rules
from arena.testing import play
from arena_flocking import Flocking, Observation, PublicRules
from arena_flocking.tasks import flock
from arena_flocking.tasks.features import FlockAdapter


@pytest.fixture(autouse=True)
def few_flights(monkeypatch):
    monkeypatch.setattr(flock, "RECORDED_STEPS", 1600)


def rows_with_a_member_at(x, y):
    adapter = FlockAdapter(Seat(0, 2, PublicRules(), None, 0))
    readings, visible = np.array([[15.0, 10], [0, 0], [x, y]]), np.array([True, False, True])
    here, still = np.array([10, 10]), np.zeros(2, int)
    return adapter.to_features(Observation(0, here, still, 0.0, readings, visible))


def test_another_member_shows_on_the_axis_and_the_side_where_it_is():
    far, right, below = (rows_with_a_member_at(*cell) for cell in [(0, 0), (11, 10), (10, 9)])
    assert far[:, :4].tolist() == [[1, 0, 0, 0], [0, 0, 0, 0]]
    assert far[:, 5:] == pytest.approx(0, abs=0.01)
    assert np.sign(right[:, 5:].round(2)).tolist() == [[-1, 1], [0, 0]]
    assert np.sign(below[:, 5:].round(2)).tolist() == [[0, 0], [1, -1]]


def test_a_lane_sees_and_pays_as_an_axis_of_the_game_would():
    rules = PublicRules(size=5, steps=10, view=2)
    task = Flocking().task(rules, seed=1)
    flights = task.loaded_constants[flock.MOMENTS :].reshape(-1, 11, flock.MOMENT)
    state, features = np.zeros((task.state_size, 1)), np.zeros((len(task.features), 1))
    luck, rng, collisions = np.zeros(1, np.uint64), np.random.default_rng(0), 0
    shared = task.loaded_constants, state, luck, features
    for _ in range(20):
        task.reset(*shared, np.zeros(1, int), np.zeros(1, int))
        axis, rewards = int(state[flock.AXIS, 0]), np.zeros(1)
        flight = flights[int(state[flock.NOW, 0] - flock.MOMENTS) // flights[0].size]
        seats = int(flight[0, flock.PRESENT])
        adapter = FlockAdapter(Seat(0, seats - 1, rules, None, 0))
        for time, moment in enumerate(flight):
            cell, velocity = moment[flock.CELL : flock.OTHERS].astype(int).reshape(2, 2)
            cell[axis], velocity[axis] = state[[flock.POSITION, flock.SPEED], 0]
            bodies = moment[flock.OTHERS :].reshape(-1, 4)[:seats]
            visible = (abs(bodies[:, :2] - cell) <= 2).all(axis=1)
            seen = Observation(time, cell, velocity, moment[0], bodies[:, 2:], visible)
            assert adapter.to_features(seen)[axis] == pytest.approx(features[:, 0])
            met = (bodies[:, :2] == cell).all(axis=1).sum()
            if time:
                cost = 5 * abs(cell[axis] - bodies[0, axis]) + 10 * velocity[axis] ** 2 + 50 * met
                assert rewards[0] == -cost
                collisions += met
            task.step(*shared, rng.integers(3, size=1), rewards, np.zeros(1, bool), 1)
    assert collisions > 5


def test_learners_that_see_each_other_collide_less():
    def collisions(practice):
        rules = {"practice": practice, "leader": "still", "noise": 0.1, "steps": 40}
        seats = play("flocking", ["cmac,steps=400000"] * 3, rules=rules).seats
        return sum(seat.metrics["collisions"] for seat in seats)

    assert collisions("flock") < collisions("alone") / 2


def test_stored_rules_without_the_key_keep_the_task_that_their_products_were_made_for():
    arena = registry().arenas["flocking"]
    fresh = resolve_rules(arena)
    stored = {name: value for name, value in fresh.items() if name != "practice"}
    tasks = [arena.task(typed_public_rules(arena, rules), 0) for rules in (stored, fresh)]
    assert [len(task.features) for task in tasks] == [3, 7]
