import json
import re
from pathlib import Path

import pytest

from arena.testing import CheckWarning, check_agent

SIX_SEATS = """from arena_appraisal import Appraiser
class Mine(Appraiser):
    def start(self):
        super().start()
        self.errors = [0.0] * 6
        self.errors[self.seat.count - 1] += 1
"""


def verdicts(cli, *words, status=1):
    document = json.loads(cli("check", *words, "--json", "--workers", 1, status=status).stdout)
    return {each["entrant"]: each for each in document["entrants"]}


def test_each_mistake_is_named_with_its_remedy(cli, write_agent):
    write_agent(name="class/fine/bot.py", top="if __name__ == '__main__':\n    input()")
    write_agent(name="class/needs/agent.py", top="import absent")
    Path("class/needs/requirements.txt").write_text("numpy>=2\nabsent-package==1.0\n")
    write_agent("input()", name="class/asks.py")
    write_agent(name="class/two/a.py")
    write_agent("return 1", name="class/two/b.py")
    write_agent(name="class/spare/agent.py")
    write_agent("return 1", name="class/spare/agent (1).py")
    latin = Path(write_agent("'café'", name="class/latin.py"))
    latin.write_bytes(latin.read_text(encoding="utf-8").encode("cp1252"))
    Path("class/essay.pdf").touch()

    lines = cli("check", "dilemma", "class/*", "--set", "rounds=5", status=1).stdout.splitlines()
    rows = {line.split()[1]: line for line in lines[1:8]}
    assert [label for label, row in rows.items() if row.startswith("ok")] == ["fine", "spare"]
    assert re.fullmatch(r"ok +fine +bot.py +[\d.]+ [mµ]?s", rows["fine"])
    assert "The agent in agent.py plays, and not the one in agent (1).py" in rows["spare"]
    assert "install a package beside Arena" in rows["needs"]
    assert "requirements.txt lists absent-package, which" in rows["needs"]
    assert "asks.py calls input() on line 8" in rows["asks"]
    assert "several agents (a.py, b.py)" in rows["two"]
    assert "Save it as UTF-8" in rows["latin"]
    assert "The tournament will not start with it" in rows["essay.pdf"]
    assert "2 of 7 play, in matches of 2 seats." in lines


def test_a_class_is_checked_in_its_tournaments_seats(cli):
    Path("six.py").write_text(SIX_SEATS)
    short = ["--set", "steps=2", "--host", "inline"]
    assert verdicts(cli, "appraisal", "six.py", *short, status=0)["six"]["ok"]
    found = verdicts(cli, "appraisal", "six.py", *["honest"] * 6, *short)
    assert "IndexError" in found["six"]["failure"]
    assert [each["ok"] for each in found.values()] == [False] + [True] * 6


def test_it_uses_the_files_rules_and_house(cli, write_agent):
    write_agent("assert observation.round < 250", name="late.py")
    write_agent("assert observation.theirs != 1", name="trusting.py")
    Path("cup.toml").write_text(
        'arena = "dilemma"\nentrants = ["*.py"]\nhouse = ["cooperator"]\nrules.rounds = 300\n'
    )
    found = verdicts(cli, "cup.toml", "--host", "inline")
    assert "move 251" in found["late"]["failure"]
    assert found["trusting"]["ok"]


def test_an_agent_that_does_not_repeat_passes_with_a_remark(cli, write_agent):
    path = write_agent("return os.urandom(1)[0] % 2")
    assert "note  mine: It played differently" in cli("check", "dilemma", path).stdout
    with pytest.warns(CheckWarning, match="played differently"):
        check_agent("dilemma", path, host="inline")
    found = verdicts(cli, "dilemma", "tit-for-tat", "--house", path, "--host", "inline", status=0)
    assert not found["tit-for-tat"]["remarks"]
    assert found["mine"]["remarks"]
