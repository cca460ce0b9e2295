import numpy as np
import pytest

from arena import Agent, IllegalActionError, InputError
from arena.testing import check_arena, play
from arena_gridworld import GridWorld
from arena_gridworld.rules import GridRules

NORTH, EAST, SOUTH, WEST = range(4)


def new_game(seats=1, seed=0, **rules):
    return GridWorld().game(GridRules(**rules), seats, seed)


def step(game, *actions):
    game.step({seat: game.check(seat, action) for seat, action in enumerate(actions)})
    return game.observe()


def explore(**settings):
    """The map as a seat sees it: where each state's actions lead, and what each state pays."""
    game = new_game(walkers=1000, local_rewards=True, **settings)
    leads_to, pays = np.full((25, 4), -1), np.zeros(25)
    before = game.observe()[0].states
    for actions in np.random.default_rng(0).integers(4, size=(4, 1000)):
        seen = step(game, actions)[0]
        leads_to[before, actions], pays[seen.states] = seen.states, seen.local_rewards
        before = seen.states
    assert (leads_to >= 0).all()
    return leads_to, pays


def optimal_q(leads_to, pays):
    q = np.zeros((25, 4))
    for _ in range(400):
        q = (pays + 0.9 * q.max(axis=1))[leads_to]
    return q


def long_run_reward(leads_to, pays, policy):
    moves = np.zeros((25, 25))
    np.add.at(moves, (np.arange(25)[:, None], leads_to), policy)
    return np.linalg.matrix_power(moves, 4096)[0] @ pays


def test_the_map_is_the_reports_with_states_numbered_down_the_columns():
    leads_to, pays = explore(shuffle=False)
    numbered = {state + 1: list(row + 1) for state, row in enumerate(leads_to)}
    assert numbered[13] == [12, 18, 14, 8]
    assert numbered[1] == [1, 6, 2, 1]
    assert numbered[25] == [24, 25, 25, 20]
    assert numbered[6] == [10] * 4
    assert numbered[16] == [18] * 4
    assert {state + 1: paid for state, paid in enumerate(pays) if paid} == {6: 20, 16: 10}


def test_exact_values_match_the_reference():
    leads_to, pays = explore(shuffle=False)
    q = optimal_q(leads_to, pays)
    assert q.max(axis=1)[[6, 5, 24]] == pytest.approx(
        [48.83885619, 32.04317355, 25.95497057], abs=5e-9
    )
    uniform = np.full((25, 4), 0.25)
    assert long_run_reward(leads_to, pays, uniform) == pytest.approx(0.3476611884, abs=5e-11)
    best = np.isclose(q, q.max(axis=1, keepdims=True))
    greedy = 0.1 * uniform + 0.9 * best / best.sum(axis=1, keepdims=True)
    assert long_run_reward(leads_to, pays, greedy) == pytest.approx(3.5433035956, abs=5e-11)


def test_no_policy_beats_the_reference_bound_when_a_tenth_of_moves_are_random():
    leads_to, pays = explore(shuffle=False)
    values = np.zeros(25)
    for _ in range(2000):
        q = (pays + values)[leads_to]
        before, values = values, 0.9 * q.max(axis=1) + 0.1 * q.mean(axis=1)
    assert values - before == pytest.approx(3.5548936360, abs=1e-9)


def test_shuffling_relabels_the_same_map_differently_for_each_seed():
    plain = np.sort(optimal_q(*explore(shuffle=False)), axis=None)
    maps = [explore(seed=seed) for seed in range(6)]
    for leads_to, pays in maps:
        assert np.sort(optimal_q(leads_to, pays), axis=None) == pytest.approx(plain)
    assert len({pays.argmax() for _, pays in maps}) > 3
    # From the jump's far end, one action alone is the way back up.
    ups = {optimal_q(to, pays)[to[pays.argmax(), 0]].argmax() for to, pays in maps}
    assert len(ups) > 1


@pytest.mark.parametrize(("column", "reward"), [(1, 4), (3, 10 / 3)])
def test_the_two_loops_pay_their_known_means(column, reward):
    class Looper(Agent):
        def act(self, observation):
            columns = observation.states // 5
            return np.select([columns < column, columns > column], [EAST, WEST], NORTH)

    seat = play("gridworld", [Looper], preset="afrl", rules={"steps": 300}).seats[0]
    assert seat.metrics["final_reward"] == pytest.approx(reward)
    assert seat.score == pytest.approx(reward, abs=0.1)


def test_seats_share_the_global_reward_but_score_their_own():
    game = new_game(seats=2, walkers=30, steps=41, local_rewards=True)
    rng, own = np.random.default_rng(1), []
    for _ in range(40):
        seen = step(game, *rng.integers(4, size=(2, 30)))
        own.append([seen[seat].local_rewards.sum() for seat in (0, 1)])
        assert seen[0].reward == seen[1].reward == sum(own[-1])
    assert game.scores() == pytest.approx(np.mean(own, axis=0) / 30)
    assert game.scores()[0] != game.scores()[1]


def test_local_rewards_are_hidden_by_default():
    assert step(new_game(), [0] * 10)[0].local_rewards is None


def test_a_match_of_one_step_has_a_final_reward():
    seat = play("gridworld", ["random"], rules={"steps": 1, "walkers": 500}).seats[0]
    assert seat.metrics["final_reward"] == seat.score > 0


@pytest.mark.parametrize(
    "action",
    [[0, 3, 1], (0.0, 3.0, 1.0), np.array([0, 3, 1]), np.uint8([0, 9, 3, 9, 1])[::2], b"\0\3\1"],
)
def test_every_form_of_an_action_is_stored_alike(action):
    assert new_game(walkers=3).check(0, action) == b"\0\3\1"


@pytest.mark.parametrize(
    ("action", "reason"),
    [
        ([0, 4, 1], "holds 4"),
        ([0, 256, 1], "holds 256"),
        ([0, -1, 1], "holds -1"),
        (np.uint8([0, 4, 1]), "holds 4"),
        (b"\0\4\1", "holds 4"),
        (np.uint8([0, 1]), "shape"),
        (np.uint8([[0, 1, 2]]), "shape"),
        (2, "shape"),
        ("abc", "not a number"),
    ],
)
def test_an_illegal_action_is_named(action, reason):
    with pytest.raises(IllegalActionError, match=reason):
        new_game(walkers=3).check(0, action)


def test_a_faulted_seat_forfeits_and_the_other_plays_on():
    class Quitter(Agent):
        def act(self, observation):
            return [0] * 10 if observation.step < 50 else None

    quitter, other = play("gridworld", [Quitter, "random"], rules={"steps": 500}).seats
    assert (quitter.fault.kind, quitter.score) == ("illegal", 0)
    assert other.fault is None
    assert other.score > 0.2


def test_a_remote_seat_has_time_for_a_round_trip_on_every_step():
    for rules in GridRules(), GridRules(steps=10_000_000):
        assert GridWorld().time_limits(rules).match > 0.01 * rules.steps


def test_too_many_walkers_are_refused():
    with pytest.raises(InputError, match="walkers"):
        play("gridworld", ["random"], rules={"walkers": 10**9})


@pytest.mark.parametrize("rules", [{}, {"steps": 200, "shuffle": False, "local_rewards": True}])
def test_the_arena_keeps_its_contract(rules):
    check_arena("gridworld", rules=rules)
