"""Seats that leave, and come back under new names."""

import numpy as np
import pytest

from arena import IllegalActionError
from arena.testing import check_arena, play
from arena_appraisal import Appraisal, arena_agents
from arena_appraisal.agents.attackers import Sybil, Visitor, Whitewasher
from arena_appraisal.rules import AppraisalRules
from arena_protocols.codec import decode, encode
from tests.plugins.appraisal.table import Table, scripted, seller


def renaming(plan, **methods):
    """An agent that gives up the names and takes as many new ones as `plan` says, by step."""
    return scripted(choose_names=lambda self, choice: plan.get(choice.step), **methods)


def presence(table):
    return [np.flatnonzero(opening.present).tolist() for opening in table.openings(0)]


def test_a_seat_returns_under_a_name_that_nobody_has_had_and_keeps_its_money():
    table = Table([scripted(), renaming({1: ([1], 0), 2: ([], 1)})], steps=4, names=2)
    assert presence(table) == [[0, 1], [0], [0, 2], [0, 2]]
    for seat, names in (0, [{1}, set(), {2}]), (1, [{0}, set(), {0}]):
        assert [set(result.opinions.sellers) for result in table.results(seat)] == names
    buyers = [set(seen.requests.buyers) for seen in table.seen[0]["choose_efforts"]]
    assert buyers == [{1}, {2}, {2}]
    # Fees of 2,000 and then 20 sales at 10, 20 purchases at 10 and 20 efforts of 4.
    away = table.openings(1)[1]
    assert away.balance == 1920 + 100 * len(away.paintings)


def test_a_request_to_an_absent_or_own_name_is_dropped_and_uses_none_of_the_cap():
    buyer = renaming({0: ([], 1)}, ask_opinions=[(5, 0), (0, 0), (3, 0), (1, 0), (2, 0)])
    table = Table([buyer, seller(), seller()], steps=2, names=2)
    assert table.opinions(0, "sellers").tolist() == [1, 2]


def test_each_name_of_a_seat_is_asked_paid_and_weighed_apart():
    twins = renaming(
        {0: ([], 1)}, ask_opinions=None, deliver=lambda self, orders: 1000.0 * orders.names
    )
    buyer = scripted(ask_opinions=[(1, 0), (2, 0)], weigh=[0, 1, 3, 0])
    table = Table([buyer, twins], steps=2, names=2, name_price=7)
    assert table.paintings(0, "appraisals")[0] == (1000 + 3 * 2000) / 4
    metrics = table.game.metrics(1)
    assert (metrics["sales"], metrics["purchases"]) == (40, 7)


def test_a_new_name_does_not_tell_whose_it_is():
    owners = {
        tuple(
            Table([renaming({0: ([], 1)}) for _ in "ab"], seed, steps=1, names=2)
            .openings(0)[0]
            .names
        )
        for seed in range(10)
    }
    assert owners == {(0, 2), (0, 3)}


@pytest.mark.parametrize(
    ("action", "message"),
    [
        ({"leave": [1]}, r"this seat's names, \[0\]"),
        ({"leave": [0.5]}, "this seat's names"),
        ({"join": 3}, "from 0 to 2"),
        ({"join": -1}, "from 0 to 2"),
        ({"join": [1]}, "from 0 to 2"),
        ({"join": float("nan")}, "from 0 to 2"),
    ],
)
def test_a_seat_can_change_only_its_own_names_within_its_allowance(action, message):
    with pytest.raises(IllegalActionError, match=message):
        Appraisal().game(AppraisalRules(names=3), 2, 0).check(0, action)


def test_a_closed_market_sends_nothing_about_names():
    table = Table([scripted(), scripted()], steps=1)
    assert "choose_names" not in table.seen[0]
    assert "present" not in decode(encode(table.openings(0)[0]))
    assert decode(encode(table.seen[0]["deliver"][0]))["orders"].keys() == {
        "buyers",
        "eras",
        "values",
    }


def test_the_arena_keeps_its_contract():
    check_arena("appraisal", preset="open", rules={"steps": 3})


def test_every_agent_buys_from_newcomers_and_survives_an_empty_market():
    rules = {"steps": 8, "own_opinions": True, "note_trust": True}
    for name in [entry.name for entry in arena_agents()]:
        match = play("appraisal", [name, "visitor,away=2,stay=3"], preset="open", rules=rules)
        assert [seat.fault for seat in match.seats] == [None, None], name
        assert match.seats[1].metrics["sales"] > 0 or name == "visitor", name


def test_the_whitewasher_sheds_its_name_after_each_spell_of_cheating():
    table = Table([scripted(), Whitewasher(good=1, bad=1)], steps=7, names=3)
    assert [names[1] for names in presence(table)] == [1, 1, 2, 2, 3, 3, 3]
    wild = [result.opinions.errors.mean() > 50 for result in table.results(0)]
    assert wild == [False, True] * 3


def test_the_sybil_cheats_under_its_puppets_and_they_praise_each_other():
    buyer = scripted(ask_reputations=[(3, 1, 0), (1, 4, 0), (4, 2, 0)])
    table = Table([buyer, Sybil(puppets=2), seller()], steps=4, names=3)
    assert table.seen[0]["ask_certainties"][0].reputations.values.tolist() == [1, 1, 0]
    sellers, errors = table.opinions(0, "sellers"), table.opinions(0, "errors")
    assert [errors[sellers == name].mean() > 50 for name in (1, 3, 4)] == [False, True, True]


def test_the_visitor_joins_late_and_stays_once_its_names_are_used_up():
    table = Table([scripted(), Visitor(away=1, stay=2)], steps=8, names=3)
    assert [names[1:] for names in presence(table)] == [[], [2], [2], [], [3], [3], [3], [3]]
