"""Bad input gets one message that names the cause, exit status 2, and no results file."""

import shlex
import sqlite3
from contextlib import closing
from pathlib import Path

import pytest


def refusal(cli, *words):
    result = cli(*words, status=2)
    assert result.stdout == ""
    assert result.stderr.count("Error:") == 1
    assert not Path("results").exists()
    return result.stderr


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("run dilema", "unknown arena 'dilema'. Did you mean 'dilemma'?"),
        ("run DILEMMA", "Did you mean 'dilemma'?"),
        (
            "run dilemma titfortat random",
            "unknown dilemma agent 'titfortat'. Did you mean 'tit-for-tat'?",
        ),
        ("run dilemma --house defecter", "Did you mean 'defector'?"),
        ("run dilemma --set round=5", "unknown rule 'round'. Did you mean 'rounds'?"),
        ("run dilemma --set rounds=0", "rule rounds: expected int >= 1, not 0"),
        ("run dilemma --set rounds=2.5", "rule rounds: expected int, not 2.5"),
        ("run dilemma --set rounds", "'rounds' is not of the form RULE=VALUE"),
        ("run appraisal --set fee=nan", "fee: nan is not a finite number"),
        ("run appraisal --preset drif", "unknown preset 'drif'. Did you mean 'drift'?"),
        (
            "run appraisal honest,efort=1",
            "honest: unknown parameter 'efort'. Did you mean 'effort'?",
        ),
        ("run dilemma random,p=2", "random: parameter p: expected float <= 1.0, not 2"),
        ("run dilemma random,p=1,p=0", "parameter p is given twice"),
        ("run dilemma random,p", "is not of the form [LABEL=]SOURCE[,key=value...]"),
        (
            "run dilemma mine.py,patiense=2",
            "mine: unknown parameter 'patiense'. Did you mean 'patience'?",
        ),
        ("run dilemma mine.py,patience=lots", "parameter patience: expected int, not 'lots'"),
        ("run dilemma a=random a=defector", "the label 'a' is given twice"),
        ("run dilemma absent.py", "there is no file or folder absent.py"),
        ("run dilemma absent/*", "nothing matches absent/*"),
        ("run dilemma absent:Agent", "no module 'absent' is installed"),
        ("run dilemma --format roundrobin", "Did you mean 'round-robin'?"),
        ("run dilemma --seats 3", "dilemma has 2 seats, not 3"),
        ("run dilemma --house random --house defector", "2 in the house leave no seat free"),
        ("run dilemma --seeds 0", "option seeds: expected int >= 1, not 0"),
        ("run dilemma --move-time -1", "option move_time: expected float > 0.0, not -1.0"),
        ("run dilemma --seeds 1000000", "12,000,000 matches are over the limit of 10,000,000"),
        ("run dilemma --out mine.py/r.db", "cannot write mine.py/r.db"),
        ("run gridworld rl-sane", "rl-sane is a learner, and gridworld has no practice task"),
        ("run absent.toml", "cannot read absent.toml: No such file or directory"),
        ("standings absent.db", "there is no results file absent.db"),
        ("export mine.py", "cannot open mine.py as a results file"),
        ("list dilema", "Did you mean 'dilemma'?"),
        ("new dilemma mine", "ends in .py, as in mine.py"),
    ],
)
def test_a_bad_command(cli, words, message):
    cli("new", "dilemma", "mine.py")
    assert message in refusal(cli, *shlex.split(words))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (b'arena = "dilemma"\nseeds = \n', "cup.toml is not valid TOML: Invalid value (at line 2"),
        (
            b'arena = "dilemma"\nentrant = []',
            "cup.toml: unknown option 'entrant'. Did you mean 'entrants'?",
        ),
        (b'arena = "dilemma"\nentrants = ["a", 5]', "option entrants[1]: expected str, not 5"),
        (b'arena = "dilemma"\nhost = "proces"', "unknown value 'proces'. Did you mean 'process'?"),
        (b'arena = "dilemma"\n[rules]\nseeds = 3', "unknown rule 'seeds'"),
        (b"seeds = 3", "missing `arena`"),
        ('arena = "dilemma"'.encode("utf-16"), "cup.toml is not UTF-8 text"),
    ],
)
def test_a_bad_tournament_file(cli, content, message):
    Path("cup.toml").write_bytes(content)
    assert message in refusal(cli, "run", "cup.toml")


def test_a_file_from_a_later_release_or_a_damaged_one(cli):
    cli("run", "dilemma", "--seeds=1", "--workers=1", "--out=r.db")
    assert "unknown entrant 'rando'. Did you mean 'random'?" in refusal(
        cli, "logs", "r.db", "rando"
    )
    assert "no match has the id 'xyz'" in refusal(cli, "debug", "r.db", "xyz", "random")
    whole = Path("r.db").read_bytes()
    Path("damaged.db").write_bytes(whole[:8192] + b"\xff" * (len(whole) - 8192))
    assert "damaged.db is damaged" in refusal(cli, "standings", "damaged.db")
    with closing(sqlite3.connect("r.db")) as connection:
        connection.execute("PRAGMA user_version = 99")
    assert "r.db has format 99" in refusal(cli, "standings", "r.db")
