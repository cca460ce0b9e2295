"""What authors do every day works when confined, and what cannot work says why."""

import json
import os
import subprocess
import sys
import sysconfig
from pathlib import Path

import pytest

from arena.testing import play
from tests.processes import arena

ONE_ROUND = {"rounds": 1}


def confined(agent):
    return play("dilemma", [agent, "cooperator"], host="confined", rules=ONE_ROUND, move_time=60)


def test_the_standard_library_works(write_agent):
    body = """
        async def slowly():
            return await asyncio.to_thread(sum, [1, 2])
        assert asyncio.run(slowly()) == 3
        shutil.copy(__file__, "one"), shutil.copy2("one", "two")
        os.mkdir("folder"), shutil.move("two", "folder"), shutil.copytree("folder", "again")
        assert open("again/two").read() == open(__file__).read()
        with ThreadPool(3) as pool:
            assert pool.map(abs, [-1, -2]) == [1, 2]
        with tempfile.TemporaryDirectory() as folder, mmap.mmap(-1, 1 << 20) as block:
            pathlib.Path(folder, "file").touch()
            block[0] = 1
        with sqlite3.connect("memory.db") as database:
            database.execute("create table seen (move)")
        assert time.process_time() >= time.thread_time() - 0.1 > -0.1
        threading.Thread(target=self.note, kwargs={"done": 1}).run()
    """
    top = """
        import asyncio, mmap, pathlib, shutil, sqlite3, tempfile, threading
        from multiprocessing.pool import ThreadPool
    """
    seat = confined(write_agent(body, top=top)).seats[0]
    assert (seat.fault, seat.log, seat.metrics["done"]) == (None, "", 1)


def test_k_means_works(write_agent):
    body = """
        labels = KMeans(2, n_init=1, random_state=0).fit_predict([[0], [1], [10], [11]])
        assert labels[0] == labels[1] != labels[2] == labels[3]
    """
    seat = confined(write_agent(body, top="from sklearn.cluster import KMeans")).seats[0]
    assert seat.fault is None, seat.log


def test_many_idle_threads_cost_no_memory(write_agent):
    body = """
        def idle(): kept = bytes(1000); time.sleep(60)
        for _ in range(63): threading.Thread(target=idle, daemon=True).start()
        self.kept = np.ones(200 << 20, np.uint8), np.zeros(1500 << 20, np.uint8)
        time.sleep(0.2)
    """
    seat = confined(write_agent(body, top="import threading")).seats[0]
    assert seat.fault is None, seat.log
    assert 200 << 20 < seat.usage.memory < 300 << 20


@pytest.mark.parametrize(
    ("body", "advice"),
    [
        ("import socket; socket.socket()", "Confinement forbids the network"),
        (
            "import subprocess; subprocess.run([sys.executable])",
            "forbids the network, sockets, new",
        ),
        ("open(__file__ + '.log', 'w')", "write to a plain name such as 'notes.txt'"),
        ("bytearray(1 << 40)", "raise the limit with --memory"),
    ],
)
def test_the_log_names_confinement_and_the_remedy(write_agent, body, advice):
    log = confined(write_agent(body)).seats[0].log
    assert log.startswith("Traceback")
    assert advice in log.splitlines()[-1]


def faults_of(agent, **options):
    words = ["--seeds", "1", "--set", "rounds=1", "--workers", "1", "--json"]
    standings = json.loads(arena("run", "dilemma", agent, "random", *words, **options).stdout)
    return [line["faults"] for line in standings["standings"]]


def test_libraries_on_pythonpath_are_public_and_the_working_folder_is_not(write_agent, workspace):
    for name in ("lib/single.py", "lib/package/__init__.py", "local/__init__.py", "rival.py"):
        (workspace / name).parent.mkdir(parents=True, exist_ok=True)
        (workspace / name).write_text("VALUE = 1")
    (workspace / "lib/marks.csv").touch()
    body = f"""
        assert single.VALUE == package.VALUE == local.VALUE == 1
        for secret in ("rival.py", "lib/marks.csv", ""):
            try: os.open(os.path.join({str(workspace)!r}, secret), os.O_RDONLY)
            except PermissionError: continue
            raise AssertionError(secret)
    """
    agent = write_agent(body, top="import local, package, single")
    assert faults_of(agent, env=os.environ | {"PYTHONPATH": "lib:."}) == [{}, {}]


def test_a_package_whose_files_are_links_is_public(write_agent, workspace, tmp_path_factory):
    store, venv = tmp_path_factory.mktemp("store"), tmp_path_factory.mktemp("venv")
    subprocess.run([sys.executable, "-m", "venv", "--without-pip", venv], check=True)
    site, ours = next(venv.glob("lib/*/site-packages")), sysconfig.get_path("purelib")
    (site / "ours.pth").write_text(f"import site; site.addsitedir({ours!r})")
    files = {"linked/__init__.py": "VALUE = 1", "linked-1.dist-info/METADATA": "Name: linked"}
    for name, text in files.items():
        for folder in (store, site):
            (folder / name).parent.mkdir()
        (store / name).write_text(text)
        (site / name).symlink_to(store / name)
    agent = write_agent("assert linked.VALUE == 1", top="import linked")
    command = [venv / "bin/python", "-P", "-m", "arena_tui", "check", "dilemma", agent]
    done = subprocess.run(command, capture_output=True, text=True, cwd=Path.cwd())
    assert done.returncode == 0, done.stdout + done.stderr
