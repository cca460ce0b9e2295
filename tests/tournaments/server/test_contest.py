"""Whole contests, with real processes on loopback."""

import csv
import json
import shutil
import signal
import stat
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena import TimeLimits
from arena.catalogue.registry import registry
from arena.inputs.rules import public_rules, resolve_rules
from arena.plans.conditions import Conditions
from arena.plans.plan import decode_plan
from arena_tournaments import load
from arena_tournaments.client.connection import Client
from arena_tournaments.feed import LostError, Query
from arena_tournaments.server.spectating import TicketFeed
from arena_tournaments.server.upload_check import check_conditions
from arena_tournaments.store.reader import Reader
from tests.processes import descendants, eventually, is_alive
from tests.tournaments.server.contest import EXAMPLE

SHORT = "--set", "rounds=10", "--seeds", 2

AS_ON_WINDOWS = """
import os, select, socket, sys
del os.fork, select.poll, select.epoll, socket.send_fds
sys.modules.update(fcntl=None, resource=None)
from arena_tui.cli import main
main()
"""


def records(server):
    with Reader(server.folder) as reader:
        return [reader.record(number) for number in reader.numbers()]


def test_built_in_uploaded_and_remote_agents_meet_and_a_late_spectator_sees_it(
    contest, cli, write_agent
):
    server = contest("dilemma", "tit-for-tat", *SHORT)
    ann, bob = server.invite("ann"), cli("invite", "bob", "--dir", server.folder).stdout.strip()
    said = cli("submit", write_agent("print('secret plan'); return 1"), "--ticket", ann).stdout
    assert "It has entered dilemma as ann" in said
    # A counter on the module would make it defect in its second match, were it not started afresh.
    remote = write_agent("SEEN.append(1)\nif len(SEEN) > 10: return 1", "bob.py", top="SEEN = []")
    server.connect(remote, bob)
    server.ranked("ann", "bob", "tit-for-tat")
    server.rest()

    # Over 10 rounds a defector takes 14 from tit for tat, which keeps 9, and 50 from a cooperator.
    right = [("ann", (14 + 50) / 2), ("tit-for-tat", (9 + 30) / 2), ("bob", (0 + 30) / 2)]
    eve = server.invite("eve", spectator=True)
    with closing(TicketFeed(eve)) as feed:
        state, number = feed.state(), feed.number
        assert [(line.entrant, line.score) for line in state.standings] == right
        assert (feed.state(), feed.number) == (state, number)
        assert feed.matches(Query()).total == state.matches == 3 * 2 * 2
        assert feed.entrant("ann").logs is None
        assert not any(seat.log for n in range(1, 13) for seat in feed.match(n).seats)
    document = json.loads(cli("standings", "--ticket", eve, "--json").stdout)
    assert document == json.loads(cli("standings", server.folder, "--json").stdout)
    assert document["seed"] is None

    assert "secret plan" in cli("logs", "--ticket", ann).stdout
    assert "secret plan" not in cli("logs", "--ticket", bob).stdout
    assert "only the logs of its own" in cli("logs", "ann", "--ticket", bob, status=1).stderr
    assert "only the logs of its own" in cli("logs", "--ticket", eve, status=1).stderr

    seeds = [
        (decode_plan(each.plan).seed, [s.label for s in each.seats]) for each in records(server)
    ]
    for seed, labels in seeds:
        assert [other for other, _ in seeds].count(seed) == (1 if "bob" in labels else 2)
    cli("verify", server.folder)
    assert "arena serve" in cli("resume", server.folder, status=2).stderr
    for path in (server.folder, *server.folder.iterdir()):
        assert not path.stat().st_mode & (stat.S_IRWXG | stat.S_IRWXO), path

    # A failed upload changes nothing. A good one is ranked afresh, and the old one counts no more.
    said = cli("submit", write_agent("return 7"), "--ticket", ann, status=1).stdout
    assert "action 7 is not 0 or 1" in said
    assert server.standings()["ann"].score == 32
    cli("submit", "cooperator", "--ticket", ann)
    assert {line.score for line in server.ranked("ann", "bob", "tit-for-tat").values()} == {30}
    assert server.count() == 12 + 8

    exported = csv.DictReader(cli("export", server.folder).stdout.splitlines())
    exported = [(row["entrant"], row["version"], row["current"], row["counts"]) for row in exported]
    anns = [row[1:] for row in exported if row[0] == "ann"]
    assert anns == [("1", "False", "False")] * 8 + [("2", "True", "True")] * 8
    # Of bob's matches, the four against ann's first agent count no more.
    assert [row[3] for row in exported if row[0] == "bob"].count("False") == 4

    cli("revoke", "ann", "--dir", server.folder, "--withdraw")
    assert set(server.standings()) == {"bob", "tit-for-tat"}
    server.invite("=cy")
    marks = csv.DictReader(cli("standings", server.folder, "--csv").stdout.splitlines())
    assert [(row["entrant"], row["score"]) for row in marks] == [
        ("bob", "30.0"), ("tit-for-tat", "30.0"), ("'=cy", ""), ("ann", "")
    ]  # fmt: skip
    assert "no agent on the ladder: =cy, ann\n" in cli("standings", server.folder).stdout
    assert "=cy" not in cli("standings", "--ticket", eve, "--csv").stdout
    assert "ann's upload failed its check: illegal, move 1" in server.process.said()


def test_a_killed_server_loses_nothing_and_its_players_come_back(contest, cli, write_agent):
    server = contest("dilemma", "defector", "--set", "rounds=10", "--seeds", 100_000)
    ann, bob = server.invite("ann"), server.invite("bob")
    player = server.connect("tit-for-tat", bob)
    with closing(TicketFeed(bob)) as feed:
        server.played("bob", 2)
        feed.state()
        cli("submit", write_agent(), "--ticket", ann)
        helpers = descendants(server.process.pid)
        server.kill()
        before = {(each.id, each.digest) for each in records(server)}
        eventually(lambda: not any(map(is_alive, helpers)), 10)
        with pytest.raises(LostError):
            feed.state()
        assert "cannot reach the server" in cli("standings", "--ticket", ann, status=1).stderr
        words = "serve", "dilemma", "--dir", server.folder, "--set", "rounds=11"
        assert "another rule rounds: 10, not 11" in cli(*words, status=2).stderr
        assert (
            "ann's upload without"
            in cli(*words[:4], "--set", "rounds=10", "--host", "process", status=2).stderr
        )

        played = server.standings()["bob"].matches
        server.start()
        assert "running in" in cli(*words, status=2).stderr
        server.played("ann")
        server.played("bob", played + 2)
        assert feed.state().matches > len(before)
    server.process.send_signal(signal.SIGTERM)
    assert server.process.wait(10) == 0
    assert before < {(each.id, each.digest) for each in records(server)}
    assert not any(line.faults for line in server.standings().values())
    assert "Reconnecting" in player.said()
    assert "Traceback" not in player.said() + server.process.said()


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGTERM])
def test_a_stopped_servers_results_file_is_whole_by_itself(contest, cli, stop):
    server = contest("dilemma", "cooperator", "defector", "tit-for-tat", "random", *SHORT)
    server.rest()
    cli("remove", server.folder, "random")
    server.process.send_signal(stop)
    assert server.process.wait(30) == 0
    results = load(shutil.copy(server.folder / "results.db", "copy.db"))
    assert (len(results.standings), results.matches) == (3, 3 * 2 * 2)


def test_one_who_leaves_forfeits_that_match_alone(contest, write_agent):
    server = contest("dilemma", "cooperator", "defector", *SHORT, "--move-time", 60)
    ticket, hold = server.invite("bob"), Path("hold").absolute()
    hold.touch()
    body = f"if move == 3 and os.path.exists({str(hold)!r}): print('waiting'); time.sleep(60)"
    player = server.connect(write_agent(body), ticket, "--host", "process")
    eventually(lambda: "waiting" in player.said())
    player.kill()
    line = eventually(lambda: (own := server.provisional()["bob"]).matches and own)
    assert (line.matches, line.faults, line.score) == (1, {"disconnect": 1}, 0)
    assert line.lacks.startswith("7 matches against cooperator, defector")
    assert {label: e.score for label, e in server.standings().items()} == {
        "defector": 50, "cooperator": 0
    }  # fmt: skip

    hold.unlink()
    server.spawn(
        sys.executable,
        "-c",
        AS_ON_WINDOWS,
        "connect",
        "mine.py",
        "--host",
        "inline",
        "--ticket",
        ticket,
    )
    assert server.played("bob", 8).faults == {"disconnect": 1}


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_a_remote_agent_that_fails_is_told_why_and_plays_on(contest, cli, write_agent, host):
    server = contest("dilemma", "cooperator", "defector", *SHORT)
    ticket = server.invite("bob")
    words = "--host", host, "--ticket", ticket
    said = cli("connect", write_agent(top="import absent"), *words, status=1).output
    assert "mine.py does not load: ModuleNotFoundError" in said
    assert "unknown parameter 'q'" in cli("connect", "random,q=1", *words, status=2).stderr
    assert not server.standings().get("bob")

    player = server.connect(write_agent("1 / (observation.theirs != 1)"), ticket, "--host", host)
    line = server.played("bob", 8)
    assert (line.score, line.faults) == (30 / 2, {"crash": 4})
    assert 'File "mine.py", line 8, in act' in player.said()


def test_ctrl_c_ends_an_inline_player_in_mid_thought(contest, write_agent):
    server = contest("dilemma", "cooperator", "defector", *SHORT, "--move-time", 60)
    agent = write_agent("print('thinking', flush=True); time.sleep(600)")
    player = server.connect(agent, server.invite("bob"), "--host", "inline")
    eventually(lambda: "thinking" in player.said())
    player.send_signal(signal.SIGINT)
    assert player.wait(30) == 0
    assert eventually(lambda: server.provisional()["bob"].faults) == {"disconnect": 1}


def test_one_who_leaves_the_only_practice_may_try_again(contest, workspace):
    server = contest("flocking", "still", "--seeds", 1, "--set", "steps=3")
    Path("learner.py").write_text(
        "import os, time, arena\nclass Learner(arena.Agent):\n"
        "    def practise(self, task):\n"
        "        if os.path.exists('hold'): print('practising', flush=True); time.sleep(600)\n"
        "        return b'learnt'\n"
        "    def act(self, o): assert self.seat.product == b'learnt'; return [0, 0]\n"
    )
    Path("hold").touch()
    ticket = server.invite("ann")
    player = server.connect("learner.py", ticket, "--host", "inline")
    eventually(lambda: "practising" in player.said())
    player.kill()
    eventually(lambda: "ann is offline" in server.process.said())
    Path("hold").unlink()
    server.connect("learner.py", ticket, "--host", "inline")
    assert server.played("ann").faults == {}


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_a_remote_learner_practises_and_plays(contest, host):
    server = contest("mountain-car", "--no-field", "--seeds", 1)
    server.connect("cmac,episodes=30", server.invite("ann"), "--host", host)
    assert server.played("ann").faults == {}
    with Reader(server.folder) as reader:
        assert any(reader.view(1).notes)


@pytest.mark.parametrize(
    ("words", "remote"),
    [
        ("appraisal cheat", "honest"),
        ("flocking still", "boids"),
        ("uav --no-field", "cbba"),
        ("gridworld --no-field --set steps=200", "random"),
        ("dilemma --no-field --format solo", "cooperator"),  # it holds both seats
    ],
)
def test_remote_agents_play_the_other_arenas(contest, words, remote):
    server = contest(*words.split(), "--seeds", 1)
    server.connect(remote, server.invite("ann"))
    assert server.played("ann").faults == {}


def test_the_example_client_finishes_matches_against_another_remote_player(contest):
    server = contest("dilemma", "--no-field", *SHORT)
    server.example(server.invite("ann"))
    server.connect("defector", server.invite("bob"))
    line = server.played("ann", 2)
    assert (line.score, line.faults) == (9, {})
    assert "arena" not in {
        line.split()[1].partition("_")[0].partition(".")[0]
        for line in EXAMPLE.read_text().splitlines()
        if line.startswith(("import ", "from "))
    }


def test_an_upload_is_confined(contest, write_agent):
    server = contest("dilemma", "--no-field", *SHORT)
    thief = write_agent(f"open({str(server.folder / 'keys.db')!r}, 'rb')")
    with Client(server.invite("ann")) as client:
        assert "PermissionError" in client.submit(thief).failure


def test_the_check_of_an_upload_holds_no_hidden_rule():
    arena = registry().arenas["appraisal"]
    defaults = resolve_rules(arena)
    hidden = defaults.keys() - public_rules(arena, defaults).keys()
    rules = defaults | dict.fromkeys(hidden, "secret") | {"eras": 7}
    checked = check_conditions(Conditions(arena.name, arena.version, rules, TimeLimits(), "inline"))
    assert hidden
    assert checked.rules == resolve_rules(arena, {"eras": 7}, brief=True)
    assert checked.host == "auto"
