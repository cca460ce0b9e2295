"""Folders with an agent.toml, and what passes between a program and the referee."""

import json
import shutil
import subprocess
from pathlib import Path

import pytest

from arena.testing import play
from arena_tournaments import run
from arena_tournaments.store.reader import Reader
from tests.arena.hosting.programs.test_languages import TWIN_IN_C
from tests.programs import needs, write_folder

READY = """echo '{"type": "ready"}'"""
DEFECT = """echo '{"type": "act", "action": 1}'"""


def script(text, name="mine", **manifest):
    return write_folder(name, {"bot.sh": text}, run=["sh", "bot.sh"], **manifest)


def first_seat(entrant, **options):
    mine, rival = play(
        "dilemma", [entrant, "cooperator"], rules={"rounds": 1}, host="auto", **options
    ).seats
    assert rival.fault is None
    return mine


def test_a_program_reads_the_documented_lines_and_its_other_output_is_logged():
    folder = script(f"""
        read -r line; echo "$line" >&2; {READY}
        read -r line; echo "$line" >&2; echo '{{"type": "noted", "notes": [["depth", 3]]}}'
        {DEFECT}
        read -r line; echo "$line" >&2
    """)
    seat = first_seat(f"{folder},mercy=0.5", move_time=20)
    start, observe, finish = map(json.loads, seat.log.splitlines())
    assert 0 <= start.pop("seed") < 2**53
    assert start.pop("limits") == {"start": 30, "move": 20, "match": 2400, "practice": 600}
    assert start.pop("rules")["rounds"] == 1
    assert start.items() >= {"type": "start", "arena": "dilemma", "index": 0, "count": 2}.items()
    assert (start["setup"], start["parameters"]) == (None, {"mercy": 0.5})
    assert start["choices"] == {"count": 2, "shape": [], "first": 0}
    seen = {"round": 0, "mine": None, "theirs": None}
    assert observe == {"type": "observe", "observation": seen, "time_left": 20}
    assert finish == {"type": "finish", "score": 5, "metrics": {"cooperation": 0}}
    assert seat.metrics["depth"] == 3


def test_lines_that_are_no_answers_go_to_the_log_and_finish_needs_no_answer():
    other = """printf '%s\\n' thinking '{"depth": 3}' '[1]' '{"type": ["act"]}'"""
    seat = first_seat(script(f"read l; {READY}; read l; {other}; {DEFECT}; while :; do :; done"))
    assert (seat.score, seat.fault) == (5, None)
    assert seat.log == 'thinking\n{"depth": 3}\n[1]\n{"type": ["act"]}\n'


@pytest.mark.parametrize(
    ("move", "kind", "reason"),
    [
        ("exit 3", "exit", "move 1: its process ended with status 3"),
        ("read l", "timeout", "for a move"),
        ("""echo '{"type": "act"}'""", "illegal", "missing required field `action`"),
        ("""echo '{"type": "act", "action": 2}'""", "illegal", "action 2 is not 0 or 1"),
        (READY, "illegal", "it sent ready unasked"),
        ("while :; do printf %01000000d 0; done", "illegal", "a line is over 8 MiB"),
    ],
)
def test_a_program_faults_like_any_agent(move, kind, reason):
    limit = 0.1 if kind == "timeout" else 30
    fault = first_seat(script(f"read l; {READY}; read l; {move}; read l"), move_time=limit).fault
    assert fault.kind == kind
    assert reason in fault.reason


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ('run = "./bot --fast"', "run must be a list of words"),
        ('build = ["true"]', "run must be a list of words"),
        ('run = ["sh"]\nbuilt = ["true"]', "Did you mean 'build'?"),
        ("run = [", "agent.toml is not valid TOML"),
        ('run = ["../rival/bot"]', "lies outside the submission"),
        ('run = ["./bot"]\nbuild = ["true"]', "there is no file ./bot to run after its build"),
        ('run = ["./agent.toml"]', "neither a compiled program nor a script"),
    ],
)
def test_a_bad_manifest_is_the_entrants_fault(text, reason):
    fault = first_seat(write_folder("mine", {"agent.toml": text})).fault
    assert fault.stage == "loading"
    assert reason in fault.reason


def test_a_manifest_cannot_name_a_program_of_the_organisers(cli, workspace):
    Path("private").write_text(f"#!/bin/sh\n{READY}\n")
    Path("private").chmod(0o755)
    write_folder("mine", run=[str(workspace / "private")])
    assert "needs the command private" in cli("check", "dilemma", "mine", status=2).stderr


@needs(".c")
def test_compiled_programs_and_scripts_run_even_from_a_zip():
    write_folder("compiled", {"twin.c": TWIN_IN_C}, run=["./bot"])
    subprocess.run(["cc", "compiled/twin.c", "-o", "compiled/bot"], check=True)
    text = f"#!/usr/bin/env sh\nread l; {READY}; read l; read move < data/move; echo $move"
    move = '{"type": "act", "action": 1}\n'
    write_folder("scripted", {"bin/bot": text, "data/move": move}, run=["bin/bot"])
    zips = [shutil.make_archive(name, "zip", ".", name) for name in ("compiled", "scripted")]
    seats = play("dilemma", zips, rules={"rounds": 1}, host="auto").seats
    assert [(seat.score, seat.fault) for seat in seats] == [(0, None), (5, None)]


@needs(".c")
@pytest.mark.skipif(not shutil.which("make"), reason="make is not installed")
def test_make_builds_a_program():
    files = {"twin.c": TWIN_IN_C, "Makefile": "bot: twin.c\n\tcc twin.c -o bot\n"}
    assert first_seat(write_folder("mine", files, build=["make"], run=["./bot"])).fault is None


@needs(".js")
def test_a_shell_script_may_become_a_runtime(cli):
    cli("new", "dilemma", "mine/bot.js")
    write_folder("mine", {"run": "#!/bin/bash\r\nexec node bot.js"}, run=["./run"])
    assert first_seat("mine").fault is None


def test_all_workers_play_one_build_and_each_match_starts_afresh():
    text = f"""
        read l; {READY}; read l; read built < built; read runs < runs; echo $((runs + 1)) > runs
        echo "build $built, after $runs runs"; {DEFECT}
    """
    folder = script(text, build=["sh", "-c", "date +%N > built; echo 0 > runs"])
    results = run("dilemma", [folder, "random"], rules={"rounds": 1}, seeds=10, workers=2)
    assert [line.faults for line in results.standings] == [{}, {}]
    with Reader(results.path) as reader:
        seats = [seat for number in range(1, 21) for seat in reader.record(number).seats]
    (log,) = {seat.log for seat in seats if seat.label == "mine"}
    assert log.endswith("after 0 runs\n")


def test_a_build_that_never_ends_is_stopped_with_its_children(cli):
    script("", build=["sh", "-c", "echo working; sleep 600 & sleep 600"])
    said = cli("check", "dilemma", "mine", "--start-time", 0.2, status=1).output
    assert "its build took over 0.4 s" in said
