"""The manual's examples run, and its links lead somewhere.

A page's blocks run in order in one empty folder. One marked `file=NAME` is saved, and `sh` and
`python` ones are run. One marked `untested` needs a terminal, a second machine or minutes. Those
marked `story` are run by a test of their own, which also looks at what they give.
At a block marked `needs=COMMAND`, the page is skipped if that command is missing.
"""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import click
import pytest

from arena_tui.cli import main

ROOT = Path(__file__).parents[1]
PAGES = sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
BLOCK = re.compile(r"^```(\w*) ?(.*?)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
RUNNERS = {"sh": ["sh", "-ec"], "python": [sys.executable, "-c"]}


def name(page):
    return str(page.relative_to(ROOT))


def blocks(page):
    return BLOCK.findall(page.read_text(encoding="utf-8"))


def _parameters(name):
    command = main.commands[name]
    return command.get_params(click.Context(command))


def is_run(language, mark):
    return language in RUNNERS and (not mark or mark.startswith("needs="))


def has_examples(page):
    return any(is_run(language, mark) for language, mark, _ in blocks(page))


@pytest.mark.parametrize("page", list(filter(has_examples, PAGES)), ids=name)
def test_the_examples_run(page, workspace):
    shutil.copytree(ROOT / "examples", "examples")
    path = f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}"
    for language, mark, text in blocks(page):
        if mark.startswith("file="):
            Path(mark.removeprefix("file=")).write_text(text, encoding="utf-8")
        elif is_run(language, mark):
            if mark and not shutil.which(command := mark.removeprefix("needs=")):
                pytest.skip(f"{command} is not installed")
            done = subprocess.run(
                [*RUNNERS[language], text],
                env=os.environ | {"PATH": path},
                capture_output=True,
                text=True,
            )
            assert done.returncode == 0, f"{text}\n{done.stdout}\n{done.stderr}"


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_commands_and_options_exist_even_where_they_are_not_run(page):
    text = page.read_text(encoding="utf-8").replace("\\\n", " ")
    for command, rest in re.findall(r"(?:^|`)arena ([a-z]+) ([^`\n#|]*--[^`\n#|]*)", text, re.M):
        known = {option for each in _parameters(command) for option in each.opts}
        assert set(re.findall(r"(?<!\S)--[a-z-]+", rest)) <= known | {"--help"}, command + rest


@pytest.mark.parametrize("page", PAGES, ids=name)
def test_links_lead_to_files_and_headings(page):
    prose = BLOCK.sub("", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.M)
            slugs = [re.sub(r"[^\w -]", "", each).lower().replace(" ", "-") for each in headings]
            assert anchor in slugs
