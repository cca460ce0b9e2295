"""A real Dask cluster of two worker processes on loopback."""

import json
import os
import signal
import socket
import subprocess
import sys
from pathlib import Path

import pytest

from arena_tournaments import run
from arena_tournaments.file_feed import FileFeed
from tests.processes import children, eventually
from tests.tournaments.live.held import HELD_DILEMMA, frame_at, held_run
from tests.tournaments.server.contest import Server

distributed = pytest.importorskip("distributed")

OPTIONS = {"seeds": 6, "seed": 7, "rules": {"rounds": 5}}


@pytest.fixture
def cluster(workspace):
    with distributed.LocalCluster(
        n_workers=2,
        threads_per_worker=1,
        host="127.0.0.1",
        protocol="tcp",
        dashboard_address=None,
        scheduler_kwargs={"dashboard": False, "dashboard_address": "127.0.0.1:0"},
        local_directory=str(workspace),
    ) as cluster:
        yield cluster


def test_a_cluster_gives_the_local_digest_though_a_worker_is_killed(
    cluster, write_agent, workspace
):
    (workspace / "secret").touch()
    peek = f"""
        try:
            open({str(workspace / "secret")!r})
        except PermissionError:
            return random.randrange(2)
        raise SystemExit("it is not confined")
    """
    entrants = [write_agent(peek), "random", "tit-for-tat"]
    victims = [cluster.workers[0].pid]

    def kill_one(stage, done, planned):
        if 0 < done < planned and victims:
            os.kill(victims.pop(), signal.SIGKILL)

    address = cluster.scheduler_address
    spread = run("dilemma", entrants, cluster=address, progress=kill_one, **OPTIONS)
    assert not victims
    assert not any(line.faults for line in spread.standings)
    assert spread.matches == 36
    assert spread.digest == run("dilemma", entrants, workers=1, **OPTIONS).digest


def test_a_server_plays_its_uploads_on_the_cluster(cluster, cli, write_agent, workspace):
    words = "dilemma", "cooperator", "--seeds", 2, "--cluster", cluster.scheduler_address
    with Server(workspace, *words) as server:
        server.start()
        cli("submit", write_agent("return 1"), "--ticket", server.invite("ann"))
        assert server.played("ann", 4).score == 1000
        server.rest()
        assert children(server.process.pid) == []


def test_a_match_on_the_cluster_shows_while_it_is_played(cluster, write_agent):
    write_agent(HELD_DILEMMA)
    with held_run("--cluster", cluster.scheduler_address) as process:
        feed = FileFeed("run.db")
        first = frame_at(feed, 2)
        Path("go-2").touch()
        assert sorted(frame_at(feed, 4, first.id).view.frames[-1].scores) == [0, 20]
        Path("go-4").touch()
        assert process.wait() == 0
    assert feed.live() is None


def test_a_missing_scheduler_is_named_before_any_file_is_made(cli, workspace, monkeypatch):
    monkeypatch.setattr("arena_tournaments.running.dask_pool.REACH_SECONDS", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        address = f"tcp://127.0.0.1:{closed.getsockname()[1]}"
        assert "no Dask scheduler" in cli("run", "dilemma", "--cluster", address, status=2).stderr
    assert not list(workspace.iterdir())


def test_a_scheduler_without_arena_is_named_in_one_line(workspace, cli):
    (workspace / "site").mkdir()
    for path in Path(distributed.__file__).parents[1].iterdir():
        if "arena" not in path.name:
            (workspace / "site" / path.name).symlink_to(path)
    words = "-S -m distributed.cli.dask_scheduler --host 127.0.0.1 --port 0 --no-dashboard"
    words += " --dashboard-address 127.0.0.1:0 --scheduler-file scheduler.json"
    environment = os.environ | {"PYTHONPATH": "site"}
    with subprocess.Popen([sys.executable, *words.split()], env=environment) as scheduler:
        try:
            file = Path("scheduler.json")
            eventually(lambda: file.exists() and file.read_text().endswith("}"))
            address = json.loads(file.read_text())["address"]
            error = cli("run", "dilemma", "--cluster", address, status=2).stderr
        finally:
            scheduler.kill()
    assert error.endswith(f"scheduler at {address} needs Arena installed, as its workers do\n")
    assert not Path("results").exists()
