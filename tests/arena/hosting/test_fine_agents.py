"""Agents that are unusual, and must play all the same."""

import os
import subprocess
import sys
import textwrap
import zipfile
from pathlib import Path

import pytest

from arena import Agent
from arena.testing import play
from arena_tournaments import run
from arena_tournaments.running.pool import cores


def scores(*entrants, host="auto", **options):
    seats = play("dilemma", entrants, rules={"rounds": 10}, host=host, **options).seats
    assert [(seat.fault, seat.log) for seat in seats] == [(None, "")] * 2
    return [seat.score for seat in seats]


@pytest.mark.parametrize("host", ["inline", "process", "confined"])
def test_numpy_values_bools_and_lists_are_actions(write_agent, host):
    spellings = "np.int64(1), np.float32(1), True, np.True_, [1], (1,), np.ones(1), np.array(1)"
    agent = write_agent(f"return [{spellings}][move % 8]")
    assert scores(agent, "cooperator", host=host) == [50, 0]


def test_slow_imports_do_not_count_against_moves(write_agent):
    assert scores(write_agent(top="time.sleep(2)"), "cooperator", move_time=0.05) == [30, 30]


def test_waiting_for_a_core_is_free(write_agent):
    think = "end = time.process_time() + 0.005\nwhile time.process_time() < end: pass"
    agent, workers = write_agent(think), min(4 * cores(), 16)
    options = {"move_time": 0.1, "match_time": 0.15, "rules": {"rounds": 15}}
    results = run("dilemma", [agent, agent], seeds=workers, workers=workers, **options)
    assert [line.faults for line in results.standings] == [{}, {}]


@pytest.mark.parametrize("host", ["inline", "confined"])
def test_each_folder_uses_its_own_helper(write_agent, host):
    for name, move in [("kind", 0), ("mean", 1)]:
        write_agent("return helper.MOVE", f"{name}/agent.py", top="import helper")
        Path(name, "helper.py").write_text(f"MOVE = {move}")
    assert scores("kind", "mean", host=host) == [0, 50]


def test_late_imports_and_data_files_work_from_elsewhere(write_agent, workspace, monkeypatch):
    body = "from .tools import late\nreturn late.read(os.path.dirname(__file__) + '/data/move.txt')"
    folder = workspace / "Zoë's work" / "final version"
    write_agent(body, folder / "agent.py")
    for name, text in [
        ("data/move.txt", "1"),
        ("tools/late.py", "read = lambda p: int(open(p).read())"),
    ]:
        (folder / name).parent.mkdir()
        (folder / name).write_text(text)
    with zipfile.ZipFile("été 2.zip", "w") as archive:
        for path in folder.rglob("*"):
            archive.write(path, path.relative_to(folder.parent))
        archive.writestr("__MACOSX/final version/._agent.py", b"\0\5")
    monkeypatch.chdir("/")
    assert scores(str(folder), workspace / "été 2.zip") == [10, 10]


@pytest.mark.parametrize(
    "source",
    [
        """
        from arena_dilemma.agents import Cooperator
        class Mine(Cooperator):
            def act(self, observation): return helper()
        def helper(): return 1
        Alias = Mine
        """,
        """
        from arena import Agent
        class Base(Agent):
            move = 1
        class Mine(Base):
            def act(self, observation): return self.move
        if __name__ == "__main__": raise SystemExit
        """,
        """
        from __future__ import annotations
        import dataclasses, random, arena
        @dataclasses.dataclass(frozen=True, slots=True)
        class Mine(arena.Agent):
            move: int = 1
            def act(self, observation): return random.choice([self.move])
        """,
    ],
    ids=["imported base", "own base", "frozen dataclass"],
)
def test_the_agent_is_found_in_a_file_saved_on_windows(workspace, source):
    Path("random.py").write_text(textwrap.dedent(source), "utf-8-sig", newline="\r\n")
    assert scores("random.py", "cooperator") == [50, 0]


def test_one_of_several_agents_is_named_and_never_guessed(write_agent):
    path = write_agent(top="class Other(Agent):\n    def act(self, o): return 1")
    assert scores(f"{path}:Other", f"{path}:Mine") == [50, 0]
    fault = play("dilemma", [path, "random"]).seats[0].fault
    assert "mine.py has several agents (Other, Mine)" in fault.reason


def test_a_module_outside_the_installation_travels_as_a_submission(write_agent, monkeypatch):
    write_agent("return 1", "lib/loose_bots/mean.py")
    Path("lib/loose_bots/__init__.py").touch()
    monkeypatch.syspath_prepend("lib")
    assert scores("loose_bots.mean:Mine", "cooperator") == [50, 0]
    assert "loose_bots" not in sys.modules


def test_an_installed_agent_is_confined_and_recorded_by_version(workspace):
    site = workspace / "site"
    (site / "bots-1.2.dist-info").mkdir(parents=True)
    (site / "bots-1.2.dist-info/METADATA").write_text("Name: bots\nVersion: 1.2\n")
    (site / "bots-1.2.dist-info/entry_points.txt").write_text("[arena]\nbots = bots\n")
    (site / "bots").mkdir()
    (site / "bots/__init__.py").write_text(
        "from arena import *\n@hookimpl\n"
        "def arena_agents(): return [AgentEntry('dilemma', 'nosy', 'bots.nosy:Nosy', '')]"
    )
    (site / "bots/nosy.py").write_text(
        f"import arena\nclass Nosy(arena.Agent):\n def act(self, o): open('{workspace}/r.db')"
    )
    script = """
        from arena_tournaments import run
        from arena_tournaments.store.reader import Reader
        reader = Reader(run("dilemma", ["nosy", "random"], seeds=1, out="r.db").path)
        print(reader.entrants()[0].source.content, next(reader.logs()).fault.reason)
    """
    command = [sys.executable, "-c", textwrap.dedent(script)]
    output = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(site)}, text=True)
    assert output.startswith("bots==1.2 move 1: PermissionError")


def test_building_on_one_of_our_compiled_agents_compiles_nothing_again(workspace):
    Path("mine.py").write_text(
        "import os\nfrom arena_appraisal.agents.ams import Ams\n# from arena_uav.absent import x\n"
        "class Mine(Ams):\n    def finish(self, outcome): self.note(cached=len(os.listdir()))"
    )
    mine, _ = play("appraisal", ["mine.py", "honest"], rules={"steps": 3}, host="auto").seats
    assert (mine.fault, mine.metrics["cached"]) == (None, 0)


def always(move):
    class Made(Agent):
        choose = staticmethod(lambda: move)

        def act(self, observation):
            return self.choose()

    return Made


def test_classes_from_a_factory_reach_two_workers(workspace):
    results = run("dilemma", [always(0), always(1)], seeds=2, workers=2)
    assert [(line.entrant, line.score) for line in results.standings] == [
        ("Made-2", 1000),
        ("Made", 0),
    ]


def test_a_script_needs_no_main_guard_and_brings_its_own_modules(workspace):
    Path("choices.py").write_text("def choose(): return 1")
    script = """
        import choices
        from arena import Agent
        from arena_tournaments import run
        class Mine(Agent):
            def act(self, observation): return choices.choose()
        print(run("dilemma", [Mine, "cooperator"], seeds=2, workers=2).standings[0]["score"])
    """
    Path("script.py").write_text(textwrap.dedent(script))
    assert subprocess.check_output([sys.executable, "script.py"]) == b"1000.0\n"


def test_scipy_numba_threads_and_scratch_files_work_confined(write_agent):
    top = """
        import concurrent.futures, json, sqlite3, tempfile
        import numba, scipy.linalg
        from scipy import stats
        @numba.njit("i8(i8)", cache=True)
        def double(x): return 2 * x
    """
    body = """
        with concurrent.futures.ThreadPoolExecutor(2) as pool, tempfile.TemporaryFile("w+") as file:
            json.dump(pool.submit(double, 2).result(), file)
            file.seek(0)
            return round(scipy.linalg.det(np.eye(3) * json.load(file)) / 32 * stats.norm.cdf(0))
    """
    assert scores(write_agent(body, top=top), "cooperator") == [50, 0]
