"""An arena's task must cost nothing, and change nothing, for entrants that do not learn."""

import json
import subprocess
import sys
from pathlib import Path

import pytest

import arena_tournaments
from arena import Agent
from arena.catalogue.registry import registry
from arena.entrants.entrant import resolve_entrants
from arena.entrants.syntax import parse_entries
from arena.inputs.rules import resolve_rules
from arena.plans.conditions import conditions
from arena.plans.trial import Trial

LEARNER = """
from arena import Agent

class Learner(Agent):
    def practise(self, task):
        totals = [task.evaluate(lambda rows: [move] * len(rows), 4) for move in (0, 1)]
        return bytes([totals.index(max(totals))])

    def act(self, observation):
        return self.seat.task.act(lambda rows: list(self.seat.product), observation)
"""


class Plain(Agent):
    pass


class Practising(Agent):
    def practise(self, task):
        return b""


def asked(name, *given):
    arena = registry().arenas[name]
    entrants = resolve_entrants(arena, parse_entries(given), blobs={})
    plan = Trial(conditions(arena, resolve_rules(arena)), "1", 0).plan(entrants)
    return [seat.practice_seed is not None for seat in plan.seats]


@pytest.mark.parametrize("name", ["dilemma", "appraisal", "uav"])
def test_only_learners_are_asked(name, write_agent):
    Path("learner.py").write_text(LEARNER)
    Path("heir.py").write_text("import arena\nBase = arena.agent_class('uav', 'neat')\n")
    field = registry().arenas[name].field
    assert not any(asked(name, *field, write_agent(), Plain))
    assert all(asked(name, "rl-sane", "learner.py", "heir.py", Practising))


def test_an_arena_that_sets_its_practice_asks_everyone():
    assert asked("mountain-car", "random", Plain) == [True, True]


def test_a_tournament_without_learners_does_not_load_numba(workspace):
    script = (
        "import sys, arena_tournaments\n"
        "arena_tournaments.run('dilemma', seeds=1, workers=1)\n"
        "assert 'numba' not in sys.modules and 'arena.sparring' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", script], check=True)


def test_a_confined_learner_practises_and_the_standings_say_so(cli):
    Path("learner.py").write_text(LEARNER)
    words = "--set", "rounds=10", "--seeds", 1, "--workers", 1, "--out", "r.db"
    output = cli("run", "dilemma", "learner.py", "cooperator", *words).stdout
    remark = "Only learner practised before the matches, on the task's true rewards."
    assert remark in output
    assert remark in Path(cli("report", "r.db").stdout.strip()).read_text().replace("&#x27;", "'")
    first = json.loads(cli("standings", "r.db", "--json").stdout)["standings"][0]
    assert (first["entrant"], first["score"]) == ("learner", 50)
    cli("verify", "r.db")


@pytest.mark.parametrize("field", [["random", "constant"], ["cmac,steps=1", "b=cmac,steps=1"]])
def test_there_is_no_remark_if_nobody_or_everybody_practised(field, workspace):
    results = arena_tournaments.run("mountain-car", field, seeds=1, workers=1)
    assert not [remark for remark in results.remarks if "practised" in remark]
