import math

import numpy as np
import pytest

from arena.testing import play
from arena_uav import PAPER, Observation
from arena_uav.agents.actor_critic.advice import plan_value
from arena_uav.agents.actor_critic.agent import ActorCritic, Icca
from arena_uav.agents.actor_critic.tables import empty_table, locate, sample, touch
from arena_uav.evaluation import expected_return
from tests.plugins.uav.references import SCENARIOS, VALUES, scenario, started

OPTIMUM, OPEN_LOOP, _ = VALUES["paper"]


def trained(cls, runs, **parameters):
    """The mean exact return of the greedy policies, and each run's last notes."""
    values, notes = [], []
    for seed in range(runs):
        agent = started(cls(**parameters), PAPER, seed)
        values.append(expected_return(PAPER, agent.act))
        notes.append({name: series[-1] for name, series in agent.notes.items()})
    return np.mean(values), notes


def test_icca_nears_the_optimum_and_never_crashes():
    value, notes = trained(Icca, 10)
    assert value >= 0.98 * OPTIMUM > OPEN_LOOP
    assert {(run["training_steps"], run["training_crashes"]) for run in notes} == {(100_000, 0)}
    assert np.mean([run["training_overrides"] for run in notes]) == pytest.approx(3331, rel=0.1)


def test_the_plain_actor_critic_crashes_and_stays_below_cbba():
    value, notes = trained(ActorCritic, 4)
    assert -647 < value < OPEN_LOOP  # A uniformly random policy has -647.
    assert all(run["training_crashes"] > 100 for run in notes)


def test_each_part_of_icca_does_its_job():
    (whole,) = trained(Icca, 1)[1]
    assert trained(Icca, 1, override=False)[1][0]["training_crashes"] > 1000
    (unwarned,) = trained(Icca, 1, virtual_reward=0)[1]
    assert unwarned["training_overrides"] > 5 * whole["training_overrides"]
    assert trained(Icca, 1, steps=0)[0] == pytest.approx(OPEN_LOOP)
    assert trained(Icca, 10, steps=0, advice=0)[0] / OPTIMUM < 0.5


@pytest.mark.parametrize("name", VALUES)
def test_icca_never_ends_below_cbba(name):
    setup, open_loop = SCENARIOS[name], VALUES[name][1]
    for steps in (0, 300, 5000):
        agent = started(Icca(steps=steps), setup)
        assert expected_return(setup, agent.act) >= open_loop - 1e-6
    assert plan_value(setup.chart, agent.planner) == pytest.approx(open_loop)


def test_icca_keeps_up_with_cbba_where_a_table_learns_nothing():
    icca, cbba = (
        play("uav", [entrant], preset="large").seats[0] for entrant in ("icca,steps=2000", "cbba")
    )
    assert icca.score >= cbba.score


def test_updates_follow_the_papers_equations():
    # Advice fixes the two moves: out to a sure reward, and back.
    setup = scenario(2, 2, [2], "1-2", "2:100:1")
    agent = Icca(steps=6, alpha0=0.5, n0=10)
    agent._beats_the_plan = lambda: True  # or it would drop its table, as the plan is optimal
    started(agent, setup)
    q, p = [0, 0], [100, 100]
    for episode in (1, 2, 3):
        alpha = 0.5 * 11 / (10 + episode**1.1)
        q = [q[0] + alpha * (99 + q[1] - q[0]), q[1] + alpha * (-1 - q[1])]
        p = [p[0] + alpha * q[0], p[1] + alpha * q[1]]
    assert agent.table.values[:2] == pytest.approx(q)
    assert agent.table.preferences[:2] == pytest.approx(p)


@pytest.mark.parametrize(
    ("temperature", "weights"), [(2.0, [1, 1, math.e, 1 / math.e]), (0.0, [0, 0, 1, 0])]
)
def test_the_actor_draws_by_softmax_over_touched_and_untouched_actions(temperature, weights):
    chart, table, rng = SCENARIOS["pair"].chart, empty_table(4, 2), np.random.default_rng(0)
    nodes, action = np.ones(2, int), np.zeros(2, int)
    slot = locate(table, 0, nodes, chart.fuel, np.zeros(1, bool))
    table.preferences[touch(table, slot, np.array([2, 1]))] = 2
    table.preferences[touch(table, slot, np.array([2, 2]))] = -2
    counts = np.zeros((2, 2))
    for _ in range(4000):
        sample(chart, table, slot, nodes, chart.fuel, temperature, rng, action)
        counts[tuple(action - 1)] += 1
    assert counts.ravel() / 4000 == pytest.approx(np.divide(weights, sum(weights)), abs=0.025)


def test_playing_learns_nothing():
    agent = started(Icca(steps=1000), PAPER)
    before = agent.table.preferences.copy()
    unseen = Observation(0, 7, np.array([2, 2]), np.array([1, 1]), np.ones(5, bool), *[None] * 3)
    assert [agent.act(unseen).tolist() for _ in range(20)] == [[1, 1]] * 20
    assert (agent.table.preferences == before).all()


def test_learners_note_a_rising_curve():
    notes = play("uav", ["icca,steps=8000"], rules={"scenario": "paper"}).view().notes[0]
    assert [note.value for note in notes["training_steps"]] == list(range(0, 8001, 400))
    curve = [note.value for note in notes["greedy_return"]]
    assert np.mean(curve[-5:]) > curve[0]
