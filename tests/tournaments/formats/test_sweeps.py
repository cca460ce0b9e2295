"""A tournament at every combination of some rules' and parameters' values."""

import csv
import io
import json
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

from arena.scene import Matrix, Series, Table
from arena_tournaments import load, resume, rows, run

EXAMPLES = Path(__file__).parents[3] / "examples"
PAIR = ["random", "cooperator"]
GRID = {"rounds": [10, 30], "random.p": [0, 1]}


def sweep(entrants=PAIR, axes=GRID, **options):
    return run("dilemma", entrants, sweep=axes, **{"seeds": 2, "seed": 1, "workers": 1} | options)


def scores(standings):
    return {line.entrant: line.score for line in standings}


def test_each_point_has_the_payoffs_of_its_own_values(workspace):
    results = sweep()
    assert [(point.values, scores(point.standings)) for point in results.points] == [
        ({"rounds": 10, "random.p": 0}, {"random": 30, "cooperator": 30}),
        ({"rounds": 10, "random.p": 1}, {"random": 50, "cooperator": 0}),
        ({"rounds": 30, "random.p": 0}, {"random": 90, "cooperator": 90}),
        ({"rounds": 30, "random.p": 1}, {"random": 150, "cooperator": 0}),
    ]
    assert [(line.rank, line.entrant, line.score) for line in results.standings[2:4]] == [
        (1, "random [rounds=10, random.p=1]", 50),
        (2, "cooperator [rounds=10, random.p=1]", 0),
    ]
    plot, _, table = results.scene
    assert isinstance(plot, Series)
    assert {line.label: (line.x, line.y) for line in plot.lines}["random"] == ([10, 30], [30, 90])
    assert isinstance(table, Table)
    assert table.rows[-2][:4] == ["30", "1", "1~", "random"]


@pytest.mark.parametrize(
    "options",
    [
        {"format": "round-robin"},
        {"format": "solo"},
        {"format": "evolution", "generations": 3, "shares": {"random": 3}},
        {"format": "compare", "seeds": 14, "house": ["tit-for-tat"], "margin": 0},
    ],
)
def test_a_point_is_the_tournament_that_its_values_would_give_alone(workspace, cli, options):
    options = {"seeds": 2, "seed": 1, "workers": 1, "rules": {"rounds": 5}} | options
    swept = sweep(axes={"random.p": [0.05, 0.9]}, **options)
    for point in swept.points:
        alone = run("dilemma", [f"random,p={point.values['random.p']}", "cooperator"], **options)
        assert point.standings == alone.standings
        assert (point.population, point.comparison) == (alone.population, alone.comparison)
    cli("verify", swept.path)
    assert "Standings at each point" in cli("standings", swept.path).stdout


def test_exported_rows_carry_the_swept_values(cli):
    path = sweep().path
    table = list(csv.DictReader(io.StringIO(cli("export", path, "--to", "csv").stdout)))
    assert len(table) == 4 * 2 * 2 * 2
    for row in (*table, *rows(path)):
        defects, rounds = int(row["random.p"]), int(row["rounds"])
        paid = {"random": (3, 5), "cooperator": (3, 0)}[row["entrant"]][defects]
        assert float(row["score"]) == paid * rounds


def test_a_stopped_sweep_resumes_to_the_same_digest(workspace):
    def stop(stage, done, planned):
        if done == 5:
            raise KeyboardInterrupt

    axes = {"random.p": np.linspace(0.2, 0.8, 3), "rounds": range(5, 7)}
    with pytest.raises(KeyboardInterrupt):
        sweep(axes=axes, out="cut.db", progress=stop)
    so_far = load("cut.db")
    assert [len(so_far.points[place].standings) for place in (0, -1)] == [2, 0]
    assert so_far.scene
    assert resume("cut.db", workers=2).digest == sweep(axes=axes).digest


def test_verify_finds_a_match_that_was_moved_to_another_point(cli):
    path = sweep().path
    with closing(sqlite3.connect(path)) as db, db:
        db.execute("UPDATE matches SET point = 1 WHERE number = 1")
    assert "not the match that its plan describes" in cli("verify", path, status=1).stdout


def test_a_large_grid_is_drawn_as_a_map_for_each_entrant(workspace):
    axes = {"rounds": range(1, 9), "random.p": [step / 6 for step in range(7)]}
    scene = sweep(["random"], axes, format="solo", seeds=1).scene
    assert isinstance(scene[0], Matrix)
    assert scene[0].values[0] == [3 * rounds for rounds in range(1, 9)]
    assert scene[0].values[-1] == list(range(1, 9))


def test_the_example_file_runs_and_options_override_it(cli):
    words = "--seeds", 1, "--set", "rounds=3", "--sweep", "random.p=0,1", "--workers", 1
    document = json.loads(cli("run", EXAMPLES / "sweep.toml", *words, "--json").stdout)
    assert [point["values"] for point in document["points"]] == [{"random.p": 0}, {"random.p": 1}]


def test_swept_files_are_found_beside_the_tournament_file(workspace):
    Path("deep").mkdir()
    Path("deep/map.toml").write_bytes((EXAMPLES / "scenario.toml").read_bytes())
    Path("deep/t.toml").write_text(
        'arena = "uav"\nformat = "solo"\nentrants = ["random"]\nseeds = 1\n'
        '[sweep]\nscenario = ["paper", "map.toml"]\n'
    )
    plot = run("deep/t.toml", workers=1).scene[0]
    assert plot.x_label == "scenario: 1 paper, 2 deep/map.toml"


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("round = [1]", "Did you mean 'rounds'?"),
        ("p = [1]", "swept as LABEL.parameter"),
        ("rounds = 5", "sweep rounds: expected a list of values, not 5"),
        ("rounds = []", "expected a list"),
        ("rounds = [5, 5.0]", "the value 5.0 is given twice"),
        ("rounds = [5, 0]", "sweep, at rounds=0: rule rounds"),
        ("randm.p = [1]", "Did you mean 'random'?"),
        ("random.q = [1]", "unknown parameter 'q'"),
        ("random.p = [0.5, 2]", "random [random.p=2]: parameter p"),
        ("random.p = [nan]", "not a finite number"),
        ('random.p = [1]\n"random.p" = [0]', "given twice"),
        (f"rounds = {list(range(1, 502))}", "over the limit of 2,000"),
    ],
    ids=lambda text: text[:20],
)
def test_a_bad_sweep_is_refused_before_anything_is_written(cli, table, message):
    Path("t.toml").write_text(f'arena = "dilemma"\n[sweep]\n{table}\n')
    assert message in cli("run", "t.toml", status=2).stderr
    assert not Path("results").exists()
