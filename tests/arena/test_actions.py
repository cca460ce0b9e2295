import numpy as np
import pytest

from arena import Choices, IllegalActionError


@pytest.mark.parametrize("action", [1, True, 1.0, np.int64(1), np.float32(1), [1], np.array([1])])
def test_any_spelling_of_a_choice_becomes_an_int(action):
    checked = Choices(2).check(action)
    assert (checked, type(checked)) == (1, int)


@pytest.mark.parametrize(
    ("choices", "action", "message"),
    [
        (Choices(2), 2, "action 2 is not 0 or 1"),
        (Choices(2), float("nan"), "action nan is not 0 or 1"),
        (Choices(2), 0.5, "action 0.5 is not 0 or 1"),
        (Choices(2), None, "action None is not a number or an array of numbers"),
        (Choices(2), "1", "action '1' is not a number or an array of numbers"),
        (Choices(2), [0, 1], "action [0, 1] has shape (2,), not one number"),
        (Choices(3, (2,), -1), (0, 2), "holds 2, which is not a whole number from -1 to 1"),
        (Choices(3, (2,), -1), [0, [1]], "is not a number or an array of numbers"),
        (Choices(3, (2,), -1), [0, np.inf], "holds inf"),
    ],
)
def test_an_illegal_action_is_named_with_what_is_allowed(choices, action, message):
    with pytest.raises(IllegalActionError) as caught:
        choices.check(action)
    assert message in str(caught.value)


def test_a_checked_array_is_a_copy():
    action = np.array([0, 1])
    checked = Choices(2, (2,)).check(action)
    action[0] = 9
    assert checked.tolist() == [0, 1]
