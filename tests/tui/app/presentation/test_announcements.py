import pytest

from arena.records.results import Fault, SeatResult
from arena_tournaments.views.bracket import Tie
from arena_tui.app.presentation.announcements import match_result, tie_result


@pytest.mark.parametrize(
    ("labels", "scores", "faulted", "headline"),
    [
        ("ab", [1, 2], "", "b wins the match"),
        ("ab", [1, 2], "b", "a wins the match"),
        ("ab", [1, 2], "ab", "Nobody finishes the match"),
        ("ab", [2, 2], "", "The match is drawn"),
        ("abc", [2, 1, 2], "", "a and c share the match"),
        ("abcde", [2, 2, 2, 2, 1], "", "a, b and 2 others share the match"),
        ("abab", [9, 6, 1, 6], "", "b wins the match"),
        ("a", [1234], "", "a scores 1,234"),
    ],
)
def test_who_wins_a_match(labels, scores, faulted, headline):
    seats = [
        SeatResult(0, label, float(score), {}, Fault("crash", "") if label in faulted else None)
        for label, score in zip(labels, scores, strict=True)
    ]
    assert match_result(seats).headline == headline


def test_a_level_tie_is_not_called_a_victory_on_scores():
    assert "level with b" in tie_result(Tie(["a", "b"], [1, 2], [3.0, 3.0], "a"), False).detail
