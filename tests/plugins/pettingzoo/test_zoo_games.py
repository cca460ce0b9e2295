"""PettingZoo's games as an arena."""

import json
import sqlite3
import subprocess
import sys
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest

import arena_tournaments
from arena import Agent, IllegalActionError, InputError
from arena.catalogue.registry import registry
from arena.testing import Entry, check_agent, check_arena, play

pytest.importorskip("pettingzoo")
import pettingzoo
from gymnasium import spaces

from arena_pettingzoo.games.catalogue import checked_names, describe


class Always(Agent):
    def __init__(self, move: int):
        self.move = move

    def act(self, observation):
        return self.move


def always(move):
    return Entry(Always, f"always-{move}", {"move": move})


@pytest.mark.parametrize("preset", ["rps", "connect-four"])
def test_the_contract_holds(preset):
    check_arena("pettingzoo", preset=preset)
    check_agent("pettingzoo", "random", preset=preset, host="confined")


def test_paper_beats_rock_every_time(workspace):
    rules = {"game": "rps_v2", "options": {"max_cycles": 7}}
    results = arena_tournaments.run(
        "pettingzoo", [always(0), always(1)], rules=rules, seeds=2, workers=1
    )
    assert [(line.entrant, line.score, line.faults) for line in results.standings] == [
        ("always-1", 7, {}),
        ("always-0", -7, {}),
    ]


def test_connect_four_runs_as_a_tournament_and_verifies(cli):
    words = "--preset", "connect-four", "--seeds", 3, "--workers", 1, "--out", "r.db", "--json"
    standings = json.loads(cli("run", "pettingzoo", *words).stdout)["standings"]
    assert [(line["matches"], line["faults"]) for line in standings] == [(6, {})] * 2
    assert sum(line["score"] for line in standings) == 0
    cli("verify", "r.db")


def test_four_in_a_column_win_and_are_drawn():
    match = play("pettingzoo", [always(0), always(1)], preset="connect-four")
    assert [(seat.score, seat.metrics["moves"]) for seat in match.seats] == [(1, 4), (-1, 3)]
    board = registry().arenas["pettingzoo"].draw(match.view())[0]
    assert {(mark.x, mark.y) for mark in board.marks if mark.seat == 0} == {
        (0, row) for row in (2, 3, 4, 5)
    }


def test_a_full_column_is_a_fault():
    first, _ = play("pettingzoo", [always(0), "first"], preset="connect-four").seats
    assert first.fault.reason == "move 4: action 0 is not legal now: [1, 2, 3, 4, 5, 6] are"
    assert first.score == -1


def test_actions_of_every_kind_of_space_are_checked_as_gymnasium_would():
    space = spaces.Dict(
        push=spaces.Box(-1, 1, (2,)),
        rest=spaces.Tuple([spaces.Discrete(3, start=-1), spaces.MultiDiscrete([2, 5])]),
        flags=spaces.MultiBinary(3),
    )
    ours, rng = describe(space), np.random.default_rng(0)
    for action in (ours.idle(), *(ours.sample(rng) for _ in range(20))):
        assert space.contains(ours.check(action))
    for wrong in (
        {"push": [0, 1.5]},
        {"push": [0, np.nan]},
        {"push": 0},
        {"rest": [2, [0, 0]]},
        {"rest": [0, [0, 4.5]]},
        {"rest": [0]},
        {"flags": [0, 0, 256]},
        {"more": 1},
    ):
        with pytest.raises(IllegalActionError):
            ours.check(ours.idle() | wrong)


@pytest.mark.parametrize("bound", [np.inf, np.finfo(np.float64).max])
def test_a_box_that_allows_any_number_can_be_sampled(bound):
    space = spaces.Box(-bound, bound, (50,), np.float64)
    action = describe(space).sample(np.random.default_rng(0))
    assert space.contains(action)
    assert action.min() < 0 < action.max()


def test_a_parallel_game_with_continuous_actions_and_a_seat_that_leaves(workspace, monkeypatch):
    class Push(pettingzoo.ParallelEnv):
        """Each seat earns 1 and its push in each step. The second leaves after one of three."""

        def __init__(self):
            self.metadata, self.render_mode, self.possible_agents = {}, None, ["stays", "leaves"]

        def action_space(self, agent):
            return spaces.Dict(push=spaces.Box(1, 2, (1,)))

        def observation_space(self, agent):
            return spaces.Tuple([spaces.Discrete(4)])

        def reset(self, seed=None, options=None):
            self.agents, self.time = self.possible_agents[:], 0
            return dict.fromkeys(self.agents, (0,)), {name: {} for name in self.agents}

        def step(self, actions):
            self.time += 1
            ended = {name: name == "leaves" or self.time == 3 for name in self.agents}
            rewards = {name: 1 + actions[name]["push"][0] for name in ended}
            self.agents = [name for name in ended if not ended[name]]
            seen, cut = dict.fromkeys(ended, (np.int64(self.time),)), dict.fromkeys(ended, False)
            return seen, rewards, ended, cut, {name: {} for name in ended}

    monkeypatch.setitem(pettingzoo.parallel_registry, "push", pettingzoo.EnvSpec("push", Push))
    check_arena("pettingzoo", rules={"game": "push"})
    stays, leaves = play(
        "pettingzoo", ["first", "random"], rules={"game": "push"}, host="process"
    ).seats
    assert (stays.score, stays.fault, leaves.fault) == (6, None, None)
    assert 2 < leaves.score <= 3


@pytest.fixture
def third_party(workspace, monkeypatch):
    """A game in a module that leaves a trace when it is imported."""
    (workspace / "other_game.py").write_text(
        "open('imported', 'w').close()\nfrom pettingzoo.classic.rps.rps import parallel_env\n"
    )
    monkeypatch.syspath_prepend(workspace)
    yield workspace / "imported"
    sys.modules.pop("other_game", None)
    checked_names.cache_clear()


def test_rules_cannot_import_a_module_but_the_operator_can(cli, third_party, monkeypatch):
    for name in ("other_game", "other_game:parallel_env"):
        refusal = cli("run", "pettingzoo", "--set", f"game={name}", status=2).stderr
        assert "ARENA_PETTINGZOO" in refusal
    assert not third_party.exists()
    monkeypatch.setenv("ARENA_PETTINGZOO", "other_game")
    match = play("pettingzoo", [always(2), "first"], rules={"game": "other_game"})
    assert [seat.score for seat in match.seats] == [-15, 15]


def test_a_results_file_cannot_import_a_module(cli, third_party):
    cli("run", "pettingzoo", "--seeds", 1, "--workers", 1, "--out", "r.db")
    with closing(sqlite3.connect("r.db")) as db, db:
        db.execute("UPDATE meta SET value = replace(value, 'classic/rps-v2', 'other_game')")
        db.execute("DELETE FROM meta WHERE key = 'finished'")
    for command in ("verify", "resume"):
        assert "'other_game' is not one of" in cli(command, "r.db", status=2).stderr
    assert not third_party.exists()


@pytest.mark.parametrize(
    ("rule", "message"),
    [
        ("game=conect_four", "The nearest: classic/connect_four-v3"),
        ('options={"render_mode": "human"}', "rule options"),
        ('options={"num_actions": 4}', "must be an odd number"),
        ('options={"num_actions": 1000000001}', "is too large"),
    ],
)
def test_bad_rules_are_named(cli, rule, message):
    assert message in cli("run", "pettingzoo", "--set", rule, status=2).stderr


def test_without_the_extra_it_loads_and_says_what_to_install(workspace):
    script = """
import sys
sys.modules["pettingzoo"] = sys.modules["gymnasium"] = None
from arena_tui.cli import main
main(["list", "pettingzoo"], standalone_mode=False)
main(["run", "pettingzoo"])
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert "Plays any legal action" in done.stdout
    assert (done.returncode, done.stderr.splitlines()) == (
        2,
        [
            "Error: the PettingZoo bridge needs pettingzoo and gymnasium. "
            "In Arena's folder, run: pip install '.[pettingzoo]'"
        ],
    )


def first_board(seed, entrants=("first", "random"), **rules):
    match = play("pettingzoo", entrants, preset="connect-four", rules=rules, seed=seed)
    return np.array(match.view().frames[0].snapshot["board"])


def test_an_opening_comes_from_the_seed_alone():
    boards = [first_board(seed, opening=4) for seed in range(6)]
    assert all(np.bincount(board.ravel()).tolist() == [38, 2, 2] for board in boards)
    assert len({board.tobytes() for board in boards}) == 6
    assert (first_board(0, ("random", "first"), opening=4) == boards[0]).all()
    assert not first_board(0).any()


def test_an_opening_never_ends_the_game():
    check_arena("pettingzoo", preset="tictactoe", rules={"opening": 2})
    for seed in range(10):
        match = play(
            "pettingzoo", ["first", "random"], preset="tictactoe", rules={"opening": 8}, seed=seed
        )
        assert [seat.metrics["moves"] for seat in match.seats] == [1, 0]
    with pytest.raises(InputError, match="over after 9 random moves"):
        play("pettingzoo", ["first", "random"], preset="tictactoe", rules={"opening": 9})


@pytest.mark.parametrize(
    ("rules", "lowest"),
    [({}, -15), ({"options": {"max_cycles": 40}}, -40), ({"forfeit": -99}, -99)],
)
def test_the_forfeit_is_the_lowest_score_of_the_game(rules, lowest):
    faulted, _ = play("pettingzoo", [always(7), always(2)], rules=rules).seats
    assert (faulted.fault.kind, faulted.score) == ("illegal", lowest)


@pytest.mark.parametrize(
    ("game", "sides"),
    [
        ("simple_tag", [0, 0, 0, 1]),
        ("mpe2.simple_crypto_v3", [0, 1, 1]),
        ("mpe/simple_world_comm-v3", [0, 0, 0, 0, 1, 1]),
        ("simple_spread", [0, 0, 0]),
        ("connect_four_v3", None),
    ],
)
def test_the_particle_games_are_found_with_their_sides(game, sides):
    pytest.importorskip("mpe2")
    arena = registry().arenas["pettingzoo"]
    assert arena.sides(arena.rules(game=game)) == sides


def test_random_wins_every_match_against_a_seat_that_has_faulted():
    for seed in range(8):
        seating = [always(7), "random"][:: (-1) ** seed]
        match = play("pettingzoo", seating, preset="connect-four", seed=seed)
        assert {seat.label: seat.score for seat in match.seats} == {"always-7": -1, "random": 1}


def test_a_comparison_opens_at_random_unless_it_is_told_not_to(cli):
    def opening(*words):
        words = "random", "first", "--preset", "tictactoe", "--max-seeds", 4, "--workers", 1, *words
        cli("compare", "pettingzoo", *words, "--against", "first", "--seed", 1, "--out", "c.db")
        with closing(sqlite3.connect("c.db")) as db:
            (settings,) = db.execute("SELECT value FROM meta WHERE key = 'settings'").fetchone()
        Path("c.db").unlink()
        return json.loads(settings)["conditions"]["rules"]["opening"]

    assert (opening(), opening("--set", "opening=0")) == (2, 0)
