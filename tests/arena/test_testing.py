"""The checks pass what is sound, and fail what is not."""

import itertools

import numpy as np
import pytest
from msgspec import Struct

from arena.catalogue.registry import registry
from arena.testing import check_agent, check_arena, play
from arena_dilemma.game import DilemmaGame


@pytest.mark.parametrize("name", sorted(set(registry().arenas.items) - {"pettingzoo"}))
def test_every_arena_conforms_and_its_starter_passes_check(cli, name):
    check_arena(name)
    cli("new", name, "mine.py")
    assert "mine repeats itself" in cli("check", name, "mine.py").stdout


@pytest.mark.parametrize(
    ("body", "top", "failure"),
    [
        ("pass", "import absent", "crash, loading: ModuleNotFoundError: No module named 'absent'"),
        ("return 2 * self.seat.index", "", "illegal, move 1: action 2 is not 0 or 1"),
        ("time.sleep(60)", "", "timeout, move 1: it took over 1 s for a move"),
    ],
)
def test_check_names_what_is_wrong_with_an_agent(cli, write_agent, body, top, failure):
    path = write_agent(body, top=top)
    assert failure in cli("check", "dilemma", path, status=1).stdout


def test_check_agent_is_an_assertion(write_agent):
    check_agent("dilemma", write_agent())
    with pytest.raises(AssertionError, match=r"(?s)move 1: ZeroDivisionError.*line 8, in act"):
        check_agent("dilemma", write_agent("1 / 0"))


class WithArray(Struct):
    theirs: int | None
    round: int
    board: np.ndarray


class Leaky(DilemmaGame):
    def __init__(self, rules):
        super().__init__(rules)
        self.board = np.ones(2)

    def observe(self):
        seen = super().observe()
        return {seat: WithArray(o.theirs, o.round, self.board) for seat, o in seen.items()}


class Unseeded(DilemmaGame):
    counter = itertools.count()

    def metrics(self, seat):
        return {"luck": next(self.counter)}


class Undefined(DilemmaGame):
    def metrics(self, seat):
        return {"ratio": float("nan")}


def test_a_result_that_could_not_be_stored_stops_the_run_and_blames_the_arena(cli, monkeypatch):
    monkeypatch.setattr(registry().arenas["dilemma"], "game", lambda rules, *_: Undefined(rules))
    result = cli("run", "dilemma", "--workers=1", status=1)
    assert "Undefined has a bug: seat 0's ratio is nan" in result.stderr


class Mistyped(DilemmaGame):
    def observe(self):
        return {seat: WithArray(None, "one", np.ones(1)) for seat in super().observe()}


@pytest.mark.parametrize(
    ("game", "breach"),
    [(Leaky, "shares an array"), (Unseeded, "the result"), (Mistyped, "does not fit its type")],
)
def test_check_arena_finds_a_broken_contract(monkeypatch, game, breach):
    arena = registry().arenas["dilemma"]
    monkeypatch.setattr(arena, "game", lambda rules, seats, seed: game(rules))
    if game is not Unseeded:
        monkeypatch.setattr(arena, "observation", WithArray)
    with pytest.raises(AssertionError, match=breach):
        check_arena("dilemma")


def test_an_arena_needs_no_starter(cli, monkeypatch):
    monkeypatch.setattr(type(registry().arenas["dilemma"]), "__module__", "arena_protocols")
    check_arena("dilemma")
    assert "holds no starter.py" in cli("new", "dilemma", "mine.py", status=2).stderr


class Thrifty(DilemmaGame):
    """It hands out the same array of scores every time."""

    def __init__(self, rules):
        super().__init__(rules)
        self.shared = np.zeros(2)

    def scores(self):
        self.shared[:] = self.totals
        return self.shared


def test_a_replay_keeps_the_scores_as_they_were(monkeypatch):
    monkeypatch.setattr(registry().arenas["dilemma"], "game", lambda rules, *_: Thrifty(rules))
    frames = play("dilemma", ["defector", "cooperator"], rules={"rounds": 2}).view().frames
    assert [frame.scores for frame in frames] == [[0, 0], [5, 0], [10, 0]]
