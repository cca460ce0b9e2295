"""The gauntlet and the race, in which entrants meet only the house."""

from pathlib import Path

import numpy as np

from arena_tournaments import rows, run
from benchmarks.research import race

SHORT = {"seed": 1, "workers": 1, "rules": {"rounds": 20}}


def marks(results):
    return {line.entrant: (line.score, line.low, line.faults) for line in results.standings}


def test_no_mark_depends_on_a_classmate_and_twins_get_the_same(cli):
    alone = marks(run("dilemma", ["ann=random"], format="gauntlet", seeds=3, **SHORT))
    field = ["zoe=random", "defector", "ann=random"]
    results = run("dilemma", field, format="gauntlet", seeds=3, **SHORT)
    assert marks(results)["ann"] == marks(results)["zoe"] == alone["ann"]
    table = list(rows(results.path))
    assert all(a["house"] != b["house"] for a, b in zip(table[::2], table[1::2], strict=True))


def test_the_opponents_can_be_named_in_a_file_or_on_the_command_line(cli):
    text = 'arena = "dilemma"\nformat = "gauntlet"\nagainst = ["cooperator"]\nworkers = 1\n'
    Path("marks.toml").write_text(text)
    assert "1,000" in cli("run", "marks.toml", "defector").stdout
    assert "204.0" in cli("run", "marks.toml", "defector", "--against=tit-for-tat").stdout


def test_a_race_finds_the_best_value_of_a_parameter_and_drops_the_rest_early(cli):
    """Against a cooperator each defection earns 2 more, so the highest chances are the best."""
    sweep = {"random.p": np.linspace(0.1, 0.9, 9).round(1)}
    options = {"format": "race", "top": 2, "against": ["cooperator"], "sweep": sweep}
    results = run("dilemma", ["random"], **options, **SHORT)
    assert results.document()["best"] == ["random p:0.9", "random p:0.8"]
    assert results.matches < 9 * 100 * 2 / 3
    cli("verify", results.path)


def test_a_race_names_the_best_three_of_thirty_as_often_with_a_third_of_the_matches():
    rng = np.random.default_rng(0)
    played, raced, full = np.mean([race(1, rng) for _ in range(40)], axis=0)
    assert played <= 1 / 3
    assert raced >= full - 0.1
