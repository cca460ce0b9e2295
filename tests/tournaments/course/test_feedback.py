import re
import shutil
import sqlite3
from contextlib import closing, suppress
from pathlib import Path

import pytest
import zstandard

from arena_tournaments import run

AGENT = """from arena import Agent
class Mine(Agent):
    def __init__(self, word=""):
        self.word = "NAME_source"
    def act(self, observation):
        if observation.round == 0:
            print("NAME" + "_log")
            self.note(**{"NAME" + "_note": 1})
        if observation.round == 5 and observation.theirs == 1:
            raise ValueError("NAME" + "_fault")
        return MOVE
"""


def all_that_it_holds(folder):
    """The page, with every cell of the file, unpacked where it is compressed."""
    parts = [path.read_bytes() for path in folder.iterdir()]
    with closing(sqlite3.connect(folder / "matches.db")) as db:
        for (table,) in db.execute(
            "SELECT name FROM sqlite_master WHERE type = 'table'"
        ).fetchall():
            for cell in (cell for row in db.execute(f"SELECT * FROM {table}") for cell in row):
                with suppress(zstandard.ZstdError, TypeError):
                    parts.append(zstandard.decompress(cell))
    return b"".join(parts)


@pytest.fixture
def results(workspace):
    entrants = []
    for name, move in {"ann": 0, "bo": 0, "cy": 1}.items():
        Path(f"{name}.py").write_text(AGENT.replace("NAME", name).replace("MOVE", str(move)))
        entrants.append(f"{name}.py,word={name}_parameter")
    options = {"seeds": 1, "seed": "master-seed", "workers": 1, "rules": {"rounds": 10}}
    return run("dilemma", [*entrants, "<b>=cooperator"], out="class.db", **options)


def test_a_folder_holds_all_of_its_own_and_nothing_of_anybody_elses(cli, results):
    cli("feedback", "class.db", "back")
    assert {path.name for path in Path("back").iterdir()} == {"ann", "bo", "cy", "_b_"}
    for name in ("ann", "bo", "cy"):
        held = all_that_it_holds(Path("back", name))
        secrets = set(re.findall(rb"(ann|bo|cy)_(source|log|note|fault|parameter)", held))
        assert {owner for owner, _ in secrets} == {name.encode()}
        assert len(secrets) == (4 if name == "cy" else 5)
        assert b"master-seed" not in held
    assert "<title>&lt;b&gt;</title>" in Path("back/_b_/index.html").read_text(encoding="utf-8")


def test_the_page_shows_the_standing_and_its_commands_work(cli, results):
    cli("feedback", "class.db", "back")
    page = Path("back/ann/index.html").read_text(encoding="utf-8")
    line = next(line for line in results.standings if line.entrant == "ann")
    assert f"{line.rank} of 4" in page
    assert "ValueError: ann_fault" in page
    best, worst = re.findall(r"arena debug matches.db (\w+) ann", page)[-2:]
    assert "no fault" in cli("debug", "back/ann/matches.db", best, "ann").stdout
    assert "move 6: ValueError" in cli("debug", "back/ann/matches.db", worst, "ann").stdout
    assert "not here" in cli("debug", "back/ann/matches.db", worst, "cy", status=2).stderr
    assert "ann_log" in cli("logs", "back/ann/matches.db").stdout
    for command in ("standings", "verify"):
        assert "only a few matches" in cli(command, "back/ann/matches.db", status=2).stderr


def test_a_learner_is_debugged_with_what_it_practised(cli):
    Path("mine.py").write_text(
        "from arena import Agent\nclass Mine(Agent):\n"
        "    def practise(self, task): return b'\\2'\n"
        "    def act(self, observation): return [self.seat.product[0]] * 200\n"
    )
    run("mountain-car", ["mine.py"], format="solo", seeds=1, host="inline", out="car.db")
    cli("feedback", "car.db", "back")
    match = re.search(r"matches.db (\w+) mine", Path("back/mine/index.html").read_text("utf-8"))[1]
    printed = cli("debug", "back/mine/matches.db", match, "mine", "--host", "inline").stdout
    assert printed == f"mine, match {match}: no fault\n"


def test_extract_writes_each_submission_and_overwrites_nothing(cli, results):
    assert "built in" in cli("extract", "class.db", "out").stdout
    assert {str(path): path.read_bytes() for path in Path("out").glob("*/*")} == {
        f"out/{name}/{name}.py": Path(f"{name}.py").read_bytes() for name in ("ann", "bo", "cy")
    }
    for command in ("extract", "feedback"):
        assert "exists already" in cli(command, "class.db", "out", status=2).stderr


def test_both_read_a_released_servers_folder(cli):
    shutil.copytree(Path(__file__).parents[2] / "stored/format-1/server", "old")
    cli("extract", "old", "out")
    cli("feedback", "old", "back")
    extracted = {path.name for path in Path("out").iterdir()}
    assert extracted
    assert extracted <= {path.parent.name for path in Path("back").glob("*/index.html")}
