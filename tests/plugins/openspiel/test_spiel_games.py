"""OpenSpiel's games as an arena."""

import json
import subprocess
import sys
from collections import Counter

import numpy as np
import pytest

from arena import Agent, InputError
from arena.catalogue.registry import registry
from arena.testing import Entry, check_agent, check_arena, play

pyspiel = pytest.importorskip("pyspiel")

ARENA = registry().arenas["openspiel"]
UNPLAYABLE = ("crossword", "mfg_")
SLOW = "bridge_uncontested_bidding"
GAMES = [
    facts.short_name
    for facts in pyspiel.registered_games()
    if facts.default_loadable and not facts.short_name.startswith((*UNPLAYABLE, SLOW))
]


class Always(Agent):
    def __init__(self, move: int):
        self.move = move

    def act(self, observation):
        return self.move


def always(move):
    return Entry(Always, f"always-{move}", {"move": move})


def new_game(seed=0, **rules):
    rules = ARENA.rules(**rules)
    return ARENA.game(rules, ARENA.seat_range(rules)[0], seed)


def random_play(game, seed, steps):
    rng, seen = np.random.default_rng(seed), []
    while (asked := game.observe()) and game.time < steps:
        seen.append({seat: (o.legal, o.text, o.tensor.tobytes()) for seat, o in asked.items()})
        game.step({seat: game.check(seat, rng.choice(o.legal)) for seat, o in asked.items()})
        game.snapshot()
    return seen, game.scores()


@pytest.mark.parametrize(
    "game", ["connect_four", "pig(winscore=20)", "goofspiel", "leduc_poker", "negotiation"]
)
def test_the_contract_holds_for_each_kind_of_game(game):
    check_arena("openspiel", rules={"game": game})


def test_the_starter_plays_confined(cli):
    cli("new", "openspiel", "mine.py")
    check_agent("openspiel", "mine.py", host="confined")


def test_every_game_plays_and_repeats_from_its_seed():
    for name in GAMES:
        first, second = (random_play(new_game(3, game=name), 0, 12) for _ in range(2))
        assert first == second, name
        assert first[0], name


def test_a_tournament_runs_and_verifies(cli):
    words = "--set", "game=connect_four", "--seeds", 3, "--workers", 1, "--out", "r.db", "--json"
    standings = json.loads(cli("run", "openspiel", *words).stdout)["standings"]
    assert [(line["matches"], line["faults"]) for line in standings] == [(6, {})] * 2
    assert sum(line["score"] for line in standings) == 0
    cli("verify", "r.db")


def test_four_in_a_column_win_and_are_drawn():
    match = play("openspiel", [always(0), always(1)])
    assert [(seat.score, seat.metrics["moves"]) for seat in match.seats] == [(1, 4), (-1, 3)]
    marks = ARENA.draw(match.view())[0].marks
    assert {(mark.x, mark.y) for mark in marks if mark.seat == 0} == {(0, y) for y in (2, 3, 4, 5)}


def test_simultaneous_moves_are_paid_by_the_matrix():
    match = play("openspiel", [always(0), always(1)], rules={"game": "matrix_rps"})
    assert [seat.score for seat in match.seats] == [-1, 1]
    rules = {"game": "repeated_game", "options": {"stage_game": "matrix_rps", "num_repetitions": 4}}
    assert play("openspiel", [always(0), always(1)], rules=rules).seats[1].score == 4


def test_a_seat_sees_its_own_card_alone_and_the_deal_is_fair():
    deals, views = Counter(), {}
    for seed in range(600):
        game = new_game(seed, game="kuhn_poker")
        mine, theirs = game.state.history()
        seen = game.observe()[0]
        deals[mine, theirs] += 1
        view = seen.legal, seen.text, seen.tensor.tolist(), seen.history
        assert views.setdefault(mine, view) == view
    assert [view[1] for _, view in sorted(views.items())] == ["0", "1", "2"]
    assert len(deals) == 6
    assert all(abs(count - 100) < 32 for count in deals.values())  # 3.5 standard deviations


def test_a_game_that_draws_its_own_luck_follows_the_seed():
    assert len({new_game(seed, game="negotiation").observe()[0].text for seed in range(4)}) == 4


@pytest.mark.parametrize("game", ["kuhn_poker", "stones_and_gems", "goofspiel(imp_info=True)"])
def test_there_is_no_forward_model_where_it_would_show_too_much(game):
    assert all(seen.history is None for seen in new_game(game=game).observe().values())
    with pytest.raises(InputError, match="mcts needs a forward model"):
        play("openspiel", ["mcts", "random"], rules={"game": game})


def test_openings_are_for_board_games_without_luck():
    usual = {
        game: ARENA.comparison_rules(ARENA.rules(game=game)).get("opening")
        for game in ("connect_four", "tic_tac_toe", "backgammon", "kuhn_poker", "oshi_zumo")
    }
    assert list(usual.values()) == [4, 2, None, None, None]
    openings = {tuple(new_game(seed, opening=4).observe()[0].history) for seed in range(5)}
    assert [len(opening) for opening in openings] == [4] * 5
    with pytest.raises(InputError, match="over after 9 random turns"):
        new_game(game="tic_tac_toe", opening=9)


def test_the_forfeit_is_the_lowest_score():
    faulted, _ = play("openspiel", [always(9), "first"], rules={"game": "leduc_poker"}).seats
    assert (faulted.fault.kind, faulted.score) == ("illegal", -13)


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        ({"game": "conect_four"}, "The nearest: connect_four"),
        ({"game": "go(board_size=9"}, "cannot make"),
        ({"game": "mfg_garnet"}, "mean-field"),
        ({"game": "repeated_game"}, "needs parameters: num_repetitions"),
        ({"options": {"row": 5}}, "no parameter 'row'. It has: columns"),
        ({"options": {"rows": "five"}}, "cannot make"),
        ({"options": {"rows": 30_000, "columns": 30_000}}, "too large"),
        ({"game": "pig", "options": {"players": 1_000_000}}, "1,000,000 seats"),
        ({"game": "efg_game", "options": {"filename": "game.efg"}}, "names a file"),
        ({"game": "misere(game=nfg_game(filename=game.nfg))"}, "names a file"),
    ],
)
def test_bad_rules_are_named(rules, message):
    with pytest.raises(InputError, match=message):
        new_game(**rules)


def test_training_against_an_agent():
    pytest.importorskip("gymnasium")
    from arena_pettingzoo import gym_env

    with gym_env("openspiel", ["first"], seat=0) as env:
        seen, _ = env.reset(seed=0)
        assert (seen["observation"].shape, env.action_masks().sum()) == ((3, 6, 7), 7)
        assert [env.step(3)[1:4] for _ in range(4)][2:] == [(0, False, False), (1, True, False)]


def test_without_the_extra_it_loads_and_says_what_to_install(workspace):
    script = """
import sys
sys.modules["pyspiel"] = None
from arena_tui.cli import main
main(["list", "openspiel"], standalone_mode=False)
main(["run", "openspiel"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Plays any legal action" in done.stdout
    assert (done.returncode, "pip install '.[openspiel]'" in done.stderr) == (2, True)


def test_a_fault_is_a_win_for_the_survivor():
    for seed in range(5):
        match = play("openspiel", ["random", always(7)], seed=seed)
        assert [seat.score for seat in match.seats] == [1, -1]
