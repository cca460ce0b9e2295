"""The organiser's limits on size, and the machine's own."""

import errno
import json
import os
import resource
import tomllib
from pathlib import Path

import pytest

from arena.errors import InputError, StoppedError
from arena.limits import MIB, Resources
from arena.match import perform
from arena.plans.conditions import read_resources
from arena.testing import play
from arena_tournaments import resume, run
from arena_tournaments.running import memory_budget
from arena_tournaments.settings.to_toml import recipe
from arena_tournaments.store.reader import Reader
from tests.tournaments.server.contest import Server

QUICK = {"seeds": 1, "workers": 1, "rules": {"rounds": 1}, "move_time": 60}


def faults(results, label="mine"):
    return next(line.faults for line in results.standings if line.entrant == label)


def test_sizes_are_read_as_people_write_them():
    assert read_resources("4GiB", " 500 mb", 64) == Resources(2**32, 500 * 2**20, 2**26)
    assert read_resources("1.5G", "2048k", "1") == Resources(3 * 2**29, 2**21, 2**20)


@pytest.mark.parametrize(
    ("option", "message"),
    [
        ({"memory": "lots"}, "option memory: 'lots' is not a size, such as 512MiB"),
        ({"memory": 4}, "option memory: 4 MiB is not from 32 MiB"),
        ({"scratch": -1}, "option scratch: -1 is not a size"),
        ({"submission_size": "1GiB"}, "1GiB is not from 1 MiB to 512 MiB"),
    ],
)
def test_a_wrong_size_is_refused(workspace, option, message):
    with pytest.raises(InputError, match=message):
        run("dilemma", **option)


@pytest.mark.parametrize(
    ("body", "option"),
    [
        ("self.kept = np.ones(100 << 20, np.uint8)", "memory"),
        ("np.ones(100 << 20, np.uint8)", "memory"),
        ("for name in 'abcde': open(name, 'wb').write(bytes(20 << 20))", "scratch"),
    ],
)
def test_a_lower_limit_binds_however_short_the_match(write_agent, body, option):
    agent = write_agent(body)
    results = run("dilemma", [agent, "random"], **QUICK, **{option: "64MiB"})
    assert list(faults(results)) == ["exit"]
    with Reader(results.path) as reader:
        assert "over 64 MiB" in next(reader.logs()).fault.reason
        assert tomllib.loads(recipe(reader.settings()))[option] == 64


def test_higher_limits_let_a_large_agent_play(write_agent, cli):
    body = """
        assert os.path.getsize("weights") == 45_000_000
        self.kept = np.zeros(3 << 30, np.uint8)
        with open("table", "wb") as table: table.truncate(200 << 20)
    """
    write_agent(body, "mine/agent.py")
    Path("mine/weights").write_bytes(os.urandom(45_000_000))
    assert "--submission-size" in cli("run", "dilemma", "mine", status=2).stderr
    Path("big.toml").write_text(
        'arena = "dilemma"\nmemory = "4 GiB"\nscratch = 256\nseeds = 1\nrules = {rounds = 1}'
    )
    words = ["run", "big.toml", "mine", "random", "--submission-size=50MB", "--workers=1", "--json"]
    assert [line["faults"] for line in json.loads(cli(*words).stdout)["standings"]] == [{}, {}]


@pytest.mark.parametrize(("available", "overlap"), [(200 * MIB, False), (2**40, True)])
def test_only_as_many_matches_start_as_fit(write_agent, workspace, monkeypatch, available, overlap):
    monkeypatch.setattr(memory_budget, "available_memory", lambda: available)
    body = f"""
        self.kept, mark = np.ones(100 << 20, np.uint8), {str(workspace)!r} + f"/{{os.getpid()}}.on"
        open(mark, "w").close()
        for _ in range({1000 if overlap else 10}):
            if len(glob.glob({str(workspace)!r} + "/*.on")) > 1:
                open({str(workspace / "overlap")!r}, "w").close()
            if os.path.exists({str(workspace / "overlap")!r}): break
            time.sleep(0.02)
        os.unlink(mark)
    """
    options = QUICK | {"seeds": 2, "workers": 2, "host": "process", "format": "round-robin"}
    assert faults(run("dilemma", [write_agent(body, top="import glob"), "random"], **options)) == {}
    assert Path("overlap").exists() == overlap


def test_a_low_soft_limit_on_descriptors_is_raised(write_agent):
    entrants, limit = [write_agent(), write_agent(name="other.py")], resource.RLIMIT_NOFILE
    soft, hard = resource.getrlimit(limit)
    resource.setrlimit(limit, (len(os.listdir("/proc/self/fd")) + 8, hard))  # noqa: PTH208
    try:
        seats = play("dilemma", entrants, host="auto", rules={"rounds": 1}).seats
    finally:
        resource.setrlimit(limit, (soft, hard))
    assert [seat.fault for seat in seats] == [None, None]


def test_a_shortage_that_lasts_stops_the_run_and_stores_nothing(write_agent, monkeypatch):
    def no_pipe():
        raise OSError(errno.EMFILE, "Too many open files")

    monkeypatch.setattr(perform, "RETRY_SECONDS", (0, 0))
    with monkeypatch.context() as shortage:
        shortage.setattr(os, "pipe", no_pipe)
        with pytest.raises(StoppedError, match="too many files are open"):
            run("dilemma", [write_agent(), "random"], out="r.db", **QUICK)
    assert faults(resume("r.db", workers=1)) == {}


def test_a_server_takes_uploads_up_to_its_own_limit(write_agent, workspace, cli):
    write_agent(name="mine/agent.py")
    words = "dilemma", "--submission-size=70", "--no-field", "--set=rounds=1"
    with Server(workspace, *words) as server:
        server.start()
        ticket = server.invite("ann")
        Path("mine/weights").write_bytes(os.urandom(71 * MIB))
        assert "over 70 MiB" in cli("submit", "mine", "--ticket", ticket, status=2).stderr
        os.truncate("mine/weights", 67 * MIB)
        cli("submit", "mine", "--ticket", ticket)
