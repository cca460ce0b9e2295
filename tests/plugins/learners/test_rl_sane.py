import math
from random import Random

import numpy as np
import pytest

from arena_learners.lanes import new_lanes
from arena_learners.rl_sane import (
    Generation,
    RlSane,
    abstract_state,
    best_of_state,
    learn,
    redistribute,
)
from arena_learners.sarsa import Sarsa, Traces, mark, update
from tests.plugins.learners.tasks import tightrope


def output(network, row):
    values = [*row, 1.0]
    for weights in network:
        values.append(1 / (1 + math.exp(-4.9 * np.dot(weights[: len(values)], values))))
    return values[-1]


def random_network(rng, inputs, hidden):
    return np.tril(rng.normal(size=(hidden + 1, inputs + 1 + hidden)), inputs)


def algorithm_1(task, network, table, episodes, alpha, gamma, lam):
    """Lines 15 to 28 for one individual, with the textbook's dense traces."""
    q, fitness, batch = table.copy(), 0.0, task.batch(1)

    def decide(row):
        state = min(len(q) - 1, int(len(q) * output(network, row)))
        return state, q[state].argmax()

    for _ in range(episodes):
        traces, (s, a), over = np.zeros_like(q), decide(batch.features[0]), False
        while not over:
            (reached,), (reward,), (ended,), (cut,) = batch.step([a])
            after = decide(reached)
            traces[s], traces[s, a] = 0, 1
            q += alpha * (reward + (0 if ended else gamma * q[after]) - q[s, a]) * traces
            traces *= gamma * lam
            (s, a), over, fitness = after, ended or cut, fitness + reward
    return q, fitness


@pytest.mark.parametrize("lam", [0.0, 0.5, 0.9, 1.0])
def test_lock_step_learns_what_algorithm_1_does_one_individual_at_a_time(lam):
    rng, task = np.random.default_rng(1), tightrope(constants=[-1], largest_reward=-1, starts=4)
    networks = [random_network(rng, 1, hidden) for hidden in (0, 2, 1, 0, 3)]
    tables = [rng.normal(size=(bound, 2)) for bound in (2, 10, 7, 30, 5)]
    p = Generation.of(networks, tables, np.zeros(5, np.uint64))
    sarsa = Sarsa.of(task, 0.3, None, lam, 0)
    updates = learn(task.reset, task.step, new_lanes(task, 5), p, sarsa, 0, 9, task.cap)

    pairs = zip(networks, tables, strict=True)
    expected, fitness = zip(*(algorithm_1(task, *x, 9, 0.3, 0.9, lam) for x in pairs), strict=True)
    assert p.fitness.tolist() == list(fitness)
    assert updates == -sum(fitness)
    np.testing.assert_allclose(p.table, np.vstack(expected), atol=1e-6)


def test_a_failure_flows_back_along_replacing_traces():
    table, traces = np.zeros((2, 3)), Traces.blank(1, 2)
    for state, action, delta, decay in (0, 0, 0, 0.891), (1, 2, 0, 0.891), (0, 1, -1, 0):
        mark(table, traces, 0, state, action)
        update(table, traces, 0, 0.3 * delta, float(decay))
    np.testing.assert_allclose(table, [[0, -0.3, 0], [0, 0, -0.2673]])


def test_the_product_finds_the_state_that_the_network_defines():
    rng = np.random.default_rng(2)
    network, rows = random_network(rng, 3, 4), rng.normal(size=(200, 3))
    states = np.empty(200, np.int64)
    best_of_state(network, np.arange(1000), np.zeros(0), rows.T.copy(), states, 200)
    assert states.tolist() == [min(999, int(1000 * output(network, row))) for row in rows]


def test_an_output_of_one_joins_the_last_state():
    assert [abstract_state(y, 10) for y in (0.0, 0.1, 0.99, 1.0)] == [0, 1, 9, 9]


def test_a_new_bound_shares_out_each_actions_total():
    table = np.array([[4.0], [8], [12], [16]])
    np.testing.assert_allclose(redistribute(table, 5).ravel(), [3.2, 5.6, 8, 10.4, 12.8])
    np.testing.assert_allclose(redistribute(table, 2).ravel(), [12, 28])


@pytest.mark.parametrize(
    ("mutation", "bounds"), [("fixed", {4}), ("small", {3, 4, 5}), ("large", set(range(2, 10)))]
)
def test_a_childs_bound_moves_as_far_as_its_mutation_allows(mutation, bounds):
    learner, rng = RlSane(mutation=mutation), Random(0)
    assert {len(learner.inherit(np.ones((4, 3)), rng)) for _ in range(300)} == bounds
