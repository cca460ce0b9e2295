"""Limits bind what is really held, and nothing lasts from one match to the next."""

import json
import os
import subprocess
import sys

import pytest

from arena.testing import play
from tests.arena.hosting.test_confinement import arena_folder, as_user  # noqa: F401
from tests.processes import ARENA
from tests.programs import write_program

C_LIBRARY = """
    import ctypes, mmap, threading
    libc = ctypes.CDLL(None)
    libc.mmap.restype = ctypes.c_void_p
    def map_a_page_of(size):
        with open("file", "w+b") as file:
            file.write(bytes(size))
            file.flush()
            libc.mmap(None, 4096, mmap.PROT_READ, mmap.MAP_SHARED, file.fileno(), 0)
        os.unlink("file")
"""


@pytest.mark.parametrize(
    ("body", "reason"),
    [
        ("self.kept = mmap.mmap(-1, 512 << 20)", "Cannot allocate memory"),
        ("self.kept = [mmap.mmap(-1, 60 << 20) for _ in range(40)]", "over 2,048 MiB of memory"),
        ("map_a_page_of(70 << 20), map_a_page_of(70 << 20)", "over 128 MiB to disk"),
        (
            "threading.Thread(target=time.sleep, args=[60]).start(); libc.pthread_exit(9)",
            "it took over 2 s for a move",
        ),
    ],
    ids=["large shared memory", "much shared memory", "mapped files", "no main thread"],
)
def test_nothing_can_be_held_out_of_sight(write_launched, launch, body, reason):
    if launch == "build" and "pthread_exit" in body:
        pytest.skip("it would wait a minute for the limit on builds, which has a test of its own")
    agent = write_launched(f"{body}\ntime.sleep(60)", top=C_LIBRARY)
    limit = 2 if "pthread_exit" in body else 50
    mine, rival = play("dilemma", [agent, "random"], host="confined", move_time=limit).seats
    assert reason in mine.fault.reason
    assert rival.fault is None


def test_only_its_own_cpu_clocks_can_be_read(write_launched):
    body = """
        time.process_time()
        if 'build' not in sys.argv: time.clock_gettime(~os.getpid() << 3 | 2)
        time.clock_gettime(time.pthread_getcpuclockid(threading.get_ident()))
        self.note(own=1)
        time.clock_gettime(~TEST << 3 | 2)
    """
    agent = write_launched(body, top=f"import threading\nTEST = {os.getpid()}")
    seat = play("dilemma", [agent, "random"], host="confined").seats[0]
    assert seat.metrics["own"] == 1
    assert "PermissionError" in seat.fault.reason


@pytest.mark.parametrize("user", ["this user", "an ordinary user", "one that cannot mount"])
@pytest.mark.parametrize("place", ["its own file", "a library's file"])
@pytest.mark.parametrize("launch", ["agent", "program"])  # A build has no earlier match.
def test_reading_a_file_leaves_no_trace(write_agent, launch, arena_folder, user, place):  # noqa: F811
    prefix = as_user() if user == "an ordinary user" else []
    if user == "one that cannot mount" and as_user():
        prefix = ["setpriv", "--bounding-set=-sys_admin"]
    probe = "from arena.hosting.sandbox.access_times import *; exit(not namespaces())"
    if place != "its own file" and subprocess.call([*prefix, sys.executable, "-c", probe]):
        pytest.skip("this user can make no mount namespace here")
    for path in (arena_folder / "mine/data.txt", arena_folder / "lib/package/__init__.py"):
        path.parent.mkdir(parents=True)
        path.write_text("1")
        os.utime(path, (0, 1))
    folder = "os.path.dirname(os.path.realpath(__file__))"
    file = f"{folder} + '/data.txt'" if place == "its own file" else repr(str(path))
    body = f"""
        status = os.stat({file})
        self.note(traces=status.st_atime_ns > status.st_mtime_ns)
        time.sleep(0.02)
        open({file}).read()
    """
    if launch == "agent":
        write_agent(body, "mine/agent.py")
    else:
        write_program(launch, body)
    words = ["run", "dilemma", "mine", "random", "--seeds=1", "--set=rounds=1", "--workers=1"]
    output = subprocess.check_output(
        [*prefix, *ARENA, *words, "--json"], env=os.environ | {"PYTHONPATH": "lib"}
    )
    (mine,) = (line for line in json.loads(output)["standings"] if line["entrant"] == "mine")
    assert (mine["faults"], mine["metrics"]["traces"]) == ({}, 0)
