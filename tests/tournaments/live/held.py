"""A real run whose match stands still after rounds 2 and 4, until files named go-N appear."""

import subprocess
from contextlib import contextmanager
from pathlib import Path

from tests.processes import ARENA, eventually

HELD_DILEMMA = """
while observation.round in (2, 4) and not os.path.exists(f"{HERE}/go-{observation.round}"):
    time.sleep(0.02)
"""


@contextmanager
def held_run(*more, workers=1):
    """Plays the `mine.py` that was written with `HELD_DILEMMA`, into `run.db`."""
    agent = Path("mine.py")
    agent.write_text(f"HERE = {str(Path.cwd())!r}\n{agent.read_text()}")
    words = ["dilemma", "defector", agent, "--seeds=1", "--seed=1", "--set=rounds=6", *more]
    words += ["--host=inline", f"--workers={workers}", "--out=run.db"]
    with subprocess.Popen([*ARENA, "run", *words], stdout=subprocess.DEVNULL) as process:
        try:
            eventually(Path("run.db").exists)
            yield process
        finally:
            process.kill()


def frame_at(feed, time, following=None):
    """The live match, once its newest frame has this time."""

    def found():
        match = feed.live(following)
        return match and match.view.frames[-1].time == time and match

    return eventually(found, 60)
