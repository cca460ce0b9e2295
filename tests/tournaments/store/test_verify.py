import sqlite3
from contextlib import closing

import pytest
import zstandard

from arena import limits


@pytest.fixture
def db(cli):
    cli("run", "dilemma", "tit-for-tat", "random", "--seeds=2", "--workers=1", "--out=r.db")
    assert "All 4 matches are as the rules give" in cli("verify", "r.db").stdout
    with closing(sqlite3.connect("r.db", isolation_level=None)) as connection:
        yield connection


@pytest.mark.parametrize(
    ("change", "finding"),
    [
        ("UPDATE seats SET score = score + 1 WHERE match = 2 AND seat = 0", "; the rules give"),
        ("UPDATE seats SET metrics = '{\"cooperation\": 2}' WHERE match = 2", "has cooperation 2"),
        ("UPDATE seats SET entrant = 1 - entrant WHERE match = 2", "not the match that its plan"),
        ("UPDATE seats SET fault = 'crash', score = 0 WHERE match = 2", "its digest does not fit"),
        ("UPDATE replays SET actions = x'00' WHERE match = 2", "its actions"),
        ("DELETE FROM matches WHERE number = 2", "is missing"),
    ],
)
def test_verify_notices_one_change(cli, db, change, finding):
    (match,) = db.execute("SELECT id FROM matches WHERE number = 2").fetchone()
    db.execute(change)
    (line,) = cli("verify", "r.db", status=1).stdout.splitlines()
    assert line.startswith(f"match {match}")
    assert finding in line


def test_verify_notices_one_changed_action(cli, db):
    (kept,) = db.execute("SELECT actions FROM replays WHERE match = 1").fetchone()
    actions = bytearray(zstandard.decompress(kept))
    actions[-1] ^= 1
    db.execute(
        "UPDATE replays SET actions = ? WHERE match = 1", [zstandard.compress(bytes(actions))]
    )
    assert "its actions are not those that were played" in cli("verify", "r.db", status=1).stdout


def test_past_the_limit_only_a_hash_is_kept_and_the_agents_play_again(
    cli, write_agent, monkeypatch
):
    monkeypatch.setattr(limits, "ACTIONS_KEPT", 10)
    for body, status in [("return random.randrange(2)", 0), ("return os.urandom(1)[0] % 2", 1)]:
        out = f"{status}.db"
        cli("run", "dilemma", write_agent(body), "random", "--seeds=1", "--workers=1", "--out", out)
        with closing(sqlite3.connect(out)) as connection:
            assert connection.execute("SELECT actions FROM replays").fetchall() == [(None,)] * 2
        cli("verify", out, status=status)
