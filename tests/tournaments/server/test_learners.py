"""Learners on the ladder of an arena that asks nobody else to practise."""

from pathlib import Path

from arena_tournaments.store.reader import Reader
from tests.arena.sparring.test_who_practises import LEARNER


def test_uploads_and_remote_players_practise_only_if_they_learn(contest, cli):
    server = contest("dilemma", "cooperator", "--no-field", "--seeds", 1, "--set", "rounds=10")
    Path("learner.py").write_text(LEARNER)
    cli("submit", "learner.py", "--ticket", server.invite("ann"))
    server.connect("learner.py", server.invite("bob"), "--host", "inline")
    server.example(server.invite("cy"))
    for name in "ann", "bob", "cy":
        assert server.played(name).faults == {}
    with Reader(server.folder) as reader:
        labels = {number: each.label for number, each in reader.entrants().items()}
        asked = {
            labels[number] for (number,) in reader._db.execute("SELECT entrant FROM practices")
        }
    assert asked == {"ann", "bob"}
