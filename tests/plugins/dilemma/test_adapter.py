from arena import Seat
from arena.testing import play
from arena_dilemma import Observation
from arena_dilemma.adapter import DilemmaAdapter
from arena_dilemma.rules import DilemmaRules


def test_the_features_show_how_the_rival_answers_each_move():
    adapter = DilemmaAdapter(Seat(0, 2, DilemmaRules(rounds=5), None, 0))
    # This seat plays C, D, D, C against tit-for-tat.
    moves = [(None, None), (0, 0), (1, 0), (1, 1), (0, 1)]
    rows = [adapter.to_features(Observation(n, *last))[0] for n, last in enumerate(moves)]
    assert rows[0][:4] == [0, 0, 0, 0]
    assert rows[-1] == [1, -1, 1 / 2, -2 / 3, 1]


def test_rl_sane_learns_to_tell_tit_for_tat_from_a_pushover():
    learner, rules = "rl-sane,steps=80000", {"rounds": 40}
    rivals = "cooperator", "tit-for-tat"
    total = sum(play("dilemma", [learner, rival], rules=rules).seats[0].score for rival in rivals)
    assert total > 290  # Always defecting earns 200 + 44, and always cooperating 120 + 120.
