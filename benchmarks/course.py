"""The class of docs/courses.md: checking its 25 hand-ins, the remarks on copies, and feedback."""

import runpy
import tempfile
from collections.abc import Iterator
from contextlib import chdir
from functools import partial
from pathlib import Path

from arena_tournaments import run
from arena_tournaments.course.check import check_class
from arena_tournaments.course.collect import collect
from arena_tournaments.course.feedback import write_feedback
from arena_tournaments.course.remarks import remarks_on_results
from arena_tournaments.settings.options import make_request
from arena_tournaments.store.reader import Reader
from benchmarks.measure import Row, cpu_seconds

SAMPLE = Path(__file__).parents[1] / "examples" / "sample_class.py"
OPTIONS = {"format": "gauntlet", "workers": 1}


def rows() -> Iterator[Row]:
    with tempfile.TemporaryDirectory() as folder, chdir(folder):
        runpy.run_path(str(SAMPLE))
        collect(Path("submissions.zip"), Path("class"), Path("roster.csv"))
        check = partial(check_class, make_request("appraisal", ["class/*"], OPTIONS))
        checking = cpu_seconds(check, repeats=1)
        run("appraisal", ["class/*"], seeds=1, rules={"steps": 10}, out="class.db", **OPTIONS)
        with Reader("class.db") as reader:
            remarking = cpu_seconds(partial(remarks_on_results, reader))
        writing = cpu_seconds(partial(write_feedback, Path("class.db"), Path("back")), repeats=1)
    yield Row("appraisal, checking 25 hand-ins for a gauntlet", checking, "s")
    yield Row("appraisal of 10 steps, the remarks on 25 hand-ins", remarking, "s")
    yield Row("appraisal of 10 steps, feedback on 25 hand-ins", writing, "s")
