"""The champion: its parts against other methods, and its results on a few seeds."""

import numpy as np
import pytest

from arena.testing import play
from arena_appraisal.agents.bayesian.panel import choose_panels
from arena_appraisal.agents.curator import Curator
from arena_appraisal.agents.curator.selling import ERRORS, NOISES, estimate_values
from tests.plugins.appraisal.table import Table, scripted, seller

RIVALS = ["honest", "cheat", "simple", "uno", "ams", "iam"]


@pytest.mark.parametrize("preset", [None, "drift"])
def test_curator_wins_from_any_seat(preset):
    for seat in range(0, 7, 2):
        entrants = [*RIVALS[:seat], "curator", *RIVALS[seat:]]
        scores = [s.score for s in play("appraisal", entrants, preset=preset, seed=seat).seats]
        assert scores.pop(seat) > 1.1 * max(scores)


@pytest.mark.parametrize(("preset", "lead"), [(None, 1.05), ("drift", 1.05), ("contest", 1.0)])
def test_curator_leads_a_strong_field(preset, lead):
    field = ["curator", "rider", "late-betrayer", "bayesian", "uno", "iam"]
    totals = np.zeros(len(field))
    for turn in range(2 * len(field)):  # two seeds in every rotation
        seating = np.roll(field, turn).tolist()
        match = play("appraisal", seating, preset=preset, seed=turn // len(field))
        totals += np.roll([seat.score for seat in match.seats], -turn)
    assert totals[0] > lead * totals[1:].max()


def test_curator_catches_claims_that_no_order_of_the_levels_would_give():
    agent = Curator()
    Table([agent, seller(answer_certainties=0.95), seller()], steps=2)
    assert agent.caught[1:].tolist() == [True, False]


@pytest.mark.parametrize(("rules", "idle"), [({}, [99]), ({"random_length": True}, [])])
def test_curator_counts_on_the_usual_length_only_where_it_is_fixed(rules, idle):
    table = Table([Curator(), scripted(), scripted()], steps=140, eras=2, **rules)
    assert [step for step, did in enumerate(table.results(0)) if not len(did.opinions)] == idle


def test_the_table_of_errors_is_what_the_estimate_achieves():
    rng = np.random.default_rng(0)
    values = 1000.0 * rng.integers(1, 101, 10_000)
    for noise, error in zip(NOISES[1:], ERRORS[1:], strict=True):
        opinions = values * (1 + noise * rng.normal(size=len(values)))
        estimates = estimate_values(opinions, np.full(len(values), noise))
        assert np.abs(estimates / values - 1).mean() == pytest.approx(error, abs=0.015)


def test_panel_weights_solve_the_normal_equations():
    variance, bias = np.array([np.inf, 0.04, 0.09, 4.0]), np.array([0, 0.1, -0.2, 0])
    weights = choose_panels(variance[:, None].copy(), bias[:, None].copy(), np.zeros((4, 1)), 2, 0)
    moments = np.diag(variance[1:3]) + np.outer(bias[1:3], bias[1:3])
    assert weights[:, 0] == pytest.approx([0, *np.linalg.solve(moments, np.ones(2)), 0])


@pytest.mark.parametrize(("cost", "size"), [(0.34, 2), (0.35, 1)])
def test_a_second_equal_seller_is_worth_half_the_log_of_two(cost, size):
    weights = choose_panels(np.ones((3, 1)), np.zeros((3, 1)), np.full((3, 1), cost), 2, -1)
    assert np.count_nonzero(weights) == size


def test_curator_infers_the_hidden_effort_factor():
    agent = Curator()
    Table([agent, scripted(), scripted()], steps=40, effort_factor=2.0)
    assert agent.effort_factor.value == pytest.approx(2.0, rel=0.15)


def test_a_truthful_curator_says_nothing_false():
    buyer = scripted(ask_certainties=[(0, era) for era in range(10)])
    table = Table([Curator(truthful=True), buyer], steps=60)
    claims = table.seen[1]["ask_opinions"][-1].certainties.values
    assert claims.tolist() == (1 - table.openings(0)[0].expertise).tolist()
    for seen, did in zip(table.seen[0]["deliver"], table.did[0]["deliver"], strict=True):
        assert did["values"].tolist() == seen.orders.values.tolist()


@pytest.mark.parametrize(("patience", "steps"), [(20, [20, 40]), (0, [])])
def test_curator_betrays_all_its_buyers_in_one_step(patience, steps):
    table = Table([Curator(patience=patience), scripted(), scripted()], steps=45)
    for buyer in (1, 2):
        wild = [result.opinions.errors.max() > 500 for result in table.results(buyer)]
        assert np.flatnonzero(wild).tolist() == steps


def test_curator_gives_no_weight_to_a_claim_that_cannot_be_true():
    agents = [Curator(), seller(answer_certainties=1.0, deliver=1e12), seller()]
    assert Table(agents, steps=40).game.metrics(0)["error"] < 1
