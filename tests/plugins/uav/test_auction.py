import itertools

import numpy as np
import pytest

from arena import InputError
from arena.testing import play
from arena_uav import PAPER
from arena_uav.agents.cbba.agent import OpenLoop, Replanning, build_network
from arena_uav.agents.cbba.auction import LEAVE, NOBODY, RESET, UPDATE, allocate, resolve
from arena_uav.evaluation import expected_return
from arena_uav.random_scenarios import random_scenario
from tests.plugins.uav.references import SCENARIOS, VALUES, scenario, started


def auction(setup, network="full"):
    uavs, collected = len(setup.fuel), np.zeros(len(setup.targets), bool)
    links = build_network(network, uavs)
    return allocate(setup.chart, 0, np.ones(uavs, int), setup.chart.fuel, collected, links)


@pytest.mark.parametrize("name", SCENARIOS)
def test_both_planners_have_the_reference_values(name):
    setup = SCENARIOS[name]
    values = [expected_return(setup, started(cls(), setup).act) for cls in (OpenLoop, Replanning)]
    assert values == pytest.approx(VALUES[name][1:])


def test_the_papers_scenario_has_the_reference_bids_and_routes():
    result = auction(PAPER)
    assert result.winners.tolist() == [[0, 1, 1, 1, 1]] * 2
    assert result.bids[0] == pytest.approx([48, 48, 197, 43.9224, 129.3473], abs=1e-4)
    frames = play("uav", ["cbba"], rules={"scenario": "paper", "episodes": 1}).view().frames
    routes = np.array([frame.snapshot["nodes"][0] for frame in frames[1:]]).T
    assert routes.tolist() == [[2, 3, 2, 1, 1, 1, 1, 1], [2, 4, 5, 7, 6, 4, 2, 1]]


def table_one(i, k, m, n, new, old, better):
    """By the sender's winner and the receiver's: when to update, and otherwise when to reset."""
    return {
        (k, i): (better, False),
        (k, k): (True, False),
        (k, m): (new[m] or better, False),
        (k, NOBODY): (True, False),
        (i, i): (False, False),
        (i, k): (False, True),
        (i, m): (False, new[m]),
        (i, NOBODY): (False, False),
        (m, i): (new[m] and better, False),
        (m, k): (new[m], True),
        (m, m): (new[m], False),
        (m, n): (new[m] and (new[n] or better), new[n] and old[m]),
        (m, NOBODY): (new[m], False),
        (NOBODY, i): (False, False),
        (NOBODY, k): (True, False),
        (NOBODY, m): (new[m], False),
        (NOBODY, NOBODY): (False, False),
    }


def test_every_row_of_the_consensus_table():
    s_i = np.ones(4, int)
    for i, k, m, n in itertools.permutations(range(4)):
        for *stamps, y_k in itertools.product(range(3), range(3), (1.0, 2.0, 3.0)):
            s_k = np.full(4, 2)
            s_k[[m, n]] = stamps
            for z_k, z_i in table_one(i, k, m, n, s_k, s_k, False):
                better = y_k > 2 or (y_k == 2 and z_k < z_i)
                update, reset = table_one(i, k, m, n, s_k > s_i, s_k < s_i, better)[z_k, z_i]
                expected = UPDATE if update else RESET if reset else LEAVE
                assert resolve(i, k, z_i, z_k, 2.0, y_k, s_i, s_k) == expected


@pytest.mark.parametrize("network", ["line", "ring", "star", "full", "3-1/1-6/6-2/6-4/4-5"])
def test_six_uavs_agree_without_conflicts_on_any_connected_network(network):
    for seed in range(40):
        setup = random_scenario(np.random.default_rng(seed), 6, 16, 12)
        result = auction(setup, network)
        assert (result.winners == result.winners[0]).all()
        assert (result.bids == result.bids[0]).all()
        for uav, path in enumerate(result.paths):
            won = {
                t.node: t for t, z in zip(setup.targets, result.winners[0], strict=True) if z == uav
            }
            visits = [(time, node) for time, node in enumerate(path) if node]
            assert sorted(node for _, node in visits) == sorted(won)
            for time, node in visits:
                first, last = won[node].window or (1, 12)
                assert first <= time <= last
            for (start, a), (end, b) in itertools.pairwise([(0, 1), *visits, (12, 1)]):
                assert end - start >= setup.distance(a, b)
        assert (result.winners != NOBODY).any()


def test_a_bid_reaches_the_far_end_of_a_line_only_through_the_others():
    # Only the two ends have the fuel to bid, and the lower wins the tie.
    setup = scenario(3, 4, [4, 0, 0, 0, 4], "1-2 2-3", "3:100:1")
    assert auction(setup, "line").sizes.tolist() == [1, 0, 0, 0, 0]
    deaf = np.eye(5, dtype=bool)
    alone = allocate(setup.chart, 0, np.ones(5, int), setup.chart.fuel, np.zeros(1, bool), deaf)
    assert alone.sizes.tolist() == [1, 0, 0, 0, 1]
    stamps = auction(setup, "line").stamps[4]
    assert np.diff(stamps[:4]).tolist() == [1, 1, 1]


@pytest.mark.parametrize("agent", ["cbba", "cbba-replan,network=line"])
def test_planners_never_crash(agent):
    for seed in range(8):
        (seat,) = play("uav", [agent], preset="large", rules={"episodes": 2}, seed=seed).seats
        assert (seat.fault, seat.metrics["crashes"]) == (None, 0)


def test_a_bad_network_is_named():
    with pytest.raises(InputError, match="network 'mesh' is not full, line"):
        play("uav", ["cbba,network=mesh"])
    with pytest.raises(InputError, match="does not connect UAV 3"):
        build_network("1-2/3-4", 4)
    with pytest.raises(InputError, match="names UAV 5"):
        build_network("1-5", 4)
