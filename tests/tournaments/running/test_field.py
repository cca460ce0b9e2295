"""Adding and removing entrants gives exactly what a fresh run gives."""

import json
from pathlib import Path

import pytest

from arena_tournaments import add, load, remove, rows, run
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.verify import mismatches

DILEMMA = {"rules": {"rounds": 8}}
TABLE = {"rules": {"steps": 3}}
COINS = ["low=random,p=0.1", "tit-for-tat", "random", "high=random,p=0.9"]
APPRAISERS = ["honest", "cheat", "simple", "uno"]


def outcome(results):
    document = results.document()
    return document, [row | {"match": None} for row in rows(results.path)]


@pytest.mark.parametrize(
    ("arena", "field", "options"),
    [
        ("dilemma", COINS, DILEMMA),
        ("dilemma", COINS, {"format": "solo", **DILEMMA}),
        ("dilemma", COINS, {"format": "gauntlet", "house": ["coin=random"], **DILEMMA}),
        ("dilemma", COINS, {"format": "knockout", "qualify": 3, **DILEMMA}),
        ("dilemma", COINS, {"format": "race", "top": 1, "house": ["coin=random"], **DILEMMA}),
        ("dilemma", COINS, {"format": "evolution", "generations": 2, **DILEMMA}),
        ("dilemma", COINS, {"sweep": {"rounds": [4, 6]}}),
        ("appraisal", APPRAISERS, TABLE),
        ("appraisal", APPRAISERS, {"seats": 3, **TABLE}),
    ],
)
def test_the_standings_rows_and_digest_are_a_fresh_runs(workspace, arena, field, options):
    def fresh(entrants):
        return run(arena, entrants, seed=3, seeds=2, workers=1, **options)

    path = fresh(field[:-1]).path
    assert outcome(add(path, field[-1:], workers=1)) == outcome(fresh(field))
    first = field[0].partition("=")[0]
    assert outcome(remove(path, [first], workers=1)) == outcome(fresh(field[1:]))
    with Reader(path) as reader:
        assert list(mismatches(reader)) == []


def stored(path):
    with Reader(path) as reader:
        return reader.count()


def test_only_what_is_missing_is_played_and_nothing_is_deleted(cli):
    cli("run", "dilemma", *COINS[:3], "--set=rounds=5", "--seeds=2", "--workers=1", "--out=r.db")
    before = load("r.db")
    cli("add", "r.db", COINS[3], "--workers=1")
    assert stored("r.db") == 6 * 2 * 2
    cli("remove", "r.db", "high", "--workers=1")
    assert (load("r.db").document(), stored("r.db")) == (before.document(), 24)
    everything = cli("export", "r.db", "--all", "--to=jsonl").stdout.splitlines()
    assert sum(not json.loads(row)["counts"] for row in everything) == 2 * 12
    cli("add", "r.db", *COINS, "--workers=1")
    assert (load("r.db").matches, stored("r.db")) == (24, 24)


def test_a_newcomer_changes_few_groups_of_a_ring(workspace):
    field = [f"e{number}=honest" for number in range(14)]
    options = {"seats": 3, "seeds": 1, "workers": 1, "rules": {"steps": 1}}
    path = run("appraisal", field, **options).path
    add(path, ["late=honest"], workers=1)
    assert stored(path) == (14 + 3) * 3


def test_the_text_of_an_agent_does_not_change_its_luck(write_agent):
    def scores(comment):
        path = write_agent(f"return int(self.seat.rng.integers(2))  # {comment}")
        results = run("dilemma", [path, "random"], seed=1, seeds=2, host="inline", **DILEMMA)
        return [line.score for line in results.standings]

    assert scores("one") == scores("another")


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("add r.db defector=random", "To replace it, `arena remove` it first"),
        ("add r.db random,q=1", "unknown parameter 'q'"),
        ("remove r.db defecter", "Did you mean 'defector'?"),
        ("remove r.db defector", "needs at least 2 entrants"),
    ],
)
def test_a_refused_change_leaves_the_file_as_it_was(cli, words, message):
    cli("run", "dilemma", "defector", "cooperator", "--seeds=1", "--workers=1", "--out=r.db")
    before = Path("r.db").read_bytes()
    assert message in cli(*words.split(), status=2).stderr
    assert Path("r.db").read_bytes() == before
