import itertools

import numpy as np
import pytest

from arena.testing import check_agent, play
from arena_flocking.agents.pomdp import correct, likeliest, predict
from arena_flocking.planning import Planner
from tests.plugins.flocking.flights import costs, move, new_game, rules

SMALL = ("still", "circle", "noisy-circle")
REFERENCES = {"still": {}, "circle": {"period": 10}, "noisy-circle": {"period": 10}}
"""The presets and rules under which the reference costs were measured."""


@pytest.mark.parametrize("agent", ["still", "boids", "pomdp,horizon=2", "tracker"])
def test_an_agent_plays_legally_and_repeatably_in_a_process(agent):
    check_agent("flocking", agent, host="process", rules={"steps": 10})


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize(
    "values",
    [
        {"noise": 0},
        {"noise": 100},
        {"view": 0},
        {"view": 2},
        {"size": 5, "steps": 1},
        {"top_speed": 5, "speed_cost": 0},
        {"size": 120, "view": 120, "noise": 0, "leader": {"through": [[0, 0], [119, 119]] * 9}},
    ],
)
def test_agents_survive_extreme_rules_and_never_beat_the_bound(values):
    match = play("flocking", ["boids", "pomdp,horizon=3", "tracker"], rules={"steps": 15} | values)
    for seat in match.seats:
        assert seat.fault is None
        assert -seat.score >= seat.metrics["bound"]


@pytest.mark.parametrize(
    ("horizon", "references"), [(1, (614, 1525, 1735)), (2, (460, 1525, 1700))]
)
def test_pomdp_is_within_a_tenth_of_the_reference_costs(horizon, references):
    ours = [
        costs([f"pomdp,horizon={horizon}"], 25, preset, **values).mean()
        for preset, values in REFERENCES.items()
    ]
    assert ours == pytest.approx(references, rel=0.1)


def test_on_the_fitted_circle_the_longer_horizon_wins_at_about_the_papers_costs():
    one, two = (costs([f"pomdp,horizon={horizon}"], 10, "circle").mean() for horizon in (1, 2))
    assert one > two
    assert (one, two) == pytest.approx((1540, 1407), rel=0.1)


@pytest.mark.parametrize("horizon", [1, 2])
@pytest.mark.parametrize("preset", SMALL)
def test_with_the_stated_cost_the_papers_horizons_never_move(preset, horizon):
    stated = costs([f"pomdp,count_speed=true,horizon={horizon}"], 1, preset)
    assert stated == costs(["still"], 1, preset)


def test_pomdp_wanders_while_the_leader_is_out_of_view():
    match = play("flocking", ["pomdp"], rules={"view": 0, "leader": "still", "starts": [[3, 3]]})
    assert len({tuple(frame.snapshot["bodies"][1]) for frame in match.view().frames}) > 10


def test_beliefs_equal_bayes_rule_on_the_whole_grid():
    prior = np.random.default_rng(0).dirichlet(np.ones(7), 2)
    cells = np.array(list(itertools.product(range(7), repeat=2)))
    reading, velocity = np.array([2.3, 7.5]), np.array([0.6, -1.2])
    now = np.outer(*prior).ravel() * np.exp(-((cells - reading) ** 2).sum(axis=1) / (2 * 1.5**2))
    now /= now.sum()
    later = np.exp(-((cells[:, None] - cells - velocity) ** 2).sum(axis=2) / 2) @ now
    later /= later.sum()

    belief, mean = correct(prior, reading, 1.5)
    assert np.outer(*belief).ravel() == pytest.approx(now)
    assert mean == pytest.approx(now @ cells)
    beam, chances = likeliest(predict(belief, velocity, 1.0), 5)
    best = np.argsort(-later)[:5]
    assert beam.tolist() == cells[best].tolist()
    assert chances == pytest.approx(later[best])


def test_ties_in_the_beam_go_to_the_lower_x_then_the_lower_y():
    cells, _ = likeliest(np.full((2, 4), 0.25), 5)
    assert cells.tolist() == [[0, 0], [0, 1], [0, 2], [0, 3], [1, 0]]


@pytest.mark.parametrize("start", [(0, 1), (10, 10), (19, 6)])
def test_the_lookahead_equals_trying_every_sequence(start):
    values = {"starts": [start], "distance_cost": 0, "collision_cost": 0, "leader": "still"}
    planner = Planner(rules(**values))
    cells = np.random.default_rng(1).uniform(0, 100, (3, 21, 21))
    cheapest = np.full((3, 3), np.inf)
    for actions in itertools.product(itertools.product((-1, 0, 1), repeat=2), repeat=3):
        game, total = new_game(**values), 0
        for step, action in enumerate(actions):
            move(game, action)
            total += cells[step, *game.observe()[0].position]
        first = actions[0][0] + 1, actions[0][1] + 1
        cheapest[first] = min(cheapest[first], total - game.scores()[0])
    position = np.array(start)
    window = cells[:, *planner.reach(position, 3)]
    assert planner.action_costs(position, np.zeros(2, int), window) == pytest.approx(cheapest)


def test_boids_match_their_reference_costs():
    ours = [costs(["boids"], 12, preset, **values).mean() for preset, values in REFERENCES.items()]
    assert ours == pytest.approx((393, 908, 845), rel=0.08)


@pytest.mark.parametrize(("preset", "most"), list(zip(SMALL, (260, 590, 680), strict=True)))
def test_tracker_on_the_small_settings(preset, most):
    assert costs(["tracker"], 10, preset, **REFERENCES[preset]).mean() <= most


def test_seven_trackers_share_the_large_grid():
    assert costs(["tracker"] * 7, 4, "big").mean() <= 1600


@pytest.mark.parametrize(
    "leader", ["circle", "waypoints", {"through": [[1, 1], [9, 1], [1, 14]], "speed": 0.5}]
)
def test_tracker_beats_boids_and_pomdp_on_the_same_seeds(leader):
    tracker, *others = (costs([a], 15, leader=leader).mean() for a in ("tracker", "boids", "pomdp"))
    assert tracker < min(others)
