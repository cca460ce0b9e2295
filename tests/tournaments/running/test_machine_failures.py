"""What the machine does to a run is never an agent's fault. The test signals only its own run."""

import json
import os
import signal
import subprocess
import sys
import time
from contextlib import ExitStack, suppress
from pathlib import Path

import pytest

from arena.testing import play
from arena_tournaments import run
from tests.processes import ARENA, arena, descendants, eventually

SMALL_DISK = [
    "unshare",
    "-Urm",
    "sh",
    "-c",
    'mount -t tmpfs -o size=8m none temp && exec "$@"',
    "-",
]


def signal_all(pids, number):
    for pid in pids:
        with suppress(ProcessLookupError):
            os.kill(pid, number)


def agents_of(runner):
    """The processes of this run that work in a scratch folder."""
    found = []
    for pid in descendants(runner.pid):
        with suppress(OSError):
            if "scratch-" in Path(f"/proc/{pid}/cwd").readlink().name:
                found.append(pid)
    return found


def test_busy_cores_pauses_kills_and_a_full_disk_change_nothing(write_agent, workspace):
    Path("temp").mkdir()
    if subprocess.run([*SMALL_DISK, "true"], capture_output=True).returncode:
        pytest.skip("this machine lets the test mount no small disk of its own")
    # It dawdles until the trouble is over. If a write fails, it plays otherwise, with no fault.
    body = f"""
        if os.path.exists({str(workspace / "trouble")!r}): time.sleep(0.03)
        try:
            with open("notes", "wb") as notes: notes.write(bytes(200_000))
        except OSError:
            return 1
    """
    words = ["run", "dilemma", write_agent(body), "random", "--seed=1", "--seeds=20", "--json"]
    words += ["--set=rounds=8", "--move-time=0.3", "--workers=2"]
    unbroken = json.loads(arena(*words).stdout)

    Path("trouble").touch()
    with ExitStack() as started:

        def start(*command, **options):
            process = started.enter_context(subprocess.Popen(command, **options))
            started.callback(process.kill)
            return process

        for _ in os.sched_getaffinity(0):
            start(sys.executable, "-S", "-c", "while True: pass")
        environment = os.environ | {"TMPDIR": str(workspace / "temp")}
        runner = start(*SMALL_DISK, *ARENA, *words, env=environment, stdout=subprocess.PIPE)
        for with_the_referee in (True, False, True):
            stopped = eventually(lambda: agents_of(runner))
            if with_the_referee:
                stopped = [runner.pid, *descendants(runner.pid)]
            signal_all(stopped, signal.SIGSTOP)
            time.sleep(0.5)
            signal_all(stopped, signal.SIGCONT)
        for number in (signal.SIGKILL, signal.SIGTERM):
            signal_all(eventually(lambda: agents_of(runner)), number)
            time.sleep(0.1)
        filler = Path(f"/proc/{runner.pid}/root{workspace}/temp/filler")
        eventually(lambda: agents_of(runner))
        with filler.open("wb", 0) as file:
            for _ in range(100):  # Matches that end give a little room back.
                with suppress(OSError):
                    file.write(bytes(8 << 20))
                time.sleep(0.005)
        filler.unlink()
        assert runner.poll() is None
        Path("trouble").unlink()
        broken = json.loads(runner.communicate()[0])
    assert [line["faults"] for line in broken["standings"]] == [{}, {}]
    assert broken == unbroken


@pytest.mark.parametrize(
    "escape",
    [
        "os.kill(os.getpid(), 9)",
        "os.kill(os.getpid(), 15)",
        "raise OSError(28, 'No space left on device')",
        "raise MemoryError",
        "import resource; resource.setrlimit(resource.RLIMIT_CPU, (0, 0))",
    ],
)
def test_an_agent_cannot_pass_its_own_end_off_as_the_machines(write_agent, escape):
    seat = play("dilemma", [write_agent(escape), "defector"], host="auto").seats[0]
    assert seat.fault.kind in ("exit", "crash")


def test_an_unconfined_agent_that_is_killed_plays_again_unless_it_always_is(write_agent, workspace):
    flag = str(workspace / "killed")
    once = f"if not os.path.exists({flag!r}): open({flag!r}, 'w'); os.kill(os.getpid(), 9)"
    entrants = [write_agent(once, "once.py"), write_agent("os.kill(os.getpid(), 9)", "always.py")]
    faults = {}
    for entrant in entrants:
        results = run("dilemma", [entrant, "random"], seeds=1, workers=1, host="process")
        faults |= {line.entrant: line.faults for line in results.standings}
    assert faults == {"once": {}, "always": {"exit": 2}, "random": {}}
