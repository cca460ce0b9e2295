"""Results that a release wrote must open, whole, in every later one. Never regenerate these files.

Beside each is what that release printed for it.

In format 1, `run.db` has a submitted learner, its practice, a built-in one and a crash. `server/`
has a replaced upload, its successor and a remote agent. `contest/` has its keys and a ticket, and
an upload of a built-in agent. `killed/` has a run that was killed, with its log, and what the
release printed once it had resumed.

In format 2, `run.db` has a program, a learner, an entrant that never finishes and a removed one.
`contest/` has a replaced upload, a failed one, a remote agent, a closing time and an extension.
"""

import json
import shutil
from datetime import UTC, datetime
from pathlib import Path

import pytest

from arena.catalogue.registry import registry
from arena.entrants.submission import unpack
from arena.plans.plan import decode_plan
from arena.records.action_log import read_actions
from arena_tournaments import load
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.server.storage import ContestReader
from arena_tournaments.store.reader import Reader
from tests.tournaments.server.contest import Server

STORED = Path(__file__).parent
FILES = ["format-1/run.db", "format-1/server", "format-2/run.db", "format-2/contest"]


@pytest.fixture(params=FILES)
def stored(request, workspace):
    """A copy of the results, and what was printed for them."""
    shutil.copytree(STORED / request.param.partition("/")[0], "copy")
    path = Path("copy", request.param.partition("/")[2])
    return path, json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def includes(now, then):
    """Later releases may add fields, and libraries may round the last digits otherwise."""
    if isinstance(then, dict):
        return all(key in now and includes(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def test_standings_rows_and_logs_are_as_they_were(cli, stored):
    path, printed = stored
    if path.name == "server":  # its count and metrics took in the replaced upload's 4 matches
        printed["standings"]["matches"] -= 4
        for line in printed["standings"]["standings"]:
            del line["metrics"]
    assert includes(json.loads(cli("standings", path, "--json").stdout), printed["standings"])
    rows = list(map(json.loads, cli("export", path, "--to=jsonl").stdout.splitlines()))
    assert includes(rows, printed["rows"])
    logs = cli("logs", path, "--all").stdout
    assert [line for line in printed["log lines"] if line not in logs] == []
    assert printed["standings"]["digest"] in Path(cli("report", path).stdout.strip()).read_text()


def test_every_replay_submission_and_product_is_there(stored):
    path, printed = stored
    with Reader(path) as reader:
        arena = registry().arenas[reader.settings().conditions.arena]
        frames, steps, notes = [], [], set()
        for number in reader.numbers():
            record, view = reader.record(number), reader.view(number)
            assert arena.draw(view)
            assert all(map(reader.blob, decode_plan(record.plan).needs()))
            frames.append(len(view.frames))
            steps.append(len(list(read_actions(record.actions))))
            notes.update(*view.notes)
        sources = [each.source for each in reader.entrants().values()]
        files = [sorted(unpack(reader.blob(s.content))) for s in sources if s.kind == "submission"]
    found = {"frames": frames, "steps": steps, "notes": sorted(notes), "files": files}
    assert found == printed["contents"]


def test_the_servers_matches_still_verify_and_its_curves_end_at_its_scores(cli):
    shutil.copytree(STORED / "format-1/server", "server")
    cli("verify", "server")
    ends = [(line.label, line.y[-1]) for line in FileFeed("server").state().curves.lines]
    assert ends == [("bo", (9 + 13) / 2), ("tit-for-tat", (15 + 4) / 2), ("ann", (15 + 3) / 2)]


def test_a_solo_ladder_is_ranked_on_the_seeds_that_its_entrants_shared(format_1):
    lines = load(format_1 / "contest").standings
    assert [(line.entrant, line.score, line.matches) for line in lines] == [
        ("ann", pytest.approx((537.5 + 687.5 + 687 + 587 + 487 + 587) / 6), 6),
        ("cbba", pytest.approx((538 + 688 + 588 + 538 + 388 + 538) / 6), 6),
    ]


TOURNAMENTS = ["comparison.db", "evolution.db", "flocking.db", "sweep.db", "killed/run.db"]


@pytest.fixture
def format_1(workspace):
    return Path(shutil.copytree(STORED / "format-1", "copy"))


def printed_now(cli, path):
    rows = list(map(json.loads, cli("export", path, "--to=jsonl").stdout.splitlines()))
    return {"standings": json.loads(cli("standings", path, "--json").stdout), "rows": rows}


@pytest.mark.parametrize("name", TOURNAMENTS)
def test_each_kind_of_tournament_reads_as_it_did_and_verifies(cli, format_1, name):
    path = format_1 / name
    assert includes(printed_now(cli, path), json.loads(path.with_suffix(".json").read_text()))
    cli("verify", path)


def test_reading_changes_no_byte(cli, format_1):
    before = (format_1 / "flocking.db").read_bytes()
    cli("verify", format_1 / "flocking.db")
    assert (format_1 / "flocking.db").read_bytes() == before


def test_a_killed_run_resumes_and_keeps_every_match(cli, format_1):
    path = format_1 / "killed/run.db"
    before = printed_now(cli, path)["rows"]
    cli("resume", path, "--workers=1")
    now, then = printed_now(cli, path), json.loads(path.with_name("resumed.json").read_text())
    assert now["rows"][: len(before)] == before
    assert [row["score"] for row in now["rows"]] == [row["score"] for row in then["rows"]]
    cli("verify", path)


@pytest.mark.parametrize("name", ["evolution.db", "flocking.db", "sweep.db"])
def test_an_entrant_can_be_added_and_removed_again(cli, format_1, name):
    path, newcomer = format_1 / name, "boids" if name == "flocking.db" else "cooperator"
    before = printed_now(cli, path)["rows"]
    cli("add", path, f"new={newcomer}", "--workers=1")
    assert "new" in {row["entrant"] for row in printed_now(cli, path)["rows"]}
    cli("remove", path, "new", "--workers=1")
    assert printed_now(cli, path)["rows"] == before
    cli("verify", path)


def test_an_agent_whose_module_has_moved_can_be_debugged(cli, format_1):
    path = format_1 / "flocking.db"
    match = printed_now(cli, path)["rows"][0]["match"]
    assert cli("debug", path, match, "tracker").stdout == f"tracker, match {match}: no fault\n"


def test_a_contest_goes_on_with_its_tickets_and_uploads(cli, format_1):
    ticket = (format_1 / "contest/ticket").read_text()
    words = "uav", "cbba", "ace", "--seeds=2", "--set=scenario=paper", "--set=episodes=2"
    with Server(format_1, *words) as server:
        server.start()
        assert all(not server.played(label).faults for label in ("ace", "ann", "cbba"))
        assert "ann" in cli("standings", "--ticket", ticket).stdout
    cli("verify", format_1 / "contest")


@pytest.fixture
def format_2(workspace):
    return Path(shutil.copytree(STORED / "format-2", "copy"))


def test_a_removed_entrant_comes_back_to_its_stored_matches(cli, format_2):
    path = format_2 / "run.db"
    cli("verify", path)
    with Reader(path) as reader:
        stored_matches = reader.count()
    cli("add", path, "defector", "--workers=1")
    assert "defector" in [line.entrant for line in load(path).standings]
    with Reader(path) as reader:
        assert reader.count() == stored_matches


def test_a_contest_keeps_its_uploads_its_closing_times_and_its_tickets(cli, format_2):
    folder = format_2 / "contest"
    cli("verify", folder)
    with ContestReader(folder) as reader:
        assert reader.closes() == datetime(2100, 1, 1, tzinfo=UTC)
        assert reader.closes("cy") == datetime(2100, 2, 1, tzinfo=UTC)
    with Server(format_2, "dilemma", "--set=rounds=5", "--seeds=2") as server:
        server.start()
        lines = cli("uploads", "--ticket", (folder / "ticket").read_text()).stdout.splitlines()
    assert [line.split()[4:6] for line in lines[1:]] == [
        ["agent.py", "passed"],
        ["bad.py", "failed:"],
        ["noter.py", "passed,"],
    ]
