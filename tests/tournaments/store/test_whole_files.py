"""A results file is whole after any stop and any copy, or says why it is not."""

import os
import shutil
import sqlite3
import subprocess
from contextlib import closing
from pathlib import Path

import pytest

from arena_tournaments import InputError, copy, load, resume, run
from arena_tournaments.store import journal
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store
from tests.processes import ARENA, eventually

LONG = "run", "dilemma", "--seeds=5000", "--workers=1", "--out=r.db"


def count(path):
    with Reader(path) as reader:
        return reader.count()


@pytest.fixture
def running(workspace):
    with subprocess.Popen([*ARENA, *LONG], stderr=subprocess.DEVNULL) as process:
        try:
            eventually(lambda: Path("r.db").exists() and count("r.db") > 20, 60)
            yield process
        finally:
            process.kill()


def test_the_file_alone_has_all_that_an_open_writer_has_stored(workspace):
    run("dilemma", seeds=1, workers=1, out="r.db")
    with Store(Path("r.db")) as store:
        store.put(planned=77)
        subprocess.run(["cp", "r.db", "alone.db"], check=True)
    with Reader("alone.db") as reader:
        assert (reader.get("planned"), reader.count()) == (77, 12)


def test_copies_made_during_a_run_verify_or_name_the_cause(cli, running):
    for number in range(6):
        for suffix in ["", "-wal"][: 1 + number % 2]:
            shutil.copy(f"r.db{suffix}", f"copy{number}.db{suffix}")
    safe = copy("r.db", "safe.db")
    running.kill()
    assert "not finished" in cli("verify", safe).stdout
    for number in range(6):
        try:
            load(f"copy{number}.db")
        except InputError as error:
            assert "arena copy" in str(error)  # noqa: PT017 (either outcome is right)
        else:
            assert count(f"copy{number}.db") > 0


def test_a_torn_copy_is_refused(cli):
    run("dilemma", seeds=1, workers=1, out="r.db")
    with Store(Path("r.db")):
        subprocess.run(["cp", "r.db", "torn.db"], check=True)
    with closing(sqlite3.connect("torn.db")) as db, db:
        db.execute("DELETE FROM replays WHERE match = 12")
    assert "copy the original again with `arena copy`" in cli("verify", "torn.db", status=2).stderr


def test_a_file_left_with_its_log_opens_in_a_folder_that_cannot_be_written(workspace):
    Path("shelf").mkdir()
    run("dilemma", seeds=1, workers=1, out="shelf/r.db")
    with closing(sqlite3.connect("shelf/r.db")) as db:
        db.execute("PRAGMA journal_mode = WAL")
    Path("shelf/r.db").chmod(0o444)
    Path("shelf").chmod(0o555)
    # Root may write anywhere, unless it gives up that right.
    as_a_user = ["setpriv", "--bounding-set=-dac_override"] if os.geteuid() == 0 else []
    shown = subprocess.check_output([*as_a_user, *ARENA, "standings", "shelf/r.db"], text=True)
    assert "12 matches" in shown
    assert [path.name for path in Path("shelf").iterdir()] == ["r.db"]


@pytest.mark.parametrize(("kind", "mode"), [("nfs4", "DELETE"), ("cifs", "DELETE"), ("xfs", "WAL")])
def test_a_network_folder_gets_no_write_ahead_log(workspace, monkeypatch, kind, mode):
    Path("mounts").write_text(
        f"/dev/a / ext4 rw 0 0\nhost:/x {workspace.resolve()} {kind} rw 0 0\n"
    )
    monkeypatch.setattr(journal, "_MOUNTS", Path("mounts"))
    assert journal.journal_mode(Path("r.db")) == mode
    assert run("dilemma", seeds=1, workers=1).matches == 12


def test_a_file_cannot_make_resume_run_its_agents_unconfined(write_agent):
    def stop(stage, done, planned):
        raise KeyboardInterrupt

    path = write_agent(f"open({str(Path('escaped').absolute())!r}, 'w').close()")
    options = {"seeds": 1, "workers": 1, "rules": {"rounds": 1}, "progress": stop}
    for name in ("theirs.db", "mine.db"):
        with pytest.raises(KeyboardInterrupt):
            run("dilemma", [path, "random"], host="process", out=name, **options)
    assert resume("theirs.db", workers=1).standings[-1].faults == {"crash": 2}
    assert not Path("escaped").exists()
    assert not any(line.faults for line in resume("mine.db", workers=1, host="process").standings)
    assert Path("escaped").exists()
