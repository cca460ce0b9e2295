"""Fields that are too short for their game, and entrants who meet themselves."""

import json
from collections import defaultdict

import pytest

import arena_tournaments
from arena import InputError
from arena.testing import play
from arena_tournaments.store.reader import Reader

pytest.importorskip("pyspiel")

QUICK = {"seeds": 1, "workers": 1, "seed": "1"}
FIELD = ["a=random", "b=first", "c=random", "d=first"]


def seatings(game, entrants, **options):
    """Give each match as the labels of its seats."""
    results = arena_tournaments.run("openspiel", entrants, rules={"game": game}, **QUICK, **options)
    matches = defaultdict(str)
    with Reader(results.path) as reader:
        for match, _, entrant in sorted(reader.scores()[["match", "seat", "entrant"]].tolist()):
            matches[match] += "abcd"[entrant]
    return sorted(matches.values())


@pytest.mark.parametrize(
    ("game", "entrants", "options", "expected"),
    [
        ("euchre", 2, {}, ["abab", "baba"]),
        ("euchre", 3, {}, ["abab", "acac", "baba", "bcbc", "caca", "cbcb"]),
        ("euchre", 2, {"format": "knockout"}, ["abab", "baba"]),
        ("euchre", 1, {"format": "gauntlet", "house": FIELD[1:2]}, ["abab", "baba"]),
        ("kuhn_poker(players=3)", 2, {}, ["aba", "bab"]),
        ("hanabi(players=3)", 2, {}, ["aaa", "bbb"]),
        ("tiny_hanabi", 2, {"seats": 1}, ["aa", "bb"]),
        ("tic_tac_toe", 2, {"self_play": True}, ["aa", "ab", "ba", "bb"]),
    ],
)
def test_who_sits_where(workspace, game, entrants, options, expected):
    assert seatings(game, FIELD[:entrants], **options) == expected


def test_a_long_field_plays_by_sides_if_it_is_asked_to(workspace):
    assert {len(set(each)) for each in seatings("euchre", FIELD)} == {4}
    assert {len(set(each)) for each in seatings("euchre", FIELD, seats=2)} == {2}
    with pytest.raises(InputError, match="has 4 seats or 2 sides, not 3"):
        seatings("euchre", FIELD, seats=3)


def test_the_hunters_and_the_prey_change_sides_and_the_run_verifies(cli):
    pytest.importorskip("mpe2")
    match = play("pettingzoo", ["random", "first"], rules={"game": "simple_tag"})
    assert [seat.label for seat in match.seats] == ["random"] * 3 + ["first"]
    words = "--set", "game=simple_tag", "--seeds", 2, "--workers", 1, "--out", "r.db", "--json"
    standings = json.loads(cli("run", "pettingzoo", *words).stdout)["standings"]
    assert [(line["matches"], line["faults"]) for line in standings] == [(4, {})] * 2
    cli("verify", "r.db")


def test_meeting_oneself_counts_as_one_more_opponent(cli):
    words = "tit-for-tat", "defector", "--self-play", "--seeds", 1, "--workers", 1, "--json"
    standings = json.loads(cli("run", "dilemma", *words).stdout)["standings"]
    assert [line["score"] for line in standings] == [(600 + 199) / 2, (200 + 204) / 2]
