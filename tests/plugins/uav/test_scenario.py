import json
import tomllib
from pathlib import Path

import numpy as np
import pytest

from arena import InputError
from arena.testing import play
from arena_uav import PAPER
from arena_uav.random_scenarios import random_scenario
from tests.plugins.uav.references import SCENARIOS

EXAMPLE = Path(__file__).parents[3] / "examples" / "scenario.toml"
TARGET = {"node": 3, "reward": 100, "p": 1.0, "window": [4, 4]}
WAIT = {"nodes": 3, "edges": [[1, 2], [2, 3]], "fuel": [4], "horizon": 6, "targets": [TARGET]}


def fly(scenario, agent="optimal", **rules):
    return play("uav", [agent], rules={"scenario": scenario, **rules})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"edges": [[1, 2], [2, 9]]}, r"edges\[1\] = \[2, 9\]: there is no node 9"),
        ({"edges": [[0, 2]]}, r"edges\[0\].*no node 0"),
        ({"edges": [[2, 2]]}, r"edges\[0\].*itself"),
        ({"edges": [[1, 2, 3]]}, r"edges\[0\].*length 2"),
        ({"base": 4}, "base: there is no node 4"),
        ({"fuel": [4, -1]}, r"fuel\[1\].*-1"),
        ({"fuel": [4.5]}, r"fuel\[0\].*4\.5"),
        ({"fuel": []}, "fuel"),
        ({"nodes": 10**6}, r"nodes.*250"),
        ({"crash_penalty": 800}, r"crash_penalty.*800"),
        ({"horizn": 6}, r"'horizn'.*Did you mean 'horizon'"),
        ({"targets": [TARGET | {"p": 1.5}]}, r"targets\[0\]\.p.*1\.5"),
        ({"targets": [TARGET | {"p": float("inf")}]}, r"targets\[0\]\.p"),
        ({"targets": [TARGET | {"node": 1}]}, r"targets\[0\]: node 1 is the base"),
        ({"targets": [TARGET | {"node": 7}]}, r"targets\[0\]: there is no node 7"),
        ({"targets": [TARGET, TARGET]}, r"targets\[1\]: node 3 already holds targets\[0\]"),
        ({"targets": [TARGET | {"window": [4, 3]}]}, r"targets\[0\]: window \[4, 3\]"),
        ({"targets": [TARGET | {"windw": [4, 4]}]}, r"targets\[0\].*Did you mean 'window'"),
    ],
)
def test_a_bad_scenario_is_refused_by_its_entry(tmp_path, change, message):
    file = tmp_path / "bad.json"
    file.write_text(json.dumps(WAIT | change))
    with pytest.raises(InputError, match=message):
        fly(str(file))


def test_the_size_of_a_random_scenario_cannot_be_set_for_a_given_one():
    with pytest.raises(InputError, match="only random scenarios take uavs"):
        fly("paper", uavs=4)


def test_order_repeated_edges_and_decimal_points_change_nothing(tmp_path):
    table = tomllib.loads(EXAMPLE.read_text())
    table["edges"] = [edge[::-1] for edge in table["edges"][::-1]] + table["edges"][:2]
    table["targets"].reverse()
    file = tmp_path / "shuffled.json"
    file.write_text(json.dumps(json.loads(json.dumps(table, sort_keys=True), parse_int=float)))
    original, shuffled = fly(str(EXAMPLE), "cbba-replan"), fly(str(file), "cbba-replan")
    assert original.seats[0].score > 0
    assert shuffled.seats == original.seats
    assert shuffled.view() == original.view()


@pytest.mark.parametrize("agent", ["cbba", "icca,steps=500", "optimal", "ace,exact=false"])
@pytest.mark.parametrize(
    ("change", "score"),
    [
        ({"targets": []}, 0),
        ({"edges": []}, 0),
        ({"fuel": [0, 4]}, 96),
        ({"fuel": [1_000_000]}, 96),
        ({"targets": [TARGET | {"window": [9, 12]}]}, 0),
        ({"targets": [TARGET | {"window": [0, 99]}]}, 96),
        ({"targets": [TARGET | {"window": None}]}, 96),
        ({"targets": [TARGET | {"p": 0}]}, 0),
        ({"base": 2}, 98),
    ],
)
def test_odd_scenarios_are_flown_well(agent, change, score):
    (seat,) = fly(WAIT | change, agent, episodes=1).seats
    assert (seat.fault, seat.score, seat.metrics["optimum"]) == (None, score, score)


def test_the_papers_scenario_is_the_reference_one():
    assert SCENARIOS["paper"] == PAPER


def test_random_scenarios_are_connected_and_of_the_stated_sizes():
    drawn = [random_scenario(np.random.default_rng(seed)) for seed in range(100)]
    assert {len(scenario.fuel) for scenario in drawn} == {2, 3}
    assert {scenario.nodes for scenario in drawn} == set(range(6, 11))
    assert {fuel for scenario in drawn for fuel in scenario.fuel} == set(range(4, 9))
    for scenario in drawn:
        assert len(scenario.edges) == scenario.nodes - 1 + max(2, scenario.nodes // 3)
        assert all(b - a <= 4 for a, b in scenario.edges)
        assert max(scenario.distance(1, node + 1) for node in range(scenario.nodes)) < 10


def test_the_smallest_random_scenario_can_be_drawn():
    scenario = random_scenario(np.random.default_rng(0), uavs=1, nodes=2, horizon=2)
    assert scenario.fuel == (2,)
    assert scenario.targets[0].p * scenario.targets[0].reward >= 200
