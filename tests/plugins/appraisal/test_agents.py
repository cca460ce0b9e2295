"""What each agent does, against scripted others."""

import math
import pkgutil

import numpy as np
import pytest

from arena.testing import check_agent, play
from arena_appraisal import arena_agents
from arena_appraisal.agents.ams import Ams, receive, serve
from arena_appraisal.agents.ams_plus import MEEK, RETALIATES, AmsPlus
from arena_appraisal.agents.attackers import Betrayer, Colluder, OnOff, Slanderer
from arena_appraisal.agents.baselines import Cheat, Honest, Simple
from arena_appraisal.agents.uno import Uno
from tests.plugins.appraisal.table import Table, scripted, seller
from tests.plugins.appraisal.wild import Wild, random_rules

AGENTS = {entry.name: entry.reference for entry in arena_agents()}
STEADY = {"loyalty": 1.0, "expertise_levels": 1, "worst_expertise": 0.2}


@pytest.mark.parametrize("name", AGENTS)
def test_an_agent_plays_legally_and_repeatably(name):
    check_agent("appraisal", name, rules={"steps": 6})


def test_all_agents_play_in_processes_within_the_time_limits():
    seats = play("appraisal", list(AGENTS), rules={"steps": 4}, host="process").seats
    assert [seat.fault for seat in seats] == [None] * len(AGENTS)


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("seed", range(16))
def test_all_agents_survive_any_legal_lie_under_any_rules(seed):
    agents = [pkgutil.resolve_name(reference)() for reference in AGENTS.values()]
    rules = {**random_rules(seed), "steps": 17}
    assert np.isfinite(Table([*agents, Wild(), Wild(), Wild()], seed, **rules).scores).all()
    alone = type(agents[-1 - seed])()
    assert np.isfinite(Table([alone, Wild()], seed, **rules).scores).all()


def test_honest_asks_distinct_random_others():
    table = Table([seller(), Honest(), seller(), seller()], steps=31, **STEADY)
    sellers, paintings = table.opinions(1, "sellers"), table.opinions(1, "paintings")
    assert np.bincount(sellers) == pytest.approx([400, 0, 400, 400], abs=40)
    assert len(set(zip(np.arange(1200) // 40, paintings, sellers, strict=True))) == 1200


def test_cheat_claims_everything_spends_nothing_and_praises_everyone():
    buyer = scripted(ask_certainties=[(1, 0)], ask_reputations=[(1, 0, 0)])
    table = Table([buyer, Cheat()], steps=1)
    assert table.seen[0]["ask_opinions"][0].certainties.values.tolist() == [1]
    assert table.seen[0]["ask_certainties"][0].reputations.values.tolist() == [1]
    assert table.game.metrics(1)["effort"] == pytest.approx(20 * 0.001)
    assert table.game.metrics(1)["purchases"] == 20 * 10


def test_simple_drops_and_cheats_a_seller_after_17_bad_opinions():
    liar = scripted(deliver=1e9, ask_certainties=[(0, 0)])
    table = Table([Simple(), liar], steps=20, clients=1, **STEADY)
    assert len(table.opinions(0, "sellers")) == 17  # 1 - 17 x 0.03 is the first below 0.5
    efforts = [action["efforts"].item() for action in table.did[0]["choose_efforts"]]
    assert efforts == [8] * 17 + [0.001] * 3
    claims = [seen.certainties.values.item() for seen in table.seen[1]["ask_opinions"]]
    assert claims == [0.8] * 17 + [1] * 3


def test_uno_drops_a_betrayer_in_all_eras_at_once():
    def deliver(self, orders):
        return [1e9, *orders.values[1:]] if self.step == 10 else orders.values

    table = Table([Uno(), seller(deliver=deliver), seller()], steps=20, **STEADY)
    asked = [1 in result.opinions.sellers for result in table.results(0)]
    assert asked == [True] * 11 + [False] * 8


def test_affinity_follows_equation_3_3():
    actual, favours = np.zeros((2, 2))
    delivered, errors = np.array([True, True, False]), np.array([0.25, 7.0, 1.0])
    receive(actual, favours, np.array([0, 0, 1]), delivered, errors, 0.9, 4.0)
    assert actual == pytest.approx([0.9 * 0.075 - 0.1, -0.1])
    assert favours.tolist() == [-4, 0]


@pytest.mark.parametrize(("actual", "perceived", "favours"), [(0, 0, 0), (0.5, -0.5, -12.0)])
def test_ams_cooperates_with_the_chance_of_equations_3_4_and_3_5(actual, perceived, favours):
    utility = (0.1 * (1 - perceived) + actual) * 4 - 4
    chance = 1 / (1 + math.exp((favours - utility) / 10))
    state = np.array([[actual] * 2, [perceived] * 2, [favours] * 2], float)
    efforts = serve(*state, np.array([0, 1]), chance + np.array([-1e-9, 1e-9]), 0.9, 10.0, 4.0)
    assert np.array_equal(efforts, [4, np.nan], equal_nan=True)
    assert state[1] == pytest.approx([0.9 * perceived + 0.1, 0.9 * perceived - 0.1])
    assert state[2].tolist() == [favours + 4, favours]


def test_ams_stops_serving_a_buyer_who_returns_no_favours():
    table = Table([Ams(), scripted(choose_efforts=None)], steps=30, **STEADY)
    assert table.opinions(1, "delivered").mean() < 0.05


def test_ams_plus_tells_a_grudger_from_the_meek():
    def review(self, results):
        self.hurt = getattr(self, "hurt", False) or (results.opinions.errors > 2).any()

    def choose_efforts(self, requests):
        return 0.001 if getattr(self, "hurt", False) else 4.0

    agent = AmsPlus(depth=-0.5)
    grudger = scripted(review=review, choose_efforts=choose_efforts)
    table = Table([agent, grudger, Honest()], steps=40, **STEADY)
    assert agent.stance[1:].tolist() == [RETALIATES, MEEK]
    assert set(table.did[0]["choose_efforts"][-1]["efforts"]) == {4, 2.5}


def cheated(table, buyer, attacker):
    return [
        bool(result.opinions.errors[result.opinions.sellers == attacker].mean() > 20)
        for result in table.results(buyer)
    ]


def test_on_off_cheats_in_cycles():
    table = Table([Honest(), OnOff(good=2, bad=1)], steps=7, **STEADY)
    assert cheated(table, 0, 1) == [False, False, True] * 2


def test_a_betrayer_can_pick_its_best_customer():
    agents = [Honest(opinions=1), Honest(), Betrayer(at=3, victims=1)]
    table = Table(agents, steps=6, **STEADY)
    assert cheated(table, 1, 2) == [False] * 3 + [True] * 2
    assert not any(cheated(table, 0, 2))


def test_a_slanderer_praises_the_bad_and_itself():
    buyer = seller(ask_reputations=[(1, 1, 0), (1, 2, 0), (1, 3, 0)])
    table = Table([buyer, Slanderer(), Honest(), Cheat()], steps=10, **STEADY)
    assert table.seen[0]["ask_certainties"][-1].reputations.values.tolist() == [1, 0, 1]


def test_colluders_find_their_own_ring_and_cheat_the_rest():
    outsider = scripted(ask_reputations=[(1, 3, 0), (1, 2, 0)])
    agents = [outsider, Colluder(), Colluder(ring="other"), Colluder()]
    table = Table(agents, steps=3, **STEADY)
    assert [np.flatnonzero(a.members).tolist() for a in agents[1:]] == [[1, 3], [2], [1, 3]]
    assert table.seen[0]["ask_certainties"][-1].reputations.values.tolist() == [1, 0]
    assert all(cheated(table, 0, 1))
    assert not any(cheated(table, 3, 1))
