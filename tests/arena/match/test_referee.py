"""What the referee does about faults, in a game of its own."""

import pytest

from arena import Agent, Choices
from arena.testing import play
from arena_dilemma.game import DilemmaGame
from arena_tournaments import rows, run


class Quitter(Agent):
    def act(self, observation):
        return 1 // (3 - observation.round) * 0


def test_a_walkover_ends_the_match_verifies_and_can_be_debugged(cli, monkeypatch):
    def walkover(game, faulted):
        return [0 if seat in faulted else 1000 for seat in (0, 1)]

    monkeypatch.setattr(DilemmaGame, "walkover", walkover)
    results = run("dilemma", [Quitter, "cooperator"], seeds=1, host="inline")
    assert [line.score for line in results.standings] == [1000, 0]
    cli("verify", results.path)
    match = next(rows(results.path))["match"]
    shown = cli("debug", results.path, match, "Quitter", "--host=inline").stdout
    assert "move 4: ZeroDivisionError" in shown


@pytest.mark.parametrize("error", [KeyError, AttributeError])
def test_a_bug_in_an_arenas_check_keeps_its_traceback(monkeypatch, error):
    def check(game, seat, action):
        if action == 0:
            raise error("the arena's own slip")
        return Choices(2).check(action)

    monkeypatch.setattr(DilemmaGame, "check", check)
    seat = play("dilemma", ["cooperator", "defector"]).seats[0]
    assert f"the arena's check failed on it: {error.__name__}" in seat.fault.reason
    assert "in check" in seat.log
