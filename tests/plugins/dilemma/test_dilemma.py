import numpy as np
import pytest

from arena import Agent
from arena.testing import Entry, check_arena, play


@pytest.mark.parametrize(
    ("entrants", "scores"),
    [
        (["cooperator", "cooperator"], [600, 600]),
        (["defector", "cooperator"], [1000, 0]),
        (["defector", "defector"], [200, 200]),
        (["tit-for-tat", "defector"], [199, 204]),
        (["random,p=0", "random,p=1"], [0, 1000]),
    ],
)
def test_scores_follow_the_payoffs(entrants, scores):
    assert [seat.score for seat in play("dilemma", entrants).seats] == scores


def test_tit_for_tat_echoes_its_rival():
    frames = play("dilemma", ["tit-for-tat", "random"]).view().frames[1:]
    own, rival = zip(*(frame.snapshot for frame in frames), strict=True)
    assert set(rival) == {0, 1}
    assert own == (0, *rival[:-1])


class Scripted(Agent):
    def __init__(self, moves: str):
        self.moves = moves

    def act(self, observation):
        return "CD".index(self.moves[observation.round])


@pytest.mark.parametrize(
    ("strategy", "rival", "expected"),
    [
        ("alternator", "CCDDC", "CDCDC"),
        ("grim", "CCDCCC", "CCCDDD"),
        ("tit-for-two-tats", "DCDDDCC", "CCCCDDC"),
        ("two-tits-for-tat", "CDCCCC", "CCDDCC"),
        ("suspicious-tit-for-tat", "CDCC", "DCDC"),
        ("win-stay-lose-shift", "CDCDDC", "CCDDCD"),
        ("soft-majority", "DCDDCCC", "CDCDDDC"),
        ("prober", "CCCDCC", "DCCDDD"),
        ("prober", "CDCCDC", "DCCCCD"),
        ("joss,p=0", "CCDC", "CDDD"),
        ("generous-tit-for-tat,p=0", "CDCC", "CCDC"),
    ],
)
def test_a_strategy_answers_as_published(strategy, rival, expected):
    entrants = [strategy, Entry(Scripted, "rival", {"moves": rival})]
    frames = play("dilemma", entrants, rules={"rounds": len(rival)}).view().frames[1:]
    assert "".join("CD"[frame.snapshot[0]] for frame in frames) == expected


@pytest.mark.parametrize(
    ("entrants", "rules", "share"),
    [
        (["generous-tit-for-tat", "defector"], {}, 1 / 3),
        (["joss", "cooperator"], {}, 0.9),
        (["cooperator", "cooperator"], {"noise": 0.2}, 0.8),
        (["tit-for-tat", "tit-for-tat"], {"noise": 0.1}, 0.5),
    ],
)
def test_the_share_of_cooperation_is_that_of_theory(entrants, rules, share):
    seat, _ = play("dilemma", entrants, rules={"rounds": 10_000, **rules}).seats
    assert seat.metrics["cooperation"] == pytest.approx(share, abs=0.04)


def test_the_extortioner_gains_twice_as_much():
    seats = play("dilemma", ["extortioner", "random,p=0.3"], rules={"rounds": 20_000}).seats
    own, rival = (seat.score / 20_000 - 1 for seat in seats)
    assert own / rival == pytest.approx(2, abs=0.1)


def test_payoffs_are_rules_and_the_forfeit_follows_them():
    rules = {"rounds": 4, "reward": -1, "sucker": -3, "temptation": 0, "punishment": -2}
    match = play("dilemma", ["tit-for-tat", "alternator"], rules=rules)
    assert [seat.score for seat in match.seats] == [-7, -4]
    faulted, _ = play(
        "dilemma", [Entry(Scripted, "short", {"moves": "C"}), "cooperator"], rules=rules
    ).seats
    assert faulted.score == -12


def test_a_random_length_belongs_to_the_seed():
    def lengths(agent, payoff):
        matches = (
            play("dilemma", [agent] * 2, rules={"prob_end": 0.2}, seed=s) for s in range(100)
        )
        return [match.seats[0].score / payoff for match in matches]

    assert lengths("cooperator", 3) == (rounds := lengths("defector", 1))
    assert (min(rounds), np.mean(rounds)) == (1, pytest.approx(5, abs=1.3))
    check_arena("dilemma", rules={"noise": 0.1, "prob_end": 0.02})
