import pytest

from arena import InputError, Seat, agent_class
from arena.catalogue.registry import registry
from arena.testing import check_agent, play
from arena_search.mcts import Mcts

QUICK = "mcts,simulations=20"


@pytest.mark.parametrize(
    ("arena", "rules", "margin"),
    [
        ("uav", {"episodes": 3}, 300),
        ("flocking", {}, 1000),
        ("double-pole", {"bodies": 10}, 5),
    ],
)
def test_it_beats_random_alone(arena, rules, margin):
    searched, drawn = (play(arena, [agent], rules=rules).seats[0] for agent in (QUICK, "random"))
    assert searched.fault is None
    assert searched.score > drawn.score + margin


@pytest.mark.parametrize(("payoffs", "cooperation"), [({}, 0), ({"temptation": 2, "sucker": 2}, 1)])
def test_it_finds_the_dominant_move_of_a_last_round(payoffs, cooperation):
    for seed in range(5):
        match = play("dilemma", ["mcts", "random"], rules={"rounds": 1, **payoffs}, seed=seed)
        assert match.seats[0].metrics["cooperation"] == cooperation


@pytest.mark.parametrize("game", ["connect_four", "pig(winscore=30)", "goofspiel(num_cards=6)"])
def test_it_beats_random_at_turns_chance_and_simultaneous_moves(game):
    pytest.importorskip("pyspiel")
    total = 0
    for seed in range(12):
        seating = ["mcts,simulations=100", "random"][:: (-1) ** seed]
        total += play("openspiel", seating, rules={"game": game}, seed=seed).seats[seed % 2].score
    assert total >= 6


def test_it_brings_more_cars_home_than_random_in_the_first_steps():
    arena = registry().arenas["mountain-car"]
    rules, arrived = arena.rules(starts="fixed"), []
    for agent in (Mcts(simulations=6), agent_class("mountain-car", "random")()):
        game, agent.seat = arena.game(rules, 1, 0), Seat(0, 1, rules, None, 0, arena=arena)
        agent.start()
        for _ in range(70):
            game.step({0: agent.act(game.observe()[0])})
        arrived.append(game.metrics(0)["arrived"])
    assert arrived[0] > arrived[1] + 0.1


def test_it_plays_tic_tac_toe_to_the_known_draw():
    pytest.importorskip("pyspiel")
    match = play("openspiel", ["mcts,simulations=2000"] * 2, preset="tictactoe")
    assert [seat.score for seat in match.seats] == [0, 0]


def test_its_effort_follows_the_move_time_and_no_clock():
    def simulations(move_time):
        entrants, rules = ["mcts,simulations=1000000", "random"], {"rounds": 1}
        return play("dilemma", entrants, rules=rules, move_time=move_time).seats[0].metrics

    assert simulations(0.2) == simulations(0.2)
    assert simulations(0.4)["simulations"] > 1.5 * simulations(0.2)["simulations"]


def test_it_passes_the_check_when_confined():
    check_agent("uav", QUICK, rules={"episodes": 1}, host="confined")


def test_it_is_refused_where_there_is_no_forward_model():
    with pytest.raises(InputError, match="mcts needs a forward model"):
        play("gridworld", ["mcts"])
