"""What agents used is shown beside the results, and what they note stays bounded."""

import csv
import io
import os
import subprocess

import pytest

from arena_tournaments import rows, run
from tests.processes import ARENA, arena

OPTIONS = {"seed": 1, "seeds": 2, "workers": 1, "rules": {"rounds": 4}, "move_time": 60}


def test_usage_is_in_the_logs_and_exports_and_not_in_the_digest(write_agent, cli):
    heavy = "if move == 2: np.ones(64 << 20, np.uint8)"
    results = run("dilemma", [write_agent(heavy), "random"], **OPTIONS)
    for row in rows(results.path):
        if row["entrant"] == "mine":
            assert row["mean_move"] <= row["longest_move"] <= 4 * row["mean_move"]
            assert row["cpu_time"] > 0
            assert 64 << 20 < row["peak_memory"] < 128 << 20
        else:
            assert "peak_memory" not in row
    assert cli("export", results.path).stdout.partition("\n")[0].endswith("cpu_time,peak_memory")
    *_, line = cli("logs", results.path).stdout.splitlines()
    assert line.startswith("  mine  mean move ")
    assert run("dilemma", [write_agent(), "random"], **OPTIONS).digest == results.digest


def test_an_entrant_adds_only_so_many_columns(write_agent, cli):
    names = "f'm{self.seat.rng.integers(1 << 40)}': 1 for _ in range(30)"
    agent = write_agent(f"if move == 1: self.note(steady=1, **{{{names}}})")
    results = run("dilemma", [agent, "random"], **OPTIONS | {"seeds": 5, "host": "inline"})
    for words in (["standings", results.path, "--csv"], ["export", results.path]):
        header = next(csv.reader(io.StringIO(cli(*words).stdout)))
        assert {"steady", "cooperation"} <= set(header)
        assert sum(name[1:].isdigit() for name in header) == 32


@pytest.mark.parametrize("command", ["export", "standings"])
def test_a_full_disk_under_the_output_is_named_in_one_line(workspace, command):
    path = run("dilemma", ["random", "defector"], **OPTIONS).path
    with open("/dev/full", "w") as full:  # noqa: PTH123
        done = subprocess.run([*ARENA, command, path], stdout=full, stderr=subprocess.PIPE)
    assert (done.returncode, done.stderr) == (1, b"Error: the disk is full\n")


def test_names_of_any_bytes_play_and_export_in_an_ascii_locale(write_agent):
    entrants = [write_agent(name=name) for name in ("žlu中.py", os.fsdecode(b"caf\xe9.py"))]
    ascii_only = os.environ | {"LC_ALL": "C", "PYTHONUTF8": "0", "PYTHONCOERCECLOCALE": "0"}
    words = ["--seeds=1", "--set=rounds=2", "--workers=1", "--out=r.db"]
    arena("run", "dilemma", *entrants, *words, env=ascii_only)
    table = list(csv.DictReader(io.StringIO(arena("export", "r.db", env=ascii_only).stdout)))
    assert {(row["entrant"], row["fault"]) for row in table} == {("žlu中", ""), ("caf\ufffd", "")}
