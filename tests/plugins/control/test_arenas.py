import numpy as np
import pytest

from arena import Agent
from arena.scene import Graph, Series, Shapes
from arena.testing import check_agent, check_arena, play
from arena_control import ControlRules, DoublePole, MountainCar, PoleRules
from arena_control.drawing import CAR_NAMES, draw_network
from arena_control.starter_car import Swinger

ARENAS = pytest.mark.parametrize("name", ["mountain-car", "double-pole"])


class Broken(Agent):
    def act(self, observation):
        return np.full(len(observation.state), 3)


class Scribbler(Swinger):
    def start(self):
        self.note(network=np.ones(3), test_score=np.ones(2))


@ARENAS
def test_the_arena_and_its_baseline_keep_the_contract(name):
    check_arena(name, rules={"bodies": 3})
    check_agent(name, "random")


@pytest.mark.parametrize(("name", "forfeit"), [("mountain-car", -2500), ("double-pole", 0)])
def test_an_illegal_action_forfeits(name, forfeit):
    seat = play(name, [Broken]).seats[0]
    assert (seat.fault.kind, seat.score) == ("illegal", forfeit)


@pytest.mark.parametrize(("bodies", "score"), [(100, -51.45), (200, -(51.45 + 52.06) / 2)])
def test_swinging_scores_the_reference_on_the_fixed_starts(bodies, score):
    seat = play("mountain-car", [Swinger], preset="afrl", rules={"bodies": bodies}).seats[0]
    assert seat.score == pytest.approx(score)


def test_hidden_starts_change_the_score_but_not_whether_the_car_is_solved():
    seats = [
        play("mountain-car", [Swinger], rules={"bodies": 2}, seed=s).seats[0] for s in range(6)
    ]
    assert min(seat.score for seat in seats) < -53 < max(seat.score for seat in seats)
    assert {seat.metrics["solved"] for seat in seats} == {1}
    assert play("mountain-car", ["random"]).seats[0].metrics["solved"] == 0


@pytest.mark.parametrize(("steps", "solved"), [(1, 1), (100, 0)])
def test_the_pole_is_solved_when_every_cart_lasts(steps, solved):
    seat = play("double-pole", ["random"], rules={"steps": steps}).seats[0]
    assert seat.metrics["solved"] == solved


@pytest.mark.parametrize(
    ("arena", "rules"),
    [(MountainCar(), ControlRules(starts="fixed")), (DoublePole(), PoleRules(starts="fixed"))],
)
def test_the_task_shows_what_the_match_does(arena, rules):
    game, task = arena.game(rules, 1, 0), arena.task(rules, 0)
    batch = task.batch(100)
    for actions in np.random.default_rng(0).integers(3, size=(3, 100)):
        observation = game.observe()[0]
        seen = task.to_features(observation)[observation.running]
        np.testing.assert_allclose(seen, batch.features[observation.running], atol=1e-12)
        game.step({0: task.to_action(actions)})
        batch.step(actions)


@pytest.mark.parametrize(("arena", "inputs"), [(MountainCar(), 2), (DoublePole(), 6)])
@pytest.mark.parametrize(("learner", "outputs"), [("rl-sane", 1), ("neat", 3)])
def test_a_learners_match_shows_the_body_the_curve_and_the_network(arena, inputs, learner, outputs):
    entrant = f"{learner},population=5,generations=3,episodes=2,add_node=0"
    view = play(arena.name, [entrant]).view()
    body, curve, network = arena.draw(view)
    assert (type(body), type(curve), type(network)) == (Shapes, Series, Graph)
    assert body.paths != arena.draw(view.until(0))[0].paths
    assert curve.lines[0].x == [1, 2, 3]
    assert len(network.nodes) == inputs + 1 + outputs


def test_a_network_is_drawn_from_left_to_right():
    graph = draw_network("", [[2, 0, 0, 0], [0, 0, 1, -3]], *CAR_NAMES)
    ends = [(graph.nodes[e.source], graph.nodes[e.target], e.weight) for e in graph.edges]
    links = {(a.label, b.label, weight) for a, b, weight in ends}
    assert links == {("x", "h", 2), ("1", "state", 1), ("h", "state", -3)}
    assert all(a.x < b.x for a, b, _ in ends)


def test_other_notes_under_the_learners_names_are_not_drawn():
    assert len(MountainCar().draw(play("mountain-car", [Scribbler]).view())) == 1
