"""Whatever stops a run, resuming ends with the results of an unbroken one."""

import json
import os
import random
import resource
import signal
import sqlite3
import subprocess
import time
from contextlib import closing, suppress
from pathlib import Path

import pytest

from arena_tournaments import InputError, load, resume, run
from arena_tournaments.store.reader import Reader
from tests.processes import ARENA, arena, children, descendants, eventually, is_alive


def stored():
    with suppress(InputError), Reader("broken.db") as reader:
        return reader.count()
    return 0


@pytest.fixture
def start(workspace):
    """Starts the command with its temporary files in `temp`."""
    (workspace / "temp").mkdir()
    started = []

    def start(*words):
        environment = os.environ | {"TMPDIR": str(workspace / "temp")}
        options = {"env": environment, "stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
        started.append(subprocess.Popen([*ARENA, *map(str, words)], text=True, **options))
        return started[-1]

    yield start
    for process in started:
        process.kill()
        process.communicate()


def assert_nothing_is_left(pids):
    eventually(lambda: not any(map(is_alive, pids)))
    assert list(Path("temp").iterdir()) == []


def test_twenty_kills_end_with_the_unbroken_digest(write_agent, start):
    # The agent dawdles while `slow` exists, so that the kills land before the run is over.
    Path("slow").touch()
    dawdle = f"if move == 1 and os.path.exists({str(Path('slow').resolve())!r}): time.sleep(0.1)"
    agent = write_agent(f"{dawdle}\nreturn random.randrange(2)")
    words = ["run", "dilemma", agent, "random", "tit-for-tat", "--seed=3", "--seeds=60"]
    words += ["--set=rounds=10", "--move-time=60", "--workers=2"]
    runner, luck, seen = start(*words, "--out=broken.db"), random.Random(0), []
    eventually(Path("broken.db").exists)
    for kill in range(20):
        before = stored()
        eventually(lambda before=before, kill=kill: stored() > before or kill % 5 == 4)
        time.sleep(luck.uniform(0, 0.1))
        victim = runner.pid
        if kill % 2:
            victim = luck.choice(eventually(lambda runner=runner: children(runner.pid)))
        seen += descendants(runner.pid)
        assert runner.poll() is None
        os.kill(victim, signal.SIGKILL)
        if victim == runner.pid:
            runner.wait()
            runner = start("resume", "broken.db", "--json", "--workers=2")
    Path("slow").unlink()

    resumed = json.loads(runner.communicate()[0])
    assert resumed == json.loads(arena(*words, "--json").stdout)
    assert not any(line["faults"] for line in resumed["standings"])
    assert_nothing_is_left(seen)
    with closing(sqlite3.connect("broken.db")) as db:
        counts = [
            db.execute(f"SELECT count(*) FROM {t}").fetchone() for t in ("matches", "replays")
        ]
    assert counts == [(360,), (360,)]


@pytest.mark.parametrize("workers", [1, 2])
@pytest.mark.parametrize("blow", [signal.SIGINT, signal.SIGKILL])
def test_no_agent_outlives_the_runner(write_agent, start, blow, workers):
    agent = write_agent("open('thinking', 'w')\nwhile True: pass")
    runner = start("run", "dilemma", agent, "--move-time=600", "--workers", workers, "--out=r.db")
    eventually(lambda: list(Path("temp").glob("*/*/thinking")))
    family = descendants(runner.pid)
    runner.send_signal(blow)
    errors = runner.communicate()[1]
    assert_nothing_is_left(family)
    if blow == signal.SIGINT:
        assert (runner.returncode, "Traceback" in errors) == (130, False)
        assert "Go on with: arena resume r.db" in errors


def test_a_killed_template_is_nobodys_fault(write_agent, start):
    gate = str(Path("go").resolve())
    agent = write_agent(
        f"open('waiting', 'w')\nwhile not os.path.exists({gate!r}): time.sleep(0.01)"
    )
    runner = start(
        "run", "dilemma", agent, "random", "--seeds=1", "--move-time=600", "--workers=1", "--json"
    )
    eventually(lambda: list(Path("temp").glob("*/*/waiting")))
    family = descendants(runner.pid)
    os.kill(family[0], signal.SIGKILL)
    Path(gate).touch()
    assert [line["faults"] for line in json.loads(runner.communicate()[0])["standings"]] == [{}, {}]
    assert_nothing_is_left(family)


def test_a_full_disk_is_a_clear_error_and_the_file_resumes(workspace):
    def little_room():
        resource.setrlimit(resource.RLIMIT_FSIZE, (400_000, 400_000))

    words = ["run", "dilemma", "--seed=3", "--seeds=20", "--workers=1", "--out=broken.db"]
    failed = arena(*words, status=1, preexec_fn=little_room)
    assert "If the disk is full, make room" in failed.stderr
    assert "Traceback" not in failed.stderr
    assert 0 < load("broken.db").matches < 240
    assert (
        resume("broken.db", workers=1).digest == run("dilemma", seed=3, seeds=20, workers=1).digest
    )


def stop_after(stage, count):
    def progress(now, done, planned):
        if (now, done) == (stage, count):
            raise KeyboardInterrupt

    return progress


def test_resume_plays_the_submission_as_it_entered(write_agent):
    entrants = [write_agent("return 1"), "cooperator"]
    with pytest.raises(KeyboardInterrupt):
        run("dilemma", entrants, seeds=2, workers=1, out="r.db", progress=stop_after("matches", 1))
    write_agent("return 0")
    assert (load("r.db").matches, load("r.db").finished) == (1, False)
    first = resume("r.db", workers=1).standings[0]
    assert (first.entrant, first.score, first.matches) == ("mine", 1000, 4)


def test_a_product_of_practice_is_stored_and_not_made_again(workspace):
    Path("learner.py").write_text(
        "import os, arena\nclass Learner(arena.Agent):\n"
        "    def practise(self, task): self.note(made=(n := os.getpid())); return str(n).encode()\n"
        "    def act(self, o): self.note(used=int(self.seat.product)); raise SystemExit\n"
    )
    options = {"format": "solo", "seeds": 1, "workers": 1, "out": "r.db"}
    with pytest.raises(KeyboardInterrupt):
        run("mountain-car", ["learner.py"], progress=stop_after("practice", 1), **options)
    stages = set()
    (line,) = resume("r.db", workers=1, progress=lambda stage, *_: stages.add(stage)).standings
    assert stages == {"matches"}
    assert line.metrics["made"] == line.metrics["used"] > 0


def test_no_run_overwrites_results(cli):
    cli("run", "dilemma", "--seeds=1", "--workers=1", "--out=r.db")
    before = Path("r.db").read_bytes()
    assert "r.db exists already" in cli("run", "dilemma", "--out=r.db", status=2).stderr
    cli("resume", "r.db")
    assert Path("r.db").read_bytes() == before
    assert [path.name for path in Path().iterdir()] == ["r.db"]
    assert len({run("dilemma", seeds=1, workers=1).path for _ in range(3)}) == 3
