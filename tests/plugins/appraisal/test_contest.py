"""The preset `contest`, and the free riders that it is meant to stop."""

import numpy as np
import pytest
from scipy.stats import spearmanr

from arena.testing import check_arena, play
from arena_appraisal import Appraisal
from arena_appraisal.agents.baselines import ArtSimple
from arena_appraisal.agents.riders import LateBetrayer, Rider
from arena_appraisal.game.random_draws import draw_length
from arena_appraisal.rules import AppraisalRules
from tests.plugins.appraisal.table import Table, scripted, seller

CONTEST = Appraisal.presets["contest"]


def test_the_length_is_random_around_steps_and_its_last_part_has_no_memory():
    lengths = np.array([draw_length(AppraisalRules(**CONTEST), seed) for seed in range(2000)])
    assert lengths.min() == 76
    assert lengths.mean() == pytest.approx(100, abs=2)
    assert lengths[lengths > 98].mean() == pytest.approx(98 + 25, abs=3)


def test_a_match_lasts_its_drawn_length():
    table = Table([scripted(), scripted()], seed=1, steps=12, **CONTEST)
    assert len(table.openings(0)) == table.game.metrics(0)["steps"] != 12
    check_arena("appraisal", preset="contest", rules={"steps": 3})


@pytest.mark.parametrize(
    ("rules", "effort", "informative"),
    [({}, 0.01, True), (CONTEST, 0.01, False), (CONTEST, 1.99, False), (CONTEST, 2.0, True)],
)
def test_only_under_contest_does_a_cheap_opinion_say_nothing(rules, effort, informative):
    table = Table([scripted(), seller(choose_efforts=effort)], steps=30, loyalty=1, **rules)
    sizes, values = np.abs(table.opinions(0, "values")), table.paintings(0, "values")
    correlation = spearmanr(sizes, values).statistic
    assert correlation > 0.4 if informative else abs(correlation) < 0.15


def test_the_rider_claims_much_spends_nothing_and_errs_by_under_a_half():
    table = Table([scripted(ask_certainties=[(1, 0)]), Rider()], steps=40, loyalty=1)
    assert table.seen[0]["ask_opinions"][0].certainties.values.tolist() == [0.95]
    assert table.game.metrics(1)["effort"] == pytest.approx(0.01 * 20 * 40)
    assert table.opinions(0, "errors").mean() == pytest.approx(0.45, abs=0.05)


def test_the_late_betrayer_ruins_its_buyers_once():
    table = Table([scripted(), LateBetrayer(at=3)], steps=6)
    assert [result.opinions.errors.min() > 500 for result in table.results(0)] == [0, 0, 0, 1, 0]


def test_free_riding_pays_under_arts_rules_and_not_under_contest():
    def lead(preset):
        field = ["rider", "bayesian", "uno", "iam", "kalman"]
        matches = [play("appraisal", field, preset=preset, seed=seed) for seed in range(4)]
        return sum(match.seats[0].score - match.seats[1].score for match in matches)

    assert lead(None) > 0 > lead("contest")


def test_arts_own_simple_buys_one_opinion_from_one_seller_and_weighs_only_the_trusted():
    agent = ArtSimple()
    table = Table([agent, seller(deliver=1e6), seller(deliver=1e6)], steps=4, loyalty=1)
    first, second, third = table.results(0)
    for result in first, second:
        assert sorted(result.opinions.paintings) == list(range(len(result.paintings)))
        assert len(set(result.opinions.sellers)) == 1
    assert first.paintings.appraisals.tolist() == [1e6] * 20
    assert first.opinions.sellers[0] != second.opinions.sellers[0]
    assert not len(third.opinions)  # twenty bad opinions take each from 1 to 0.4
    agent.trust[:] = [[1], [0.9], [0.7]]
    assert agent.weigh()[1:, 0].tolist() == [0.9, 0]
