from collections import Counter

import pytest

from arena_tournaments.formats.schedule import next_round
from arena_tournaments.running.resolve import resolve_settings
from arena_tournaments.settings.options import make_request


def schedule(arena, entrants=(), **options):
    settings = resolve_settings(make_request(arena, entrants, {"seed": 1, **options}), {})
    upcoming = next_round(settings, [])
    plans = list(upcoming.plans())
    assert [plan.position for plan in plans] == list(range(upcoming.size))
    assert len({plan.id for plan in plans}) == upcoming.size
    return plans


def labels(plan):
    return [seat.entrant.label for seat in plan.seats]


def named(agent, count):
    return [f"e{number}={agent}" for number in range(count)]


@pytest.mark.parametrize(
    ("arena", "entrants", "options", "matches"),
    [
        ("dilemma", named("random", 5), {}, 10 * 2),
        ("appraisal", named("honest", 5), {}, 5),
        ("appraisal", named("honest", 5), {"seats": 9}, 5),
        ("appraisal", named("honest", 5), {"seats": 3}, 10 * 3),
        ("appraisal", named("honest", 4), {"seats": 3, "house": ["cheat"]}, 6 * 3),
        ("appraisal", named("honest", 30), {"seats": 5}, 30 * 5),
        ("appraisal", named("honest", 3), {"format": "solo", "house": ["cheat", "uno"]}, 3 * 3),
        ("dilemma", named("random", 3), {"format": "solo"}, 3),
        ("dilemma", named("random", 3), {"house": ["defector"]}, 3 * 2),
    ],
)
def test_every_entrant_has_every_seat_equally_often_on_each_seed(arena, entrants, options, matches):
    plans = schedule(arena, entrants, seeds=3, **options)
    assert len(plans) == 3 * matches
    house, seats = options.get("house", []), len(plans[0].seats)
    assert all(labels(plan).count(name) == 1 for plan in plans for name in house)
    places = Counter(
        (plan.seed, seat, label)
        for plan in plans
        for seat, label in enumerate(labels(plan))
        if label not in house
    )
    assert len(places) == 3 * seats * len(entrants)
    assert len(set(places.values())) == 1


@pytest.mark.parametrize("entrants", [9, 100])
def test_a_large_table_plays_fresh_games_in_place_of_rotations(entrants):
    plans = schedule("appraisal", named("honest", entrants))
    assert len({plan.seed for plan in plans}) == len(plans) == 80
    assert all(len(set(labels(plan))) == entrants for plan in plans)
    assert len({labels(plan).index("e0") for plan in plans}) > 8


def test_neighbours_change_from_seed_to_seed():
    plans = schedule("appraisal", named("honest", 5), seeds=20)
    assert len({labels(plan)[1] for plan in plans if labels(plan)[0] == "e0"}) == 4


def test_the_order_of_entrants_on_the_command_line_changes_nothing():
    entrants = named("honest", 4)
    one, other = (schedule("appraisal", order, seats=3) for order in (entrants, entrants[::-1]))
    assert [plan.id for plan in one] == [plan.id for plan in other]


def test_solo_entrants_get_the_same_luck_and_no_seed_is_used_twice():
    plans = schedule("dilemma", named("random", 2), format="solo", seeds=5)
    luck = [(plan.seed, *(seat.seed for seat in plan.seats)) for plan in plans]
    assert luck[::2] == luck[1::2]
    assert len({seed for seeds in luck for seed in seeds}) == 15


def test_a_single_entrant_meets_the_field_unless_it_is_solo():
    met = {label for plan in schedule("dilemma", ["mine=random"]) for label in labels(plan)}
    assert met == {"mine", "cooperator", "defector", "tit-for-tat", "random"}
    assert labels(schedule("dilemma", ["mine=random"], format="solo")[0]) == ["mine", "mine"]
