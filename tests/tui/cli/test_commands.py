import csv
import io
import json
import os
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.processes import arena

QUICK = ("--seeds=1", "--workers=1", "--out=r.db")


def test_json_has_the_promised_fields_and_standings_repeats_it(cli):
    words = ["run", "dilemma", "defector", "nice=cooperator", "--seed=7", "--seeds=3", "--json"]
    document = json.loads(cli(*words, "--workers=1", "--out=r.db").stdout)
    assert (document["arena"], document["seed"], document["matches"]) == ("dilemma", "7", 6)
    assert re.fullmatch("[0-9a-f]{64}", document["digest"])
    expected = {"rank": 1, "entrant": "defector", "score": 1000, "low": None, "high": None}
    expected |= {"matches": 6, "wins": 6, "faults": {}, "metrics": {"cooperation": 0}}
    assert expected.items() <= document["standings"][0].items()
    assert json.loads(cli("standings", "r.db", "--json").stdout) == document


def test_the_printed_seed_repeats_the_run(cli):
    first = cli("run", "dilemma", "--seeds=1", "--workers=1")
    seed, path = re.search(
        r"Seed ([0-9a-f]{32}), results in (results/dilemma-.*\.db)", first.stderr
    ).groups()
    assert "12/12" in first.stderr
    assert cli("standings", path).stdout == first.stdout
    assert cli("run", "dilemma", "--seed", seed, *QUICK).stdout == first.stdout


def test_the_house_plays_and_is_not_ranked(cli):
    words = ["run", "dilemma", "defector", "cooperator", "--house=tit-for-tat", "--json", *QUICK]
    standings = json.loads(cli(*words).stdout)["standings"]
    assert [(line["entrant"], line["score"]) for line in standings] == [
        ("cooperator", 600),
        ("defector", 204),
    ]


def test_export_has_a_row_per_seat_and_notes_cannot_replace_a_score(cli, write_agent):
    agent = write_agent("self.note(score=9999, mood=2)\nassert self.seat.index == 0")
    cli("run", "dilemma", agent, "cooperator", *QUICK)
    table = list(csv.DictReader(io.StringIO(cli("export", "r.db", "--to", "csv").stdout)))
    lines = list(map(json.loads, cli("export", "r.db", "--to", "jsonl").stdout.splitlines()))
    assert [row["match"] for row in table] == [line["match"] for line in lines]
    assert len({row["match"] for row in table}) == 2
    assert sorted((r["entrant"], r["seat"], r["score"], r["fault"], r["mood"]) for r in table) == [
        ("cooperator", "0", "0.0", "", ""),
        ("cooperator", "1", "600.0", "", ""),
        ("mine", "0", "600.0", "", "2.0"),
        ("mine", "1", "0.0", "crash", "2.0"),
    ]


def test_the_standings_make_a_mark_sheet(cli, write_agent):
    agent = write_agent("self.note(rank=7)\nassert self.seat.index == 0", "=zoë.py")
    cli("run", "dilemma", agent, "defector", "--set=rounds=10", *QUICK)
    assert cli("standings", "r.db", "--csv").stdout.splitlines() == [
        "rank,entrant,score,low,high,separated,matches,wins,faults,cooperation,noted rank",
        "1,defector,30.0,,,False,2,2,0,0.0,",
        "2,'=zoë,0.0,,,True,2,0,1,0.5,7.0",
    ]


def test_logs_say_why_and_give_a_command_that_reruns_the_crash(cli, write_agent):
    agent = write_agent("if move == 7: print('saw', observation.mine); {}['key']", "my bot.py")
    assert (
        "my bot: crash, move 7: KeyError: 'key'"
        in cli("run", "dilemma", agent, "random", *QUICK).stdout
    )
    logs = cli("logs", "r.db", "my bot").stdout
    assert 'File "my bot.py", line 8, in act' in logs
    command = shlex.split(re.search("Rerun it with: arena (.*)", logs)[1])
    Path(agent).unlink()
    for host in ("auto", "inline"):
        rerun = cli(*command, "--host", host).stdout
        assert rerun.startswith("saw 0\nTraceback")
        assert rerun.endswith(f"my bot, match {command[2]}, move 7: KeyError: 'key' (crash)\n")
    assert cli("debug", "r.db", command[2][:6], "random").stdout.endswith("no fault\n")


def test_an_inline_crash_opens_the_debugger_in_the_agents_frame(cli, write_agent):
    cli("run", "dilemma", write_agent("secret = 6 * move; 1 / (7 - move)"), "random", *QUICK)
    command = shlex.split(re.search("Rerun it with: arena (.*)", cli("logs", "r.db").stdout)[1])
    keyboard, terminal = os.openpty()
    os.write(keyboard, b"p f'secret is {secret}'\nquit\n")
    output = arena(*command, "--host=inline", stdin=terminal).stdout
    os.close(keyboard)
    os.close(terminal)
    assert "secret is 42" in output


def test_debug_shows_where_an_agent_departs_from_its_record(cli, write_agent, workspace):
    agent = write_agent(f"return move >= 5 and os.path.exists('{workspace}/later')")
    cli("run", "dilemma", agent, "random", *QUICK)
    Path("later").touch()
    match = json.loads(cli("export", "r.db", "--to=jsonl").stdout.splitlines()[0])["match"]
    assert "move 5: it played 1, not 0" in cli("debug", "r.db", match, "mine").stdout


def test_labels_and_logs_stay_text(cli, write_agent):
    body = "print('\\x1b]0;title\\x07\\x9b2J'); raise ValueError('\\x1b[31m')"
    entrants = [write_agent(body, "=1+1.py"), "[bold]x\x1b[2J=random"]
    outputs = [cli("run", "dilemma", *entrants, *QUICK), cli("logs", "r.db"), cli("export", "r.db")]
    for result in outputs:
        assert not re.search(r"[\x00-\x08\x0b-\x1f\x7f-\x9f]", result.output)
    assert "[bold]x\\x1b[2J" in outputs[0].stdout
    assert "\\x1b]0;title\\x07\\x9b2J" in outputs[1].stdout
    assert "'=1+1" in {row["entrant"] for row in csv.DictReader(io.StringIO(outputs[2].stdout))}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig"])
def test_a_tournament_file_says_the_same_as_options(cli, write_agent, encoding):
    write_agent("return random.randrange(2)", "cup/agents/zoë.py")
    Path("cup/cup.toml").write_text(
        'arena = "dilemma"\nseed = 7\nseeds = 2.0\nmove-time = 5\n'
        'entrants = ["low=random,p=0.1", "agents/zoë.py"]\n[rules]\nrounds = 9\n',
        encoding,
        newline="\r\n",
    )
    typed = ["dilemma", "low=random,p=0.1", "cup/agents/zoë.py", "--seed=7", "--seeds=2"]
    expected = cli("run", *typed, "--set", "rounds=9", "--workers=1", "--json").stdout
    assert cli("run", "cup/cup.toml", "--workers=1", "--json").stdout == expected
    assert "2 matches, seed 7" in cli("run", "cup/cup.toml", *QUICK).stdout


def test_list_shows_arenas_agents_and_rules(cli):
    assert re.search(r"dilemma .*\n +agents: cooperator, defector", cli("list").stdout)
    assert re.search(r"steps=100 .*\(hidden\)", cli("list", "appraisal").stdout)
    schemas = json.loads(cli("list", "dilemma", "--json").stdout)["schemas"]
    assert schemas["action"]["enum"] == [0, 1]
    assert schemas["observation"]["$defs"]["Observation"]["required"] == ["round", "mine", "theirs"]
    for each in json.loads(cli("list", "--json").stdout)["arenas"]:
        assert json.loads(cli("list", each["name"], "--json").stdout)["schemas"]["observation"]


def test_new_never_overwrites(cli, write_agent):
    before = Path(write_agent()).read_text()
    assert "cannot write mine.py: File exists" in cli("new", "dilemma", "mine.py", status=2).stderr
    assert Path("mine.py").read_text() == before


def test_help_does_not_load_numpy():
    """It would slow every command, and start its threads before `main` has limited them."""
    command = [sys.executable, "-X", "importtime", "-m", "arena_tui", "--help"]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    assert "click" in imports
    assert "numpy" not in imports
