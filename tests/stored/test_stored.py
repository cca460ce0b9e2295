"""Results that a release wrote must open, whole, in every later one. Never regenerate these files.

Beside each is what that release printed for it. `run.db` has a submitted learner, its practice, a
built-in one and a crash. `server/` has a replaced upload, its successor and a remote agent.
"""

import json
import shutil
from pathlib import Path

import pytest

from arena.catalogue.registry import registry
from arena.entrants.submission import unpack
from arena.plans.plan import decode_plan
from arena.records.action_log import read_actions
from arena_tournaments.store.reader import Reader

STORED = Path(__file__).parent
FILES = ["format-1/run.db", "format-1/server"]


@pytest.fixture(params=FILES)
def stored(request, workspace):
    """A copy of the results, and what was printed for them."""
    shutil.copytree(STORED / request.param.partition("/")[0], "copy")
    path = Path("copy", request.param.partition("/")[2])
    return path, json.loads(path.with_suffix(".json").read_text(encoding="utf-8"))


def includes(now, then):
    """Later releases may add fields, and libraries may round the last digits otherwise."""
    if isinstance(then, dict):
        return all(key in now and includes(now[key], value) for key, value in then.items())
    if isinstance(then, list):
        return len(now) == len(then) and all(map(includes, now, then))
    return now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def test_standings_rows_and_logs_are_as_they_were(cli, stored):
    path, printed = stored
    assert includes(json.loads(cli("standings", path, "--json").stdout), printed["standings"])
    rows = list(map(json.loads, cli("export", path, "--to=jsonl").stdout.splitlines()))
    assert includes(rows, printed["rows"])
    logs = cli("logs", path, "--all").stdout
    assert [line for line in printed["log lines"] if line not in logs] == []
    assert printed["standings"]["digest"] in Path(cli("report", path).stdout.strip()).read_text()


def test_every_replay_submission_and_product_is_there(stored):
    path, printed = stored
    with Reader(path) as reader:
        arena = registry().arenas[reader.settings().conditions.arena]
        frames, steps, notes = [], [], set()
        for number in reader.numbers():
            record, view = reader.record(number), reader.view(number)
            assert arena.draw(view)
            assert all(map(reader.blob, decode_plan(record.plan).needs()))
            frames.append(len(view.frames))
            steps.append(len(list(read_actions(record.actions))))
            notes.update(*view.notes)
        sources = [each.source for each in reader.entrants().values()]
        files = [sorted(unpack(reader.blob(s.content))) for s in sources if s.kind == "submission"]
    found = {"frames": frames, "steps": steps, "notes": sorted(notes), "files": files}
    assert found == printed["contents"]


def test_the_servers_matches_still_verify(cli):
    shutil.copytree(STORED / "format-1/server", "server")
    cli("verify", "server")
