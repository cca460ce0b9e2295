"""The task that an arena has for free, on a stranger's arena that knows nothing of learners."""

from typing import Annotated

import numpy as np
import pytest
from msgspec import Meta, Struct

from arena import Arena, Choices, Game, InputError, Rules, Seat, stream
from arena.catalogue.registry import registry
from arena.errors import StoppedError
from arena.sparring import SparringGame, game_task, table_task
from arena.sparring.flat_adapter import legal_action
from arena_dilemma.rules import DilemmaRules
from arena_learners.cmac import Cmac
from arena_learners.neat import Neat
from arena_learners.rl_sane import RlSane


class Told(Rules, frozen=True):
    hands: Annotated[int, Meta(ge=1)] = 2
    rounds: int = 5


class EchoRules(Told, frozen=True):
    prize: float = 1.0


class Signs(Struct):
    signs: np.ndarray
    chatter: str
    last: int | None


class EchoGame(Game):
    """Each hand earns the prize for repeating its sign, which is -1, 0 or 1."""

    def __init__(self, rules, seed):
        self.rules, self.total = rules, 0.0
        self.choices = Choices(3, (rules.hands,), first=-1)
        self.signs = stream(seed, "signs").integers(-1, 2, (rules.rounds, rules.hands))

    def observe(self):
        if self.time == self.rules.rounds:
            return {}
        return {0: Signs(self.signs[self.time].copy(), str(self.signs), self.time or None)}

    def idle(self, seat):
        return np.zeros(self.rules.hands, int)

    def step(self, actions):
        self.total += self.rules.prize * (actions[0] == self.signs[self.time]).sum()
        self.time += 1

    def scores(self):
        return [self.total]


class Echo(Arena):
    name, rules, public_rules, seats, field = "echo", EchoRules, Told, (1, 1), ()

    def game(self, rules, seats, seed):
        return EchoGame(rules, seed)


ECHO, DILEMMA = Echo(), registry().arenas["dilemma"]


def seated(agent, arena, rules):
    notes = {}
    agent.seat = Seat(0, 1, rules, None, 1, None, notes.__setitem__, arena=arena)
    agent.seat.build_task = lambda: arena.task(rules, 5)
    return notes


def repeat_the_sign(rows):
    return np.rint(rows[:, 1] + 1).astype(int)


def test_each_hand_has_a_row_with_its_own_sign_and_free_text_is_left_out():
    adapter = ECHO.adapter(Seat(0, 1, Told(), None, 0))
    # The columns are `last`, which runs from 1 to 4, the sign, and the row's place.
    assert adapter.to_features(Signs(np.array([1, 0]), "", 4)).tolist() == [[1, 1, -1], [1, 0, 1]]
    assert adapter.to_features(Signs(np.array([-1, 1]), "", None))[:, 0].tolist() == [0, 0]
    assert adapter.to_action(np.array([0, 2])).tolist() == [-1, 1]


def test_an_episodes_rewards_add_up_to_the_score():
    task = ECHO.task(Told(hands=3, rounds=7), seed=1)
    assert task.evaluate(repeat_the_sign) == 21
    assert task.evaluate(lambda rows: np.zeros(len(rows), int), 200) == pytest.approx(7, abs=0.5)


def test_hidden_rules_keep_their_defaults_even_if_the_task_is_handed_them():
    assert ECHO.task(EchoRules(prize=1000), seed=1).evaluate(repeat_the_sign) == 10


@pytest.mark.parametrize(
    ("kind", "small"),
    [
        (RlSane, {"steps": 30_000, "episodes": 10, "population": 15, "beta": 10, "epsilon": 0.1}),
        (Neat, {"steps": 8000, "episodes": 4}),
        (Cmac, {"steps": 8000, "episodes": 20}),
    ],
)
def test_a_learner_learns_from_the_game_itself(kind, small):
    learner = kind(**small)
    seated(learner, ECHO, Told())
    learner.seat.product = learner.practise(learner.seat.task)
    games = [EchoGame(EchoRules(), seed) for seed in range(30)]
    for game in games:
        while observations := game.observe():
            game.step({0: game.check(0, learner.act(observations[0]))})
    assert np.mean([game.total for game in games]) > 6  # A policy that ignores signs earns 3.3.


def test_a_learner_stops_with_a_product_before_its_time_is_up():
    learner, clock = Cmac(), iter([100.0, 90.0, 80.0, 20.0])
    notes = seated(learner, ECHO, Told())
    learner.seat.time_left = lambda: next(clock)
    assert learner.practise(learner.seat.task)
    assert (notes["rounds"], notes["out_of_time"]) == (3, 1)


def test_the_episodes_meet_each_opponent_in_turn():
    batch = DILEMMA.task(DilemmaRules(rounds=100), seed=0).batch(4)
    totals = sum(batch.step([1] * 4).rewards for _ in range(100))
    # Always defecting, against cooperator, defector, tit-for-tat and random.
    assert totals[:3].tolist() == [500, 100, 104]
    assert totals[3] == pytest.approx(300, abs=60)


def test_an_illegal_action_ends_the_game_at_the_forfeit():
    game = SparringGame(ECHO, Told(), [], seed=0, number=0)
    game.play(game.observation.signs)
    assert (game.over, game.score) == (False, 2)
    game.play([5, 5])
    assert (game.over, game.score) == (True, 0)


def test_a_failing_opponent_is_named_through_a_learners_compiled_loop(monkeypatch):
    task = game_task(DILEMMA, DilemmaRules(rounds=3), seed=0)
    monkeypatch.setattr("arena_dilemma.agents.Defector.act", lambda self, observation: 7)
    learner = Cmac()
    seated(learner, DILEMMA, None)
    with pytest.raises(StoppedError, match="sparring opponent Defector failed"):
        learner.practise(task)


def test_a_forbidden_choice_becomes_the_next_allowed_one():
    mask = np.array([[False, True, False, False], [True, False, False, True]])
    assert legal_action(Choices(4, (2,), first=1), np.array([2, 1]), mask).tolist() == [2, 4]


def test_actions_whose_form_varies_with_the_seed_give_no_task():
    class Varied(Echo):
        def game(self, rules, seats, seed):
            return EchoGame(EchoRules(hands=1 + seed % 5), seed)

    assert ECHO.has_task(Told())
    assert not Varied().has_task(Told())


def test_an_observation_that_is_too_large_is_refused():
    class Wide(Echo):
        def for_trainers(self, rules, setup, observation):
            return {"picture": np.zeros(5001)}

    assert not Wide().has_task(Told())
    with pytest.raises(InputError, match=r"hold 5,002 numbers.*`adapter`"):
        Wide().task(Told(), seed=0)


def test_a_table_pays_what_was_recorded_and_is_recorded_once_for_practice_alone():
    calls = []

    def record():
        calls.append(1)
        return np.array([[-1.0], [1.0]]), np.array([[2.0, 0.0], [0.0, 2.0]])

    task = table_task(record, features=1, actions=2, largest_reward=2, seed=0)
    assert not calls
    assert task.evaluate(lambda rows: rows[:, 0] > 0) == 2 * task.cap
    assert task.evaluate(lambda rows: rows[:, 0] < 0) == 0
    assert calls == [1]
