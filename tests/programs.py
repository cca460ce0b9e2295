"""Programs for tests, and the marks of tests that need a toolchain."""

import json
import shutil
import textwrap
from pathlib import Path

import pytest

COMMANDS = {".js": "node", ".java": "javac", ".c": "cc", ".cpp": "c++", ".rs": "rustc"}
LAUNCHES = ["agent", "program", "build"]

_SCRIPT = """\
import json, os, random, sys, time
{top}
class Mine:
    notes = {{}}
    def note(self, **values):
        self.notes.update(values)
    def act(self):
        try:
{body}
        except Exception as error:
            self.failure = f"{{type(error).__name__}}: {{error}}"

mine = Mine()
if sys.argv[1] == "build":
    mine.act()
    with open("report.json", "w") as report:
        json.dump([mine.notes, getattr(mine, "failure", None)], report)
    sys.exit()
for line in sys.stdin:
    if json.loads(line)["type"] == "start":
        print(json.dumps({{"type": "ready"}}), flush=True)
    elif json.loads(line)["type"] == "observe":
        if sys.argv[1] == "report":
            mine.notes, mine.failure = json.load(open("report.json"))
        else:
            mine.act()
        print(json.dumps({{"type": "noted", "notes": list(mine.notes.items())}}))
        if getattr(mine, "failure", None):
            print(json.dumps({{"type": "failed", "kind": "crash", "reason": mine.failure}}))
        print(json.dumps({{"type": "act", "action": 0}}), flush=True)
"""


def needs(suffix):
    command = COMMANDS[suffix]
    return pytest.mark.skipif(not shutil.which(command), reason=f"{command} is not installed")


def each_language():
    return [pytest.param(suffix, marks=needs(suffix)) for suffix in COMMANDS]


def write_folder(name, files=None, **manifest):
    """Writes a folder with these files, and an agent.toml with these keys."""
    lines = "".join(f"{key} = {json.dumps(value)}\n" for key, value in manifest.items())
    for path, text in {**(files or {}), **({"agent.toml": lines} if lines else {})}.items():
        Path(name, path).parent.mkdir(parents=True, exist_ok=True)
        Path(name, path).write_text(textwrap.dedent(text), encoding="utf-8")
    return name


def write_program(launch, body, top=""):
    """Writes the folder `mine`. It runs `body` for each move or, for a build, as it is built.

    The body is what `write_agent` takes, and its notes and exceptions reach the referee alike.
    """
    indented = textwrap.indent(textwrap.dedent(body), " " * 12)
    files = {"mine.py": _SCRIPT.format(top=textwrap.dedent(top), body=indented)}
    python = ["python3", "-S", "mine.py"]
    if launch == "build":
        return write_folder("mine", files, build=[*python, "build"], run=[*python, "report"])
    return write_folder("mine", files, run=[*python, "play"])
