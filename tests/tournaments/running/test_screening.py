"""An entrant that never finishes a match changes nothing for the others."""

from pathlib import Path

import pytest

from arena_tournaments import add, load, rows, run
from arena_tournaments.store.reader import Reader

COINS = ["tit-for-tat", "cooperator", "low=random,p=0.1", "low2=random,p=0.2"]
INLINE = {"seed": 1, "seeds": 4, "host": "inline"}
CRASHES = "from arena import Agent\nclass Mine(Agent):\n    def act(self, seen): 1 / 0\n"
WRECKS = {"syntax.py": "def (", "crashes.py": CRASHES, "essay/report.pdf": "%PDF"}


def write_wrecks():
    for name, text in WRECKS.items():
        Path(name).parent.mkdir(exist_ok=True)
        Path(name).write_text(text)
    return [name.partition("/")[0] for name in WRECKS]


@pytest.mark.parametrize(
    ("arena", "field", "options"),
    [
        ("dilemma", COINS, {"rules": {"rounds": 10}}),
        ("dilemma", COINS, {"format": "evolution", "generations": 2, "rules": {"rounds": 5}}),
        ("dilemma", COINS, {"format": "knockout", "rules": {"rounds": 5}}),
        ("appraisal", ["uno", "simple", "honest"], {"rules": {"steps": 3}}),
        ("flocking", ["still", "boids"], {"preset": "still"}),
        ("pettingzoo", ["first", "random"], {"preset": "tictactoe"}),
    ],
)
def test_the_others_stand_exactly_as_without_it(workspace, arena, field, options):
    clean = run(arena, field, **INLINE, **options)
    mixed = run(arena, [*field, *write_wrecks()], **INLINE, **options)
    assert mixed.standings[: len(field)] == clean.standings
    assert (mixed.matches, mixed.digest) == (clean.matches, clean.digest)
    last = mixed.standings[len(field) :]
    assert {line.entrant for line in last} == {"syntax", "crashes", "essay"}
    assert all(line.faults and line.score <= clean.standings[-1].score for line in last)
    assert add(clean.path, write_wrecks(), host="inline").standings == mixed.standings


def test_it_is_found_early_and_keeps_its_logs_and_debug(cli):
    write_wrecks()
    field = "uno", "simple", "honest", "cheat", "syntax.py"
    shown = cli("run", "appraisal", *field, "--set=steps=2", "--host=inline", "--out=r.db").stdout
    assert "syntax finished no match" in shown
    with Reader("r.db") as reader:
        assert reader.count() <= 4 * 10 + 10
    assert "SyntaxError" in cli("logs", "r.db", "syntax").stdout
    match = next(row["match"] for row in rows("r.db") if row["entrant"] == "syntax")
    assert "SyntaxError" in cli("debug", "r.db", match, "syntax", "--host=inline").stdout
    cli("verify", "r.db")


def test_one_that_finishes_against_a_single_rival_stays_in(write_agent):
    path = write_agent("assert observation.theirs != 1")
    results = run("dilemma", ["defector", "a=defector", "cooperator", path], **INLINE)
    mine = next(line for line in results.standings if line.entrant == "mine")
    assert (mine.matches, mine.faults) == (24, {"crash": 16})


def test_with_too_few_others_the_matches_count_as_they_are(workspace):
    write_wrecks()
    run("dilemma", ["cooperator", "syntax.py"], out="r.db", **INLINE)
    lines = [(line.entrant, line.matches) for line in load("r.db").standings]
    assert lines == [("cooperator", 8), ("syntax", 8)]
