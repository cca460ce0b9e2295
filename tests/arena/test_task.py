import numpy as np
import pytest
from scipy import stats

from arena import IllegalActionError
from arena.task import episode_luck, normal, uniform
from tests.plugins.learners.tasks import step, tightrope


def inwards(rows):
    return (rows[:, 0] < 0).astype(int)


def test_luck_is_splitmix64():
    # The published first output for the state 1234567.
    luck = np.array([1234567], np.uint64)
    assert uniform(luck, 0) == (6457827717110365317 >> 11) / 2**53


@pytest.mark.parametrize(("draw", "name"), [(uniform, "uniform"), (normal, "norm")])
def test_first_draws_of_successive_episodes_follow_their_distribution(draw, name):
    luck = np.array([episode_luck(3, episode) for episode in range(3000)], np.uint64)
    assert stats.kstest([draw(luck, lane) for lane in range(3000)], name).pvalue > 0.01


def test_an_episode_has_the_same_luck_in_any_lane():
    wide, narrow = tightrope().batch(5), tightrope().batch(1, first=3)
    assert wide.step([1] * 5).reached[3] == narrow.step([1]).reached[0]
    assert tightrope(seed=8).batch(1, first=3).features != tightrope().batch(1, first=3).features


def test_an_ended_lane_reports_where_it_got_and_begins_the_next_episode():
    batch = tightrope().batch(1)
    while not (transition := batch.step([1])).ended[0]:
        assert transition.reached == batch.features
    assert transition.reached[0, 0] > 1
    assert not transition.cut[0]
    assert batch.features == tightrope().batch(1, first=1).features


def test_the_cap_cuts_an_episode_without_ending_it():
    batch = tightrope(cap=3).batch(1)
    steps = [batch.step(inwards(batch.features)) for _ in range(6)]
    assert [step.cut[0] for step in steps] == [False, False, True] * 2
    assert not any(step.ended[0] for step in steps)


def test_a_training_set_wraps_around():
    starts = tightrope(starts=3).batch(6).features
    assert starts[:3].tolist() == starts[3:].tolist()
    assert len(np.unique(starts)) == 3


def test_a_score_is_the_return_or_on_a_survival_task_the_length():
    assert tightrope(constants=[2.0]).evaluate(inwards) == 100
    assert tightrope(constants=[2.0], survival=True).evaluate(inwards) == 50
    # A tenth a step from the middle, and half a step beyond the edge.
    falling = tightrope().evaluate(lambda rows: np.ones(len(rows), int), 2000)
    assert falling == pytest.approx(10.5, abs=0.3)


def test_act_goes_through_both_maps():
    task = tightrope(to_features=lambda pair: pair, to_action=lambda i: (2 * i - 1).tolist())
    assert task.act(inwards, (0.5, -0.5)) == [-1, 1]


@pytest.mark.parametrize("actions", [[0, 2], [0], [0.5, 1], "up"])
def test_bad_actions_never_reach_the_kernel(actions):
    with pytest.raises(IllegalActionError):
        tightrope().batch(2).step(actions)


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"step": step.py_func}, r"step must be compiled with @kernel\(STEP\)"),
        ({"reset": step}, r"reset must be compiled with @kernel\(RESET\)"),
        ({"cap": 0}, "cap must be at least 1"),
        ({"features": [(1, 1)]}, r"\(low, high\) pairs"),
        ({"discount": 1.5}, "from 0 to 1"),
    ],
)
def test_a_faulty_task_is_refused(change, message):
    with pytest.raises(ValueError, match=message):
        tightrope(**change)
