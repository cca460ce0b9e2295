import textwrap
from pathlib import Path

import pytest
from click.testing import CliRunner
from hypothesis import settings

from arena_tui.cli import main
from tests.programs import LAUNCHES, write_program

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture
def workspace(tmp_path, monkeypatch):
    """An empty working folder."""
    monkeypatch.chdir(tmp_path)
    return tmp_path


@pytest.fixture
def cli(workspace):
    """Runs the `arena` command in this process, and checks its exit status."""

    def run(*words, status=0):
        result = CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result

    return run


@pytest.fixture
def write_agent(workspace):
    """Writes a dilemma agent whose `act` has this body, and which otherwise cooperates."""

    def write(body="pass", name="mine.py", top=""):
        path = Path(name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(
            "import os, random, sys, time\nimport numpy as np\nfrom arena import Agent\n"
            f"{textwrap.dedent(top)}\n"
            "class Mine(Agent):\n    def act(self, observation):\n"
            "        move = observation.round + 1\n"
            f"{textwrap.indent(textwrap.dedent(body), ' ' * 8)}\n        return 0\n",
            encoding="utf-8",
        )
        return name

    return write


@pytest.fixture
def own_cache(tmp_path, monkeypatch):
    """Keeps builds out of the user's cache, and earlier builds out of the test."""
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))


@pytest.fixture(params=LAUNCHES)
def launch(request):
    return request.param


@pytest.fixture
def write_launched(write_agent, launch, own_cache):
    """Like `write_agent`, but the body runs as an agent, as a program and as a build in turn."""
    if launch == "agent":
        return write_agent
    return lambda body, top="": write_program(launch, body, top)
