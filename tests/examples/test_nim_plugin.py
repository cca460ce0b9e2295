"""The example plugin, installed as its own distribution into a folder of its own."""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import arena

SOURCE = Path(__file__).parents[2] / "examples" / "arena-nim"


@pytest.fixture(scope="module")
def env(tmp_path_factory):
    target = tmp_path_factory.mktemp("site")
    offline = ["--no-index", "--no-deps", "--no-build-isolation", "--disable-pip-version-check"]
    install = [sys.executable, "-m", "pip", "install", *offline, "--no-cache-dir", "--no-compile"]
    subprocess.run([*install, "--target", target, SOURCE], check=True, capture_output=True)
    return os.environ | {"PYTHONPATH": str(target)}


def test_its_agents_play_its_arena_confined(env, workspace):
    words = "run", "nim", "--set", "heaps=1", "--seeds", 3, "--workers", 2, "--json"
    standings = json.loads(arena(*words, env=env).stdout)["standings"]
    # With one heap, whoever moves first takes it all, and each moves first once a seed.
    assert {line["entrant"]: (line["score"], line["faults"]) for line in standings} == {
        "perfect": (0.5, {}),
        "greedy": (0.5, {}),
    }


def test_it_keeps_the_contract_uses_every_hook_and_exports(env, workspace):
    script = """
import logging, arena_tournaments, arena_pettingzoo
from arena.testing import check_arena
from pettingzoo.test import parallel_api_test

check_arena("nim")
parallel_api_test(arena_pettingzoo.parallel_env("nim"))
with arena_pettingzoo.gym_env("nim", ["greedy"], seat=1, rules={"heaps": 1}, host="inline") as env:
    env.reset(seed=0)
    assert env.step(0)[1:3] == (0.0, True), "it lost before its first turn"
logging.basicConfig(level="INFO")
(claim,) = arena_tournaments.reproduce("nim-bouton", quick=True, workers=1).claims
print(claim.held, claim.ours)
"""
    done = subprocess.run([sys.executable, "-c", script], env=env, capture_output=True, text=True)
    assert done.stdout.endswith("True in 30 of 30 games\n"), done.stderr
    assert done.stderr.count("INFO:arena_nim:match ") == 30


def test_its_format_takes_an_option_pairs_the_winners_and_verifies(env, workspace):
    field = "a=defector", "b=cooperator", "c=defector", "d=cooperator"
    words = "--format=swiss", "--swiss-rounds=2", "--seeds=1", "--workers=1", "--out=r.db"
    arena("run", "dilemma", *field, *words, env=env)
    rows = map(json.loads, arena("export", "r.db", "--to=jsonl", env=env).stdout.splitlines())
    last = [row["entrant"] for row in rows if row["round"] == 1]
    assert [set(last[:4]), set(last[4:])] == [{"a", "c"}, {"b", "d"}]
    arena("verify", "r.db", env=env)
