import copy
import itertools
import math

import numpy as np
import pytest

from arena import IllegalActionError
from arena.testing import check_arena, play
from arena_uav import Uav
from arena_uav.agents.cbba.agent import OpenLoop, Replanning
from arena_uav.game import UavGame
from arena_uav.rules import UavRules
from tests.plugins.uav.references import SCENARIOS, scenario, started

LINE = scenario(3, 4, [2, 4], "1-2 2-3", "2:100:1[2,2] 3:300:1")


def game(setup, seats=1, episodes=1, seed=0):
    return UavGame(UavRules(setup, episodes), seats, seed)


def flown(match, *steps):
    for actions in steps:
        match.step({seat: match.check(seat, action) for seat, action in actions.items()})
    return match


@pytest.mark.parametrize(
    ("route", "score", "crashes"),
    [
        ([[1, 1]] * 4, 0, 0),  # Resting is free.
        ([[1, 2], [1, 1], [1, 1], [1, 1]], -2, 0),  # Too early for the window.
        ([[1, 2], [1, 2], [1, 1], [1, 1]], 97, 0),  # Loitering burns fuel, and is an attempt.
        ([[1, 2], [2, 3], [1, 2], [1, 1]], 394, 0),  # Landing with no fuel is fine.
        ([[2, 2], [3, 3]], 300 - 4 - 800, 1),  # A crash keeps the step's reward.
        ([[1, 1], [1, 1], [2, 1], [2, 2]], -3 - 800, 1),  # Two wrecks cost one penalty.
        ([[1, 1], [1, 1], [1, 1], [1, 2]], -1 - 800, 1),  # Away at the horizon.
    ],
)
def test_a_mission_pays_rewards_less_fuel_and_crashes(route, score, crashes):
    match = flown(game(LINE), *({0: action} for action in route))
    assert match.observe() == {}
    assert match.scores() == [score]
    assert match.metrics(0)["crashes"] == crashes


def test_a_uav_moves_one_edge_and_only_with_fuel():
    with pytest.raises(IllegalActionError, match=r"UAV 2 to node 3.*only \[1, 2\]"):
        game(LINE).check(0, [1, 3])
    with pytest.raises(IllegalActionError, match=r"fuel 0 it can reach only \[1\]"):
        flown(game(LINE), {0: [2, 1]}, {0: [1, 1]}).check(0, [2, 1])


def test_the_action_mask_allows_the_legal_moves():
    match = flown(game(LINE), {0: [2, 1]}, {0: [1, 2]})
    mask = Uav().action_mask(match.setup(0), match.observe()[0])
    assert mask.tolist() == [[True, False, False], [True, True, True]]


def test_joint_attempts_raise_the_chance_and_luck_is_shared_between_entrants():
    def wins(action):
        match, won = game(SCENARIOS["pair"], episodes=2000), []
        while match.observe():
            won.append(flown(match, {0: action}).observe()[0].collected[0])
            flown(match, {0: [1, 1]})
        return np.array(won)

    alone, together = wins([2, 1]), wins([2, 2])
    assert alone.mean() == pytest.approx(0.5, abs=0.035)
    assert together.mean() == pytest.approx(0.75, abs=0.035)
    assert together[alone].all()


def test_rivals_split_a_tie_and_a_crash_removes_only_its_team():
    match = flown(game(LINE, 2, episodes=2), {0: [2, 1], 1: [1, 2]}, {0: [2, 1], 1: [1, 2]})
    ((seat, seen),) = match.observe().items()
    assert (seat, seen.rival_crashed.tolist()) == (1, [True])
    assert (seen.rival_nodes.tolist(), seen.rival_fuel.tolist()) == ([[2, 1]], [[0, 4]])
    flown(match, {1: [1, 1]}, {1: [1, 1]})
    assert match.scores() == [(50 - 2 - 800) / 2, (50 - 3) / 2]
    assert list(match.observe()) == [0, 1]


def duel_value(match, agents):
    """Both teams' expected returns, by forcing each outcome of each step's attempts."""
    seen = match.observe()
    if not seen:
        return np.array(match.scores())
    actions = {seat: agents[seat].act(each).tolist() for seat, each in seen.items()}
    time = seen[0].time
    attempts = [
        (seat, index, 1 - (1 - target.p) ** actions[seat].count(target.node))
        for seat in actions
        for index, target in enumerate(match.scenario.targets)
        if target.node in actions[seat] and not seen[0].collected[index]
        if not target.window or target.window[0] <= time + 1 <= target.window[1]
    ]
    total = np.zeros(2)
    for outcome in itertools.product((True, False), repeat=len(attempts)):
        pairs = list(zip(attempts, outcome, strict=True))
        if chance := math.prod(q if won else 1 - q for (_, _, q), won in pairs):
            kept = (match.scenario, match.mission.chart, match.luck)
            branch = copy.deepcopy(match, {id(each): each for each in kept})
            for (seat, index, _), won in pairs:
                branch.mission.luck[seat][time, index] = 0 if won else 1
            total += chance * duel_value(flown(branch, actions), agents)
    return total


@pytest.mark.parametrize(
    ("name", "classes", "values"),
    [
        ("paper", (OpenLoop, OpenLoop), [334.5, 334.5]),
        ("paper", (OpenLoop, Replanning), [334.5, 355.9375]),
        ("ring", (Replanning, Replanning), [308.6562, 308.6562]),
        ("pub-2", (OpenLoop, Replanning), [234, 253.0013]),
    ],
)
def test_duels_have_the_reference_values(name, classes, values):
    agents = [started(cls(), SCENARIOS[name]) for cls in classes]
    assert duel_value(game(SCENARIOS[name], 2), agents) == pytest.approx(values, abs=1e-4)


def test_an_idle_team_flies_home():
    match = flown(game(LINE), {0: [1, 2]}, {0: [1, 3]})
    while match.observe():
        flown(match, {0: match.idle(0)})
    assert match.scores() == [296]


def test_only_solo_matches_that_can_be_solved_report_the_optimum():
    def metrics(entrants, **settings):
        return play("uav", entrants, **settings).seats[0].metrics

    assert metrics(["cbba"], rules={"scenario": "paper"})["optimum"] == pytest.approx(574.75)
    assert "optimum" not in metrics(["cbba", "cbba"], rules={"scenario": "paper"})
    assert "optimum" not in metrics(["cbba"], preset="large")


@pytest.mark.parametrize("preset", [None, "large"])
def test_the_arena_keeps_the_contract(preset):
    check_arena("uav", preset=preset, rules={"episodes": 2})


def test_the_scene_shows_targets_windows_fuel_and_moving_uavs():
    view = play("uav", ["cbba"], rules={"scenario": "paper", "episodes": 2}).view()
    graph, teams, targets = Uav().draw(view.until(0))
    assert [node.label for node in graph.nodes][:3] == ["1 base", "2", "3: 100 pts"]
    assert len({(node.x, node.y) for node in graph.nodes}) == 7
    assert len(graph.edges) == 9

    graph, teams, targets = Uav().draw(view.until(3))
    at = {(node.x, node.y): number for number, node in enumerate(graph.nodes, 1)}
    assert [(at[mark.x, mark.y], mark.glyph) for mark in graph.marks] == [(2, "✈A"), (5, "✈A")]
    assert teams.rows[0][2] == "2, 5"
    assert targets.rows[2] == ["5", 200, "100%", "time 3 to 4", "won by A"]
    assert Uav().draw(view.until(8))[0].title == "Mission 1 of 2, time 8 of 8"
