"""docs/contests.md, from its own commands: four students are invited, and three reach the final."""

import csv
import json
import os
import shlex
import subprocess
import sys
from datetime import date, timedelta
from pathlib import Path

from arena_tournaments import load
from arena_tournaments.server.service import now
from arena_tournaments.server.storage import EVERYONE, ContestStore
from tests.test_docs import ROOT, blocks
from tests.tournaments.server.contest import Server

YEAR = str(date.today().year + 1)


def run(block, ticket=""):
    """Run a block's commands, and give what each printed, by the word after `arena`."""
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    environment, printed = os.environ | {"PATH": path, "ARENA_TICKET": ticket}, {}
    for line in block.splitlines():
        done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
        assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
        printed[line.split()[1]] = done.stdout
    return printed


def table(path):
    with Path(path).open(encoding="utf-8") as stream:
        return list(csv.DictReader(stream))


def test_a_contest_runs_from_invitation_to_final(cli, workspace, write_agent):
    page = blocks(ROOT / "docs/contests.md")
    Path("roster.csv").write_text(next(text for _, mark, text in page if mark == "file=roster.csv"))
    story = [text.replace("2031", YEAR) for _, mark, text in page if mark == "story"]
    serve, invite, play, extend, final = story
    with Server(Path.cwd(), *shlex.split(serve)[2:]) as server:
        server.folder = Path("cup").absolute()
        server.start()
        run(invite)
        ann, bo, cy, di = (row["ticket"] for row in table("tickets.csv"))
        printed = run(play, ann)
        assert f"until {YEAR}-05-30 18:00:00+02:00" in printed["submit"]
        assert "passed, and is current" in printed["uploads"]

        # Bo's first upload fails its check. The second crashes only against an outright defector.
        cli("submit", write_agent("return 7", "bo.py"), "--ticket", bo, status=1)
        body = "self.hurt = getattr(self, 'hurt', 0) + (observation.theirs == 1)\n"
        cli("submit", write_agent(f"{body}1 / (19 - self.hurt)", "bo.py"), "--ticket", bo)
        server.ranked("Ann Lee", "Bo Berg", "tit-for-tat", "defector")
        assert "failed: illegal, move 1" in run(extend)["uploads"]

        with ContestStore("cup") as store:  # the time passes
            store.set_closing(EVERYONE, now() - timedelta(seconds=1))
        assert "the contest closed at" in cli("submit", "defector", "--ticket", di, status=1).stderr
        assert "closed at" in cli("connect", "defector", "--ticket", di, status=1).stderr
        cli("submit", "defector", "--ticket", cy)
        assert "Bo Berg" in cli("standings", "--ticket", di).stdout
        own = json.loads(cli("uploads", "--ticket", bo, "--json").stdout)["uploads"]
        assert [(each["player"], each["current"]) for each in own] == [
            ("Bo Berg", False), ("Bo Berg", True)
        ]  # fmt: skip
        cli("uploads", "cup", "Bo Berg", "--number", 1, "--out", "first")
        assert "return 7" in Path("first/bo.py").read_text()

        match = cli("logs", "--ticket", bo).stdout.split("arena debug ")[1].split()[0]
        said = cli("debug", match, "--ticket", bo).stdout
        assert "1 / (19 - self.hurt)" in said
        assert f"Bo Berg, match {match}, move 20: ZeroDivisionError" in said
        assert said.endswith("(crash)\n")
        assert cli("debug", match, "mine.py", "--ticket", bo).stdout.endswith(": no fault\n")
        assert "had no seat" in cli("debug", match, "--ticket", ann, status=1).stderr

        server.ranked("Ann Lee", "Bo Berg", "Cy Diaz", "tit-for-tat", "defector")
        run(final)
    marks = {row["entrant"]: (row["id"], row["score"], row["note"]) for row in table("marks.csv")}
    # Ann's starter is tit for tat. In 20 rounds a defector takes 24 from it and leaves it 19, and
    # takes 5 a round from Bo, who cooperates until it crashes in the last and then defects.
    assert marks == {
        "Cy Diaz": ("1003", str((24 + 19 * 5 + 1) / 2), ""),
        "Ann Lee": ("1001", str((19 + 60) / 2), ""),
        "Bo Berg": ("1002", str((0 + 60) / 2), ""),
        "Di Wong": ("1004", "", "handed in nothing"),
    }
    assert [line.entrant for line in load("knockout.db").standings] == ["Cy Diaz", "Ann Lee"]
    assert sorted(path.name for path in Path("uploads").iterdir()) == sorted(marks)[:3]
    cli("verify", "final.db")
