"""The wheel works by itself, away from the checkout."""

import json
import os
import subprocess
import sys
import sysconfig
import venv
import zipfile
from pathlib import Path

ROOT = Path(__file__).parents[1]


def test_the_wheel_plays_a_confined_agent_outside_the_checkout(workspace):
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", workspace]
    subprocess.run(build, cwd=ROOT, check=True, capture_output=True)
    (wheel,) = workspace.glob("*.whl")
    tops = {name.split("/")[0] for name in zipfile.ZipFile(wheel).namelist()}
    assert all(top.startswith("arena") for top in tops)

    # The new environment borrows our libraries. A plain path does not run their .pth files,
    # so the editable checkout stays out of reach.
    venv.create("env", symlinks=True)
    (site,) = Path("env").glob("lib/*/site-packages")
    zipfile.ZipFile(wheel).extractall(site)
    (site / "libraries.pth").write_text(sysconfig.get_path("purelib"))

    def python(*words):
        environment = {"PATH": os.environ["PATH"]}
        return subprocess.check_output(["env/bin/python", *words], env=environment, text=True)

    assert python("-c", "import arena; print(arena.__file__)").startswith(str(site.resolve()))
    python("-m", "arena_tui", "new", "dilemma", "mine.py")
    words = ["run", "dilemma", "mine.py", "defector", "--seeds=1", "--json"]
    standings = json.loads(python("-m", "arena_tui", *words))["standings"]
    assert [(line["score"], line["faults"]) for line in standings] == [(204, {}), (199, {})]
