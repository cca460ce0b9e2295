"""In the dilemma the one that defects more often wins a tie, so the bracket is known."""

from pathlib import Path

import pytest

from arena_tournaments import rows, run
from arena_tournaments.file_feed import FileFeed

OPTIONS = {"format": "knockout", "seed": 1, "seeds": 2, "workers": 1, "rules": {"rounds": 100}}
FIELD = [f"p{tenths}=random,p={tenths / 10}" for tenths in (0, 3, 10, 5, 8)]


def ties(results):
    return [[(*t["labels"], t["winner"]) for t in own] for own in results.document()["bracket"]]


def test_top_seeds_get_the_byes_and_the_winner_ranks_first(cli):
    results = run("dilemma", FIELD, **OPTIONS)
    assert ties(results) == [
        [("p0", "p0"), ("p5", "p8", "p8"), ("p3", "p3"), ("p10", "p10")],
        [("p0", "p8", "p8"), ("p3", "p10", "p10")],
        [("p8", "p10", "p10")],
    ]
    assert [line.entrant for line in results.standings] == ["p10", "p8", "p0", "p3", "p5"]
    assert {(row["round"], row["trial"] // 2) for row in rows(results.path)} == {
        (round, round) for round in range(3)
    }
    assert "semi-final" in Path(cli("report", results.path).stdout.strip()).read_text()
    assert FileFeed(results.path).state().scene[0].title == "The bracket"
    cli("verify", results.path)


def test_the_seeding_can_come_from_standings_or_from_a_round_robin(workspace):
    league = run("dilemma", FIELD, **OPTIONS | {"format": "round-robin"})
    seeded = run("dilemma", FIELD, seeding=league.path, **OPTIONS)
    assert ties(seeded)[0] == [("p10", "p10"), ("p3", "p0", "p3"), ("p8", "p8"), ("p5", "p5")]
    qualified = run("dilemma", FIELD, qualify=2, **OPTIONS)
    assert ties(qualified) == [[("p10", "p8", "p10")]]
    assert [line.entrant for line in qualified.standings] == ["p10", "p8", "p5", "p3", "p0"]


def test_a_broken_top_seed_takes_no_bye_from_the_others(cli, write_agent):
    results = run("dilemma", [write_agent("1 / 0"), *FIELD], **OPTIONS)
    assert ties(results) == ties(run("dilemma", FIELD, **OPTIONS))
    assert results.standings[-1].entrant == "mine"
    cli("verify", results.path)


def test_a_level_tie_goes_to_the_higher_seed(workspace):
    results = run("dilemma", ["z=cooperator", "a=cooperator"], **OPTIONS)
    assert [(line.rank, line.entrant) for line in results.standings] == [(1, "z"), (2, "a")]


def test_in_a_solo_arena_the_two_of_a_tie_play_the_same_seeds_apart(workspace):
    results = run("uav", ["random", "cbba"], **OPTIONS | {"rules": {"episodes": 2}})
    assert results.document()["winner"] == "cbba"
    assert {row["seat"] for row in rows(results.path)} == {0}


def test_the_bracket_fills_in_as_the_rounds_end(workspace):
    def stop(stage, done, planned):
        if (done, planned) == (13, 16):
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("dilemma", FIELD, out="r.db", progress=stop, **OPTIONS)
    labels = [node.label for node in FileFeed("r.db").state().scene[0].nodes]
    assert labels[-3:] == ["p8", "p10", "?"]
