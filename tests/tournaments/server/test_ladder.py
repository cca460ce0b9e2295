"""The ladder's properties, on seeded histories of uploads, departures and restarts."""

from collections import Counter, defaultdict

import numpy as np
import pytest
from scipy import stats

from arena_tournaments.formats.ladder import Ladder
from arena_tournaments.ranking.curves import score_curves
from arena_tournaments.views.standings_table import FIELD_CHANGED
from tests.tournaments.server.simulation import BROKEN, SHAPES, Simulation

every_shape = pytest.mark.parametrize("shape", SHAPES)


def settled(shape, labels="abcd", seed=0, **options):
    ladder = Simulation(shape, seed, **options)
    for skill, label in enumerate(labels):
        ladder.enter(label, skill)
    ladder.play()
    return ladder


def scores_of(ladder):
    return {label: line.score for label, line in ladder.standings().items()}


def waiting(ladder):
    return {line.entrant: line.lacks for line in ladder.ranking().provisional}


def truth(ladder, shape, label):
    """The mean of the simulation's formula, over the field that the standings were played in."""
    numbers = ladder.ranking().numbers
    field = ladder.state.settled.field if shape in ("table", "threes") else numbers.values()
    skills = {number: ladder.entrants[number].parameters["skill"] for number in field}
    own = skills.pop(numbers[label])
    return own if shape == "alone" else own - np.mean(list(skills.values())) / 2


@every_shape
def test_at_every_moment_only_the_comparable_are_ranked_and_all_views_agree(shape):
    for seed in range(3):
        ladder = settled(shape, "xyz", seed)
        for _ in range(30):
            ladder.act_at_random("abcd")
            ranking = ladder.ranking()
            lines, rows = ranking.standings, ranking.counted
            assert {line.entrant for line in lines} >= set("xyz")
            assert {line["entrant"] for line in lines + ranking.provisional} == {*ladder.current}
            curves = score_curves(rows, {e.entrant: ranking.numbers[e.entrant] for e in lines})
            assert [curve.y[-1] for curve in curves.lines] == pytest.approx(
                [e.score for e in lines]
            )
            assert {len(curve.y) for curve in curves.lines} == {4}
            assert len({line.matches for line in lines}) == 1
            assert set(rows["entrant"].tolist()) <= set(ladder.state.settled.field)
            own = rows[rows["entrant"] == ranking.numbers["x"]]
            assert len(set(own["match"].tolist())) == ladder.standings()["x"].matches
        for label in ladder.current:
            ladder.connect(label)
        assert ladder.play()
        assert ladder.ranking().numbers == ladder.current
        assert not ladder.ranking().remarks


@every_shape
def test_no_agent_plays_a_seed_that_could_be_seen_before_it_entered(shape):
    for seed in range(3):
        ladder = settled(shape, "xy", seed)
        for _ in range(40):
            ladder.act_at_random("abcd")
        first_played, seen = {}, defaultdict(set)
        for index, plan in enumerate(ladder.plans):
            first, seated = first_played.setdefault(plan.seed, index), plan.entrants()
            assert all(ladder.entered_after[each.number] <= first for each in seated)
            if any(each.source.kind == "remote" for each in seated):
                # Only other remote players, whose replays were withheld, have had this seed.
                assert seen[plan.seed] <= ({"remote"} if shape == "alone" else set())
            seen[plan.seed] |= {each.source.kind for each in seated}
        assert max(Counter(plan.id for plan in ladder.plans).values()) == 1


def test_a_replay_is_withheld_until_every_remote_player_has_played_its_seed():
    ladder = settled("alone", "x")
    ladder.enter("a", 0, remote=True)
    ladder.enter("b", 0, remote=True)
    ladder.play(3)
    withheld = Ladder(ladder.settings).withheld(ladder.scores)
    assert set(ladder.scores["match"][withheld].tolist()) == {5, 6, 7}
    ladder.play()
    assert not Ladder(ladder.settings).withheld(ladder.scores).any()


@every_shape
def test_intervals_hold_95_times_in_100_whenever_one_looks(shape):
    """Lines of one moment share their luck, so each history gives one line in mid-play."""
    held = []
    for seed in range(200):
        ladder = settled(shape, "xyz", seed, seeds=3)
        for _ in range(2):
            ladder.act_at_random("ab")
        line = ladder.rng.choice(ladder.ranking().standings)
        held.append(line.low <= truth(ladder, shape, line.entrant) <= line.high)
    assert stats.binomtest(sum(held), len(held), 0.95).pvalue > 0.01


@pytest.mark.parametrize("shape", ["pairs", "table"])
def test_a_twin_that_comes_and_goes_is_separated_only_by_chance_and_gains_nothing(shape):
    """It leaves whenever its matches so far went badly, and then comes back."""
    separated, leads = 0, []
    for seed in range(150):
        ladder = settled(shape, "x", seed)
        ladder.enter("rival", -50)
        ladder.enter("twin", 0, remote=True)
        while not ladder.play(7):
            rows = ladder.scores
            if rows["score"][rows["entrant"] == 2].sum() < 0:
                ladder.leave("twin")
                ladder.play()
                ladder.connect("twin")
        lines = ladder.standings()
        separated += next(iter(lines.values())).separated
        leads.append(lines["twin"].score - lines["x"].score)
    assert stats.binomtest(separated, len(leads), 0.05, "greater").pvalue > 0.01
    assert stats.ttest_1samp(leads, 0).pvalue > 0.01


@pytest.mark.parametrize(("shape", "remote"), [("pairs", False), ("alone", False), ("alone", True)])
def test_a_twin_ends_exactly_level_however_often_it_is_resubmitted(shape, remote):
    ladder = settled(shape)
    for _ in range(5):
        ladder.enter("twin", 2, remote)
        ladder.play(ladder.rng.randrange(40))
        ladder.restart()
        ladder.play()
        assert scores_of(ladder)["twin"] == pytest.approx(scores_of(ladder)["c"], rel=1e-12)


@every_shape
def test_one_who_plays_a_match_and_leaves_is_provisional_and_moves_nobody(shape):
    ladder = settled(shape)
    before = scores_of(ladder)
    for _ in range(3):
        ladder.enter("guest", 100, remote=True)
        ladder.play(1)
        assert scores_of(ladder) == before
    ladder.leave("guest")
    ladder.play()
    assert scores_of(ladder) == before
    assert list(waiting(ladder)) == ["guest"]


@every_shape
def test_an_offline_player_stays_ranked_until_it_would_hold_a_newcomer_back(shape):
    ladder = settled(shape, "abc")
    ladder.enter("guest", 9, remote=True)
    ladder.play()
    ladder.leave("guest")
    ladder.restart()
    ladder.play()
    assert set(ladder.standings()) == {*"abc", "guest"}
    ladder.enter("d", 1)
    ladder.play()
    assert (set(ladder.standings()), list(waiting(ladder))) == (set("abcd"), ["guest"])
    if shape == "pairs":
        assert waiting(ladder)["guest"].startswith("8 matches against d;")
    ladder.connect("guest")
    ladder.play()
    assert next(iter(ladder.standings())) == "guest"


def test_a_newcomer_is_ranked_after_its_own_matches_alone():
    ladder = settled("pairs")
    ladder.enter("e", 0)
    ladder.play(31)
    assert waiting(ladder)["e"].startswith("1 match against")
    ladder.play(1)
    assert ladder.standings()["e"].matches == 4 * 4 * 2


@every_shape
def test_an_entrant_that_finishes_nothing_is_last_and_changes_no_score(shape):
    ladder = Simulation(shape, 0)
    for label, skill in [("a", -20), ("b", -21), ("c", -22), ("broken", BROKEN)]:
        ladder.enter(label, skill)
    ladder.play()
    without = Simulation(shape, 0)
    for label, skill in [("a", -20), ("b", -21), ("c", -22)]:
        without.enter(label, skill)
    without.play()
    *others, last = ladder.ranking().standings
    assert (last.entrant, last.rank, list(last.faults)) == ("broken", 4, ["crash"])
    assert {line.entrant: line.score for line in others} == pytest.approx(scores_of(without))


def test_a_table_finds_an_entrant_that_finishes_nothing_early():
    ladder = Simulation("table", 0, seeds=10)
    for number in range(12):
        ladder.enter(f"student {number}", 0 if number else BROKEN)
    ladder.play()
    assert (ladder.standings()["student 0"].matches, len(ladder.plans)) == (24, 24 + 80)


@every_shape
def test_a_withdrawal_or_a_new_upload_leaves_everyone_else_ranked(shape):
    labels = "abcdefghijklmnopqrs" if shape == "table" else "abcde"
    ladder = settled(shape, labels)
    before = scores_of(ladder)
    ladder.enter("a", 5)
    ladder.play(3)
    assert scores_of(ladder) == before
    assert FIELD_CHANGED in ladder.ranking().remarks
    ladder.withdraw("b")
    for matches in (0, 3, 10**6):
        assert set(ladder.standings()) == set(labels) - {"b"}
        ladder.play(matches)
    assert ladder.ranking().numbers == ladder.current


def test_a_table_of_30_settles_although_uploads_come_faster_than_rounds():
    labels = [f"student {number}" for number in range(30)]
    ladder = settled("table", labels, seeds=10)
    assert len(ladder.plans) == 80
    for _ in range(20):
        ladder.enter(ladder.rng.choice(labels), 0)
        ladder.play(20)
        assert {line.matches for line in ladder.ranking().standings} == {80}
        assert len(ladder.standings()) == 30
        assert len(waiting(ladder)) <= 8  # those of this round and of the next
    assert ladder.state.settled.round == 5


@every_shape
def test_many_seeds_give_standings_early_that_only_ever_deepen(shape):
    ladder, depths = Simulation(shape, 0, seeds=25), []
    for skill, label in enumerate("abc"):
        ladder.enter(label, skill)
    while not ladder.play(9):
        depths.append(len(ladder.state.settled.seeds))
        if depths[-1] >= 12 and "d" not in ladder.current:
            ladder.enter("d", 0)
    assert depths == sorted(depths)
    assert min(set(depths) - {0}) <= 12
    assert (len(ladder.state.settled.seeds), len(ladder.standings())) == (25, 4)
