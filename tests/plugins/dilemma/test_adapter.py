from arena import Seat
from arena_dilemma import Dilemma, Observation
from arena_dilemma.adapter import DilemmaAdapter
from arena_dilemma.rules import DilemmaRules
from arena_tournaments import run


def test_the_features_show_how_the_rival_answers_each_move():
    adapter = DilemmaAdapter(Seat(0, 2, DilemmaRules(rounds=5), None, 0))
    # This seat plays C, D, D, C against tit-for-tat.
    moves = [(None, None), (0, 0), (1, 0), (1, 1), (0, 1)]
    rows = [adapter.to_features(Observation(n, *last))[0] for n, last in enumerate(moves)]
    assert rows[0][:4] == [0, 0, 0, 0]
    assert rows[-1] == [1, -1, 1 / 2, -2 / 3, 1]


def test_rl_sane_learns_to_beat_both_constant_choices_in_its_sparring_pool(workspace):
    field = ["rl-sane,steps=150000,population=20,episodes=8", "constant", "b=constant,choice=1"]
    options = {"format": "gauntlet", "against": Dilemma.sparring, "rules": {"rounds": 40}}
    first, second, _ = run("dilemma", field, seed=1, seeds=2, workers=1, **options).standings
    assert first.entrant == "rl-sane"
    assert first.score > second.score + 3
