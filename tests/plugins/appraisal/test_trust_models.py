"""The trust models against their definitions, and the buying rules."""

import numpy as np
import pytest

from arena_appraisal import BuyingRule, TrustModel
from arena_appraisal.agents.baselines import Cheat
from arena_appraisal.agents.iam import Iam
from arena_appraisal.agents.kalman import LOG_VARIANCE, Kalman, correct
from arena_appraisal.agents.reciprocity import Reciprocity
from arena_appraisal.agents.reputation import (
    Beta,
    EigenTrust,
    Travos,
    adjust_report,
    beta_mass,
    global_trust,
)
from tests.plugins.appraisal.table import Table, scripted, seller

STEADY = {"loyalty": 1.0, "expertise_levels": 1, "worst_expertise": 0.1}


@pytest.mark.parametrize("model", [Beta, Travos, EigenTrust, Reciprocity, Kalman, Iam])
def test_every_model_learns_to_avoid_a_cheat(model):
    agent = model()
    sellers = [seller(answer_reputations=None), seller(answer_reputations=None)]
    table = Table([agent, Cheat(), *sellers], steps=25, **STEADY)
    assert agent.trust[1].mean() < 0.75 * agent.trust[2].mean()
    assert table.paintings(0, "appraisals")[-100:] == pytest.approx(
        table.paintings(0, "values")[-100:], rel=0.6
    )


def test_beta_counts_with_forgetting():
    agent = Beta(forgetting=0.5)
    source = seller(deliver=lambda self, orders: None if self.step == 1 else orders.values)
    Table([agent, source], steps=3, eras=1, clients=4, opinion_cap=1, **STEADY)
    assert agent.trust[1, 0] == pytest.approx((2 + 1) / (2 + 4 + 2))


def test_beta_discounts_a_witness_that_has_sold_badly():
    def trust_after_slander(**service):
        agent = Beta()
        witness = seller(answer_reputations=0.0, **service)
        Table([agent, witness, seller()], steps=2, eras=1, **STEADY)
        return agent.trust[2, 0], *agent.counts[:, 1:, 0].T

    trust, (r, s), (good, bad) = trust_after_slander()
    discounted = 2 * r * 6 / ((s + 2) * (6 + 2) + 2 * r)
    assert discounted > 3
    assert trust == pytest.approx((good + 1) / (good + bad + discounted + 2))
    trust, _, (good, bad) = trust_after_slander(deliver=1e9)
    assert trust == pytest.approx((good + 1) / (good + bad + 2))


def test_travos_confidence_is_the_beta_mass_near_the_mean():
    # Beta(3, 1) has the distribution function x³.
    mass = beta_mass(*np.array([[2.0], [0.0], [0.55], [1.2]]))
    assert mass == pytest.approx([1 - 0.55**3])


def test_travos_keeps_an_accurate_report_and_erases_a_worthless_one():
    good, bad = adjust_report(np.array([5 / 6, 5 / 6]), np.array([1.0, 0.0]))
    assert (good, bad) == (pytest.approx([5, 0]), pytest.approx([1, 0]))


def test_travos_stops_asking_once_it_is_confident():
    table = Table([Travos(), seller(), seller()], steps=5, eras=1, **STEADY)
    asked = [action["reputations"] is not None for action in table.did[0]["ask_reputations"]]
    assert asked == [True, False, False, False, False]


def test_eigentrust_is_the_limit_of_its_iteration():
    local = np.array([[0, 3, 1, 0], [1, 0, 0, 1], [0, 0, 0, 0], [2, 2, 4, 0]], float)
    p = np.array([1.0, 0, 0, 0])
    c = np.array([[0, 0.75, 0.25, 0], [0.5, 0, 0, 0.5], p, [0.25, 0.25, 0.5, 0]])
    t = p
    for _ in range(200):
        t = 0.8 * c.T @ t + 0.2 * p
    assert global_trust(local, p, 0.2) == pytest.approx(t)


def test_reciprocity_advances_a_few_favours_and_then_needs_them_returned():
    def served(partner):
        table = Table([Reciprocity(), partner], steps=21, opinion_cap=1, **STEADY)
        return table.opinions(1, "delivered").sum()

    assert 20 <= served(scripted(choose_efforts=None)) <= 45
    assert served(scripted()) > 370


def test_the_filter_gives_the_exact_posterior():
    prior, eras, measured = 1 + 0.3 * np.eye(3), np.array([0, 2, 0]), np.array([1.0, -2.0, 0.5])
    mean, covariance = np.zeros((1, 3)), prior[None].copy()
    correct(mean, covariance, np.zeros(3, np.int64), eras, measured)
    h = np.eye(3)[eras]
    exact = np.linalg.inv(np.linalg.inv(prior) + h.T @ h / LOG_VARIANCE)
    assert covariance[0] == pytest.approx(exact)
    assert mean[0] == pytest.approx(exact @ h.T @ measured / LOG_VARIANCE)


def test_kalman_follows_a_seller_whose_effort_changes():
    noises = []
    source = seller(choose_efforts=lambda self, requests: 5.0 if self.step < 20 else 0.5)
    for steps in (20, 30):
        agent = Kalman()
        Table([agent, source], steps=steps, **STEADY)
        noises.append(np.exp(agent.mean[1].mean()))
    assert noises == pytest.approx([0.1 + 0.1, 0.1 + 1.0], rel=0.35)


def test_iam_marks_only_the_seller_whose_errors_belie_its_certainty():
    agent = Iam()
    Table([agent, seller(), seller(answer_certainties=1.0)], steps=10, loyalty=1.0)
    assert agent.liars.tolist() == [False, False, True]


class Fixed(TrustModel):
    def start(self):
        self.trust[:] = np.array([1, 0.9, 0.8, 0.7, 0.1])[:, None]


@pytest.mark.parametrize(
    ("buying", "asked", "weights"),
    [
        ("greedy", {1, 2}, [0, 0.729, 0.512, 0, 0]),
        ("explore", {1, 2, 3, 4}, [0, 0.729, 0.512, 0, 0]),
        ("lottery", {1, 2, 3}, [0, 0.729, 0.512, 0.343, 0]),
        ("precision", {1, 2, 3, 4}, [0, 9, 4, 0, 0]),
    ],
)
def test_any_buying_rule_serves_any_model(buying, asked, weights):
    table = Table([Fixed(buying=buying), *(seller() for _ in range(4))], steps=25, **STEADY)
    assert set(table.opinions(0, "sellers")) == asked
    assert table.did[0]["deliver"][0]["weights"][:, 0] == pytest.approx(weights)


def test_an_author_can_bring_a_buying_rule():
    class Contrary(BuyingRule):
        def merit(self, trust):
            return 1 - trust

    class Mine(Fixed):
        rule = Contrary()

    table = Table([Mine(), *(seller() for _ in range(4))], steps=2)
    assert set(table.opinions(0, "sellers")) == {3, 4}
