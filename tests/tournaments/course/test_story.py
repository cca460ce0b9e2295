"""docs/courses.md, from its own commands: 25 hand-ins become marks and feedback."""

import csv
import html
import os
import re
import shlex
import shutil
import subprocess
import sys
from pathlib import Path

from arena_tournaments import load
from tests.test_docs import ROOT, blocks

CANNOT_PLAY = {
    "Ada Novak": "requirements.txt lists trustlib",
    "Ben Adler": "calls input() on line 1",
    "Cleo Marsh": "several agents (bold.py, cautious.py)",
    "René Dubois": "Save it as UTF-8",
    "Finn Doyle": "AttributeError",
    "Gus Lindt": "only report.pdf",
}


def follow_the_page():
    """Run its commands, and give what each printed, by the word after `arena`."""
    shutil.copytree(ROOT / "examples", "examples")
    environment = os.environ | {
        "PATH": f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    }
    printed = {}
    for _, mark, text in blocks(ROOT / "docs/courses.md"):
        if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(text, encoding="utf-8")
        for line in text.splitlines() if mark == "story" else ():
            done = subprocess.run(line, shell=True, env=environment, capture_output=True, text=True)
            assert done.returncode == 0, f"{line}\n{done.stdout}\n{done.stderr}"
            printed[line.split()[1]] = done.stdout
    return printed


def test_a_class_is_marked_from_its_download(cli):
    printed = follow_the_page()
    with Path("marks.csv").open(encoding="utf-8") as stream:
        marks = {row["entrant"]: row for row in csv.DictReader(stream)}
    with Path("roster.csv").open(encoding="utf-8-sig") as stream:
        ids = {row["Full name"]: row["ID number"] for row in csv.DictReader(stream, delimiter=";")}
    assert {name: row["id"] for name, row in marks.items()} == ids
    for name in ("Hana Kim", "Igor Sokol"):
        row = marks.pop(name)
        assert (row["score"], row["note"]) == ("", "handed in nothing")
    assert len(marks) == 25

    # Only those with a real bug score nothing, and each was named before the run.
    assert {name for name, row in marks.items() if float(row["score"]) <= 0} == set(CANNOT_PLAY)
    failed = [line for line in printed["check"].splitlines() if line.startswith("FAIL")]
    assert len(failed) == len(CANNOT_PLAY)
    for name, reason in CANNOT_PLAY.items():
        assert any(name in line and reason in line for line in failed), name

    assert "Dana Fox and Sam Okafor have the same files" in printed["check"]

    # Identical hand-ins get the same mark, and it is the one that they would get without a class.
    assert marks["Dana Fox"]["score"] == marks["Sam Okafor"]["score"]
    cli("run", "course.toml", "class/Dana Fox", "--seed", load("class.db").seed, "--out", "one.db")
    assert load("one.db").standings[0].score == float(marks["Dana Fox"]["score"])

    assert sorted(printed["run"].partition("Remarks on copies")[2].splitlines()[1:]) == [
        "  Dana Fox and Sam Okafor have the same files.",
        "  Eli Stone and José Núñez have the same code, but for names, comments or layout.",
        "  Max Ried imports built-in code: curator.",
        "  Max Ried plays move for move like the built-in curator.",
    ]

    assert {path.parent.name for path in Path("feedback").glob("*/index.html")} == set(marks)
    assert Path("sources/王伟/trust.py").is_file()
    os.chdir("feedback/Finn Doyle")
    command = re.search(r"<pre>(arena debug .*)</pre>", Path("index.html").read_text("utf-8"))[1]
    assert "no attribute 'eror'" in cli(*shlex.split(html.unescape(command))[1:]).stdout
