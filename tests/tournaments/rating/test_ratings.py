import csv
import json
import math

import numpy as np
import pytest

from arena_tournaments import InputError, ratings, run
from arena_tournaments.rating import meetings
from arena_tournaments.rating.rate import rate
from tests.tournaments.rating.simulation import (
    POINTS,
    coverage,
    false_cycles,
    rated,
    rows_of,
    tournament,
)
from tests.tournaments.server.contest import Server

FIELD = [0, 100, 200, 300, 400]
QUICK = {"seed": 1, "workers": 1, "host": "inline", "rules": {"rounds": 5}}


def duels(*records):
    """Each record is two entrants and the wins of each. A pair plays once on each seed."""
    games = [
        (seed, (a, b), (seed < won, seed >= won))
        for a, b, won, lost in records
        for seed in range(won + lost)
    ]
    return rows_of(*zip(*games, strict=True))


def by_label(found):
    return {line.entrant: line.rating for line in found.ratings}


def test_three_wins_in_four_are_191_points():
    first, second = rated(duels((0, 1, 3000, 1000))).ratings
    assert first.rating - second.rating == pytest.approx(190.85, abs=0.1)
    assert first.rating + second.rating == pytest.approx(3000)
    # The log of the odds has a variance of 1/wins + 1/losses, and each takes half of the gap.
    error = POINTS * math.sqrt(1 / 3000 + 1 / 1000) / 2
    assert first.high - first.rating == pytest.approx(1.96 * error, rel=0.002)


def test_the_fit_is_that_of_a_logistic_regression():
    linear_model = pytest.importorskip("sklearn.linear_model")
    rows = duels((0, 1, 700, 300), (1, 2, 200, 600), (0, 2, 550, 450), (2, 3, 900, 500))
    first, second = rows[::2], rows[1::2]
    design = np.eye(4)[first["entrant"]] - np.eye(4)[second["entrant"]]
    model = linear_model.LogisticRegression(C=1e9, fit_intercept=False, tol=1e-9)
    strengths = model.fit(design, first["score"]).coef_[0]
    expected = {str(n): 1500 + POINTS * s for n, s in enumerate(strengths - strengths.mean())}
    assert by_label(rated(rows)) == pytest.approx(expected, abs=0.3)


def test_neither_order_nor_blocks_change_anything(monkeypatch):
    rng = np.random.default_rng(1)
    rows = tournament(rng, FIELD, seeds=7, seats=3)
    shuffled = rng.permutation(rows)
    shuffled["match"] = rng.permutation(len(rows))[shuffled["match"]]
    shuffled["entrant"] = 4 - shuffled["entrant"]
    expected = rated(rows)
    monkeypatch.setattr(meetings, "BLOCK_CELLS", 60)
    assert rate(shuffled, {4 - number: str(number) for number in range(5)}) == expected


def test_the_unbeaten_are_finite_and_uncertain():
    lines = rated(duels(*((n, n + 1, 500, 0) for n in range(60)))).ratings
    assert [line.entrant for line in lines] == list(map(str, range(61)))
    assert all(-1e6 < line.low < line.rating - 100 < line.high < 1e6 for line in lines)


@pytest.mark.parametrize(
    "design",
    [
        {"seeds": 20},
        {"seeds": 10, "shared": True},
        {"seeds": 10, "seats": 4},
        {"seeds": 40, "seats": 1, "shared": True},
    ],
    ids=["pairs", "shared luck", "tables", "alone"],
)
def test_intervals_hold_95_times_in_100(design):
    assert 0.93 <= coverage(FIELD, 400, **design) <= 0.97


def test_a_cycle_needs_evidence_for_every_link():
    def cycles(won, lost):
        rows = duels((0, 2, 20, 0), (2, 1, 20, 0), (1, 0, won, lost), (0, 3, 20, 0))
        return rated(rows).cycles

    # A fair coin gives 15 or more of 20 with a chance of 0.021, and 14 or more with 0.058.
    assert cycles(15, 5) == [["0", "2", "1"]]
    assert cycles(14, 6) == cycles(4, 0) == []
    assert rated(duels(*((n, (n + 1) % 5, 9, 0) for n in range(5)))).cycles == [list("01234")]


@pytest.mark.parametrize("size", [4, 16])
def test_equal_entrants_seldom_show_a_cycle(size):
    assert false_cycles([0] * size, 60, seeds=20) <= 0.05


def test_a_fault_loses_and_an_entrants_seats_count_once():
    rows = rows_of([0, 1], [[0, 1, 0, 1]] * 2, [[9, 1, 9, 1]] * 2)
    rows["fault"][rows["entrant"] == 0] = 1
    assert by_label(rated(rows)) == by_label(rated(duels((1, 0, 2, 0))))


def test_only_those_that_matches_link_are_rated():
    found = rated(duels((0, 1, 3, 1), (2, 3, 3, 1), (3, 4, 3, 1)))
    assert list(by_label(found)) == ["2", "3", "4"]
    assert found.remarks[0].endswith(": 0, 1.")
    assert rated(rows_of([0, 1], [[0], [0]], [[1], [2]])).ratings == []


def test_repeated_games_are_one_observation(workspace):
    once, often = (
        ratings(run("dilemma", ["defector", "cooperator"], seeds=seeds, **QUICK))
        for seeds in (1, 9)
    )
    assert once.ratings == often.ratings
    best, worst = often.ratings
    # Two wins and the added draw are odds of 2.5 to 0.5.
    assert best.rating - worst.rating == pytest.approx(400 * math.log10(5))
    assert (best.entrant, best.low, best.high) == ("defector", None, None)


@pytest.mark.parametrize("format", ["round-robin", "gauntlet", "knockout", "race"])
def test_the_readier_defector_finishes_ahead_in_any_format(workspace, format):
    field = ["kind=random,p=0.1", "mean=random,p=0.9"]
    options = QUICK | {"rules": {"rounds": 30}, "seeds": 6, "format": format}
    if format in ("gauntlet", "race"):
        options["house"] = ["random"]
    assert list(by_label(ratings(run("dilemma", field, **options)))) == ["mean", "kind"]


def test_an_entrant_that_never_finishes_moves_nobody(workspace, write_agent):
    field = ["a=random,p=0.4", "b=random,p=0.6", "tit-for-tat"]
    without = ratings(run("dilemma", field, seeds=3, **QUICK))
    found = ratings(run("dilemma", [*field, write_agent("1 / 0")], seeds=3, **QUICK))
    assert found.ratings == without.ratings
    assert found.remarks[0].endswith(": mine.")


def test_the_command_agrees_in_every_form(cli):
    results = run("dilemma", ["defector", "random", "cooperator"], seeds=3, out="r.db", **QUICK)
    best = ratings(results).ratings[0]
    document = json.loads(cli("standings", "r.db", "--ratings", "--json").stdout)
    line = {"entrant": "defector", "rating": best.rating, "low": best.low, "high": best.high}
    assert (document["ratings"][0], document["cycles"]) == (line, [])
    assert "ratings" not in json.loads(cli("standings", "r.db", "--json").stdout)
    assert f"{best.rating:.0f}" in cli("standings", "r.db", "--ratings").stdout
    sheet = csv.DictReader(cli("standings", "r.db", "--ratings", "--csv").stdout.splitlines())
    assert {row["entrant"]: float(row["rating"]) for row in sheet} == by_label(ratings(results))


def test_a_sweep_is_refused(workspace):
    results = run("dilemma", ["defector", "random"], seeds=1, sweep={"random.p": [0, 1]}, **QUICK)
    with pytest.raises(InputError, match="a sweep has no ratings"):
        ratings(results)


def test_a_ticket_gets_what_the_servers_folder_gives(cli, workspace):
    words = "dilemma", "defector", "random", "cooperator", "--seeds", 2, "--set", "rounds=20"
    with Server(workspace, *words) as server:
        server.start().ranked("defector", "random", "cooperator")
        ticket = server.invite("viewer", spectator=True)
        remote, local = (
            json.loads(cli("standings", *source, "--ratings", "--json").stdout)["ratings"]
            for source in (["--ticket", ticket], [server.folder])
        )
    assert remote == local
    assert [line["entrant"] for line in remote] == ["defector", "random", "cooperator"]
