"""An arena in one file, or as a class in a notebook.

Loading one changes its process's registry, so these tests start processes.
"""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import pytest

from arena import InputError
from arena.catalogue.unpackaged import find_arena

EXAMPLE = (Path(__file__).parents[3] / "examples" / "race_to_20.py").read_text()
TRACE = "\nimport os\nif os.path.exists('armed'): open('ran', 'w').close()\n"


def python(*words, status=0):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True)
    assert done.returncode == status, done.stderr
    return done


def arena(*words, status=0):
    return python("-m", "arena_tui", *words, status=status)


def test_a_file_plays_in_workers_and_its_stored_code_runs_only_when_asked(workspace):
    Path("race.py").write_text(EXAMPLE + TRACE)
    Path("mine.py").write_text(
        "import race\n"
        "class Mine(race.Perfect):\n"
        "    def act(self, seen):\n"
        "        assert isinstance(seen, race.Observation)\n"
        "        return 2\n"
    )
    words = "--seeds", 2, "--seed", 1, "--workers", 2, "--out", "r.db", "--json"
    standings = json.loads(arena("run", "race.py", "mine.py", *words).stdout)["standings"]
    assert [line["faults"] for line in standings] == [{}] * 3
    assert standings[0]["entrant"] == "perfect"

    Path("race.py").unlink()
    Path("armed").touch()
    arena("report", "r.db")
    arena("extract", "r.db", "files")
    assert Path("files/_arena/race.py").read_text() == EXAMPLE + TRACE
    for command in (["verify", "r.db"], ["add", "r.db", "again=perfect"]):
        assert "--trust-arena" in arena(*command, status=2).stderr
    assert not Path("ran").exists()
    assert "All 12 matches" in arena("verify", "r.db", "--trust-arena").stdout
    assert Path("ran").exists()
    Path("files/cup.toml").write_text('arena = "_arena/race.py"\nseeds = 1\nhost = "confined"')
    assert "perfect" in arena("run", "files/cup.toml", "--trust-arena", "--workers", 1).stdout

    with closing(sqlite3.connect("r.db")) as db, db:
        db.execute("UPDATE blobs SET data = x'00'")
    assert "does not have its hash" in arena("verify", "r.db", "--trust-arena", status=2).stderr


NOTEBOOK = """
from arena_tournaments import run
from arena.testing import check_arena, play

class EvenRules(RaceRules, frozen=True, kw_only=True):
    tags: list[str] = []

    def __post_init__(self):
        if self.goal % 2:
            raise ValueError("the goal is odd")

    @property
    def double(self):
        return 2 * self.goal

class Mine(Agent):
    def act(self, seen: Observation):
        assert type(seen) is Observation and self.seat.rules.double == 40
        return 2

Race.rules, Race.field = EvenRules, (Perfect, AlwaysOne)
check_arena(Race)
first = run(Race, [Mine], seeds=2, workers=2, out="r.db")
assert [line.faults for line in first.standings] == [{}] * 3, first.standings

class Observation(Struct, frozen=True):
    total: int
    extra: str = "new"

class Mine(Agent):
    def act(self, seen):
        return len(seen.extra)

Race.observation = Observation
faults = [seat.fault for seat in play(Race(), [Mine, "perfect"], host="confined").seats]
assert faults == [None, None], faults
"""
READER = """
from arena.testing import play
from arena_tournaments import trust_arena
trust_arena("r.db")
assert play("race-to-20", ["perfect", "always-one"]).seats[0].score == 1
play("race-to-20", ["perfect", "always-one"], rules={"goal": 21})
"""


def test_a_notebooks_classes_play_and_can_be_defined_anew(workspace):
    python("-c", EXAMPLE + NOTEBOOK)
    assert "the goal is odd" in python("-c", READER, status=1).stderr.splitlines()[-1]


BAD_FILES = {
    "bad.py, line 2: ZeroDivisionError": "x = 1\n1 / 0",
    "SyntaxError.*line 1": "def (",
    "does not define a subclass of arena": "from arena import Agent\nclass A(Agent): pass",
    "Give bad.py:Race or bad.py:Other": EXAMPLE + "class Other(Race): pass",
    "an installed arena is called dilemma": EXAMPLE.replace("race-to-20", "dilemma"),
    "does not state its seats": EXAMPLE.replace("    seats = (2, 2)\n", ""),
    "cannot make the arena Race.*game": EXAMPLE.replace("def game", "def play"),
}


@pytest.mark.parametrize("message", BAD_FILES)
def test_a_bad_file_is_named(workspace, message):
    Path("bad.py").write_text(BAD_FILES[message])
    with pytest.raises(InputError, match=message):
        find_arena("bad.py")
    assert "bad" not in sys.modules


def test_what_is_no_arena_is_named(cli):
    with pytest.raises(InputError, match=r"is not a name, a \.py file or a subclass"):
        find_arena(print)
    assert "cannot read the arena" in cli("run", "absent.py", status=2).stderr
    Path("cup.toml").write_text('arena = "race.py"')
    assert "give --trust-arena" in cli("run", "cup.toml", status=2).stderr
