import pytest

from arena.testing import play


@pytest.mark.parametrize(
    ("entrants", "scores"),
    [
        (["cooperator", "cooperator"], [600, 600]),
        (["defector", "cooperator"], [1000, 0]),
        (["defector", "defector"], [200, 200]),
        (["tit-for-tat", "defector"], [199, 204]),
        (["random,p=0", "random,p=1"], [0, 1000]),
    ],
)
def test_scores_follow_the_payoffs(entrants, scores):
    assert [seat.score for seat in play("dilemma", entrants).seats] == scores


def test_tit_for_tat_echoes_its_rival():
    frames = play("dilemma", ["tit-for-tat", "random"]).view().frames[1:]
    own, rival = zip(*(frame.snapshot for frame in frames), strict=True)
    assert set(rival) == {0, 1}
    assert own == (0, *rival[:-1])
