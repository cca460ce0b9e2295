"""Each sentence of the ART rules, against values worked out from the rules themselves."""

import math

import numpy as np
import pytest

from arena_appraisal import PublicRules
from arena_appraisal.game.ledger import share_clients
from tests.plugins.appraisal.table import Table, scripted, seller


def each_painting(*sellers):
    return lambda self: [(s, p) for p in range(len(self.paintings)) for s in sellers]


def test_agents_see_only_the_public_rules():
    hidden = {"steps", "clients", "effort_factor", "loyalty", "drift_rounds", "drift_size"}
    assert not hidden & set(PublicRules.__struct_fields__)
    assert len(PublicRules.__struct_fields__) == 16


def test_every_seat_has_its_own_order_of_one_list_of_levels():
    table = Table([seller() for _ in range(4)], steps=1, eras=200, worst_expertise=2.0)
    levels = np.array([table.openings(seat)[0].expertise for seat in range(4)])
    assert (np.sort(levels) == np.sort(levels[0])).all()
    assert len({tuple(row) for row in levels}) == 4
    assert np.unique(levels) == pytest.approx([2.0 * i / 20 for i in range(1, 21)])


def test_paintings_are_uniform_in_era_and_value():
    table = Table([seller(), seller()], steps=11, clients=2000)
    values, counts = np.unique(table.paintings(0, "values"), return_counts=True)
    assert values.tolist() == list(range(1000, 100_001, 1000))
    assert ((counts - 200) ** 2 / 200).sum() < 150  # chi-squared, 99 degrees, p = 0.0007
    assert np.bincount(table.paintings(0, "eras")) == pytest.approx([2000] * 10, rel=0.08)
    assert abs(np.corrcoef(table.paintings(0, "eras"), table.paintings(0, "values"))[0, 1]) < 0.03


@pytest.mark.parametrize(("effort", "noise"), [(4.0, 0.3 + 2 / 4), (0.0, 0.3 + 2 / 0.0001)])
def test_an_opinion_is_normal_around_the_value_and_unclamped(effort, noise):
    rules = {"expertise_levels": 1, "worst_expertise": 0.3, "effort_factor": 2.0, "loyalty": 1.0}
    table = Table([scripted(), seller(choose_efforts=effort)], steps=6, clients=2000, **rules)
    opinions = table.opinions(0, "values")
    z = (opinions / table.paintings(0, "values") - 1) / noise
    assert (z.mean(), z.std(), (z**4).mean()) == pytest.approx((0, 1, 3), abs=0.04, rel=0.05)
    assert (opinions == opinions.round()).all()
    assert opinions.min() < 0
    assert table.game.metrics(1)["effort"] == 12_000 * effort


def test_an_acceptance_costs_the_buyer_even_without_an_answer():
    asks = [(1, 2, 0), (1, 2, 1), (1, 0, 2), (0, 1, 0)]
    witness = seller(accept_reputations=[True, True, False], answer_reputations=[7.5, None, 0.5])
    table = Table([seller(ask_reputations=asks), witness, seller()], steps=1, fee=0.0)
    assert list(table.seen[1]["answer_reputations"][0].questions) == [
        (0, 0, 2),
        (0, 2, 0),
        (0, 2, 1),
    ]
    heard = table.seen[0]["ask_certainties"][0].reputations
    assert list(heard) == [(1, 0, 2, 7.5)]
    assert heard.withheld.tolist() == [1]
    assert table.scores == [-2, 2, 0]


def test_reputations_have_no_cap_and_a_repeat_is_shown_once_but_paid_again():
    table = Table([seller(ask_reputations=[(1, 0, 3)] * 5000), seller()], steps=1, fee=0.0)
    assert len(table.seen[1]["answer_reputations"][0].questions) == 1
    assert len(table.seen[0]["ask_certainties"][0].reputations) == 5000
    assert table.scores == [-5000, 5000]


def test_certainties_are_capped_and_only_answers_are_paid():
    asks = [(0, 0), (1, 4), (2, 5), (1, 6), (1, 7)]
    agents = [seller(ask_certainties=asks), seller(), seller(answer_certainties=None)]
    table = Table(agents, steps=1, fee=0.0, certainty_cap=3)
    expertise = table.openings(1)[0].expertise
    heard = table.seen[0]["ask_opinions"][0].certainties
    assert list(heard) == [(1, 4, 1 - expertise[4]), (1, 6, 1 - expertise[6])]
    assert table.scores == [-4, 4, 0]


def test_the_opinion_cap_is_per_painting_and_a_request_to_oneself_uses_none_of_it():
    agents = [scripted(ask_opinions=each_painting(0, 3, 1, 2)), seller(), seller(), seller()]
    table = Table(agents, steps=2, clients=2, loyalty=1.0)
    assert table.opinions(0, "sellers").tolist() == [3, 1, 3, 1]
    assert table.opinions(0, "paintings").tolist() == [0, 0, 1, 1]
    assert "choose_efforts" not in table.seen[2]


def test_a_seller_asked_twice_uses_two_of_the_cap_is_paid_twice_and_counts_once():
    buyer = scripted(ask_opinions=each_painting(1, 1, 2, 3))
    agents = [buyer, seller(deliver=100.0), seller(deliver=400.0), seller(deliver=9e9)]
    table = Table(agents, steps=2, clients=1, opinion_cap=3)
    assert table.paintings(0, "appraisals").tolist() == [250]
    assert [table.game.metrics(seat)["sales"] for seat in (1, 2, 3)] == [40, 20, 0]


def test_a_seller_asked_twice_gets_two_independent_opinions():
    table = Table([scripted(ask_opinions=each_painting(1, 1)), seller()], steps=2, clients=1000)
    errors = table.opinions(0, "values").reshape(-1, 2).T / table.paintings(0, "values")
    assert abs(np.corrcoef(errors)[0, 1]) < 0.1


@pytest.mark.parametrize(
    ("weights", "silence_counts", "second", "appraisal"),
    [
        ([0, 1, 3], True, {"deliver": 2000.0}, 1750),
        ([0, 1, 1], True, {"deliver": 1001.0}, 1001),  # half rounds up
        ([0, 1, 1], True, {"deliver": -2001.0}, -500),
        ([9, 0, 0], True, {"deliver": 2000.0}, 0),
        ([0, 1, 3], True, {"deliver": None}, 250),
        ([0, 1, 3], True, {"choose_efforts": None}, 250),
        ([0, 1, 3], False, {"deliver": None}, 1000),
        ([0, 0, 3], False, {"deliver": None}, 0),
        ([0, 1.7e308, 1.7e308], True, {"deliver": 1e12}, 500_000_000_500),
        ([0, 5e-324, 5e-324], True, {"deliver": 3000.0}, 2000),
    ],
)
def test_the_appraisal_is_the_rounded_weighted_mean(weights, silence_counts, second, appraisal):
    agents = [scripted(weigh=weights), seller(deliver=1000.0), seller(**second)]
    table = Table(agents, steps=2, clients=1, silence_counts=silence_counts)
    assert table.paintings(0, "appraisals").tolist() == [appraisal]


def test_weights_go_by_era_and_do_not_carry_over():
    def weigh(self):
        return None if self.step else [[0, 0], [1, 0], [0, 1]]

    agents = [scripted(weigh=weigh), seller(deliver=100.0), seller(deliver=200.0)]
    first, second = Table(agents, steps=3, eras=2).results(0)
    assert [p.appraisal for p in first.paintings] == [100 + 100 * p.era for p in first.paintings]
    assert not second.paintings.appraisals.any()


def test_effort_is_lost_if_nothing_is_delivered_and_a_decline_is_free():
    agents = [scripted(), seller(deliver=None), seller(choose_efforts=None)]
    table = Table(agents, steps=1, fee=0.0)
    assert table.scores == [0, -80, 0]


@pytest.mark.parametrize("silence_counts", [True, False])
def test_an_own_opinion_takes_part_with_the_owners_weight(silence_counts):
    owner = scripted(choose_own_efforts=[2.0, None], weigh=[3, 1])
    rules = {"own_opinions": True, "silence_counts": silence_counts, "loyalty": 1.0}
    table = Table([owner, seller(deliver=1000.0)], steps=2, clients=2, fee=0.0, **rules)
    (own,) = [opinion for opinion in table.results(0)[0].opinions if opinion.seller == 0]
    assert own.painting == 0
    expected = [math.floor((3 * own.value + 1000) / 4 + 0.5), 1000]
    assert table.paintings(0, "appraisals").tolist() == expected
    assert table.scores[0] == 2 * (-2 - 20)


def test_an_owner_can_appraise_alone():
    rules = {"own_opinions": True, "expertise_levels": 1, "worst_expertise": 0.1}
    table = Table([seller(), seller(choose_own_efforts=5.0)], steps=50, **rules)
    assert table.game.metrics(1)["error"] == pytest.approx(0.2 * math.sqrt(2 / math.pi), rel=0.06)


@pytest.mark.parametrize(
    ("clients", "errors", "loyalty", "expected"),
    [
        ([20, 20, 20], [0.2, 0.4, 1.0], 0.1, [34, 18, 8]),
        ([20, 20, 20], [1, 1, 1e9], 0.0, [29, 30, 1]),  # the lowest seat bears a tie's excess
        ([1, 1, 2], [1, 1, 1], 0.0, [1, 1, 1]),  # a shortfall stays
        ([20, 20, 20], [0, 0.5, 0.5], 0.1, [56, 2, 2]),
        ([1] * 6, [1e-3, 1e-3, 1e9, 1e9, 1e9, 1e9], 0.0, [1] * 6),
    ],
)
def test_clients_move_to_the_accurate(clients, errors, loyalty, expected):
    counts = np.array(clients)
    share_clients(counts, np.array(errors, float), sum(clients), loyalty)
    assert counts.tolist() == expected


def test_each_steps_clients_follow_from_the_last_steps_appraisals():
    table = Table([scripted(), scripted(), seller()], steps=30, loyalty=0.3, clients=17)
    for step in range(29):
        before = [table.results(seat)[step].paintings for seat in range(3)]
        accuracy = [1 / np.mean(abs(p.appraisals - p.values) / p.values) for p in before]
        counts = [
            max(1, math.floor(0.3 * len(p) + 0.7 * 51 * a / sum(accuracy) + 0.5))
            for p, a in zip(before, accuracy, strict=True)
        ]
        counts[counts.index(max(counts))] -= max(0, sum(counts) - 51)
        assert [len(table.openings(seat)[step + 1].paintings) for seat in range(3)] == counts


def test_drift_moves_one_era_up_and_one_down_within_the_range():
    table = Table([seller(), seller()], steps=1000, clients=1, drift_rounds=1)
    levels = np.array([opening.expertise for opening in table.openings(0)])
    changes = np.diff(levels, axis=0).round(9)
    assert {tuple(sorted(row[row != 0])) for row in changes} == {(), (-0.05, 0.05)}
    assert (~changes.any(axis=1)).mean() == pytest.approx(0.1, abs=0.035)  # the same era twice
    assert (levels.min(), levels.max()) == pytest.approx((0.05, 1.0))


def test_drift_with_no_eligible_era_is_skipped():
    table = Table([seller(), seller()], steps=3, drift_rounds=2, expertise_levels=1)
    assert table.openings(0)[-1].expertise.tolist() == [1.0] * 10


def test_one_agents_choices_do_not_shift_anothers_luck():
    def seen_by_seat_0(third):
        agents = [scripted(ask_opinions=each_painting(1)), seller(), third]
        table = Table(agents, steps=5, drift_rounds=1)
        return [(r.paintings.values[:5], r.opinions.values[:5]) for r in table.results(0)]

    assert np.array_equal(seen_by_seat_0(seller()), seen_by_seat_0(scripted()))


def test_nobody_is_called_for_a_phase_with_nothing_in_it():
    table = Table([scripted(), seller(), seller(ask_certainties=[(0, 0)])], steps=1)
    assert set(table.seen[0]) == {"ask_reputations", "answer_certainties", "deliver"}
    assert set(table.seen[1]) == {"ask_reputations", "choose_efforts", "deliver"}


def arrays(value):
    if isinstance(value, np.ndarray):
        yield value
    for name in getattr(value, "__struct_fields__", ()):
        yield from arrays(getattr(value, name))


def test_every_array_that_a_seat_sees_is_its_own():
    def curious(other):
        return scripted(ask_reputations=[(other, 0, 0)], ask_certainties=[(other, 0)])

    table = Table([curious(1), curious(0)], steps=3)
    handed = [a for seen in table.seen for phase in seen.values() for o in phase for a in arrays(o)]
    assert len(table.seen[0]) == 7
    assert all(array.base is None for array in handed)
    assert len({id(array) for array in handed}) == len(handed)
