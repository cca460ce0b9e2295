"""Runs the peers' timings in an environment of their own, since their pins clash with ours."""

import json
import subprocess
import sys
import venv
from pathlib import Path

HERE = Path(__file__).parent
ENVIRONMENT = HERE / ".peers"
# Axelrod 4.14 pulls in a CUDA build of torch.
PACKAGES = [
    "axelrod==4.13.1",
    "filterpy",
    "gymnasium",
    "neat-python",
    "pelita",
    "pettingzoo",
    "pygame-ce",
]


def measure() -> dict[str, dict[str, float]]:
    """For each kind of work, each peer's figure."""
    python = ENVIRONMENT / "bin" / "python"
    if not python.exists():
        venv.create(ENVIRONMENT, with_pip=True)
    subprocess.run([python, "-m", "pip", "install", "-q", *PACKAGES], check=True, stdout=sys.stderr)
    output = subprocess.check_output([python, "-m", "benchmarks.peer_timings"], cwd=HERE.parent)
    return json.loads(output.splitlines()[-1])
