"""Forward models hold nothing hidden, have luck of their own, and are tested by `check_arena`."""

import copy

import numpy as np
import pytest

from arena import Seat
from arena.catalogue.registry import registry
from arena.testing import check_arena
from arena_dilemma.model import DilemmaModel


def game_and_model(name, seats=1, seed=0, **values):
    arena = registry().arenas[name]
    rules = arena.rules(**values)
    game = arena.game(rules, seats, seed)
    seat = Seat(0, seats, rules, game.setup(0), 7, arena=arena)
    return game, seat.forward_model(game.observe()[0])


def length(game):
    while asked := game.observe():
        game.step(dict.fromkeys(asked, 0))
    return game.time


@pytest.mark.parametrize("duplicate", [DilemmaModel.copy, copy.deepcopy])
def test_copies_draw_a_hidden_length_of_their_own(duplicate):
    _, model = game_and_model("dilemma", 2, prob_end=0.1)
    lengths = [length(duplicate(model)) for _ in range(1000)]
    assert np.mean(lengths) == pytest.approx(10, abs=1)
    assert np.std(lengths) == pytest.approx(90**0.5, abs=1.5)
    assert len({length(model.copy(np.random.default_rng(4))) for _ in range(5)}) == 1


def test_a_uav_model_wins_a_target_as_often_as_the_scenario_says():
    _, model = game_and_model("uav", scenario="paper", episodes=1)
    gains = []
    for _ in range(400):
        trial = model.copy()
        trial.step({0: [1, 2]})
        trial.step({0: [1, 3]})  # the target on node 3 pays 100 with a chance of 0.5
        gains.append(trial.scores()[0])
    assert set(gains) == {-2, 98}
    assert np.mean(gains) == pytest.approx(48, abs=8)


def test_a_flocking_model_costs_what_the_game_does_when_it_sees_all():
    game, model = game_and_model("flocking", 3, leader="still", noise=0, view=21)
    for _ in range(10):
        actions = {seat: model.sample(seat) for seat in model.acting()}
        game.step(actions)
        model.step(actions)
    assert model.scores() == game.scores()


def test_a_flocking_model_knows_nothing_of_a_leader_out_of_view():
    rules = {"starts": ((0, 0),), "view": 0, "noise": 1}
    pairs = [game_and_model("flocking", seed=seed, **rules) for seed in (0, 1)]
    real, guessed = (
        [each.bodies[0].tolist() for each in kind] for kind in zip(*pairs, strict=True)
    )
    assert real[0] != real[1]
    assert guessed[0] == guessed[1]


class Sharing(DilemmaModel):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.steps = []

    def step(self, actions):
        self.steps.append(actions)
        super().step(actions)

    def scores(self):
        return len(self.steps), 0


class Unseeded(DilemmaModel):
    def sample(self, seat):
        return int(np.random.default_rng().integers(2))


class Generous(DilemmaModel):
    def scores(self):
        return [2 * total for total in self.totals]


class Lax(DilemmaModel):
    def options(self, seat):
        return [range(3)]

    def sample(self, seat):
        return 0


@pytest.mark.parametrize(
    ("model", "breach"),
    [
        (Sharing, "share state"),
        (Unseeded, "luck that does not come from"),
        (Generous, "says that it is exact"),
        (Lax, "disagree: action 2"),
    ],
)
def test_check_arena_finds_an_unsound_model(monkeypatch, model, breach):
    monkeypatch.setattr("arena_dilemma.model.DilemmaModel", model)
    with pytest.raises(AssertionError, match=breach):
        check_arena("dilemma")
