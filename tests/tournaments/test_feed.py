import shutil

import pytest

from arena.entrants.source import Source
from arena.errors import InputError
from arena_protocols.codec import Decoder, encode
from arena_tournaments import run
from arena_tournaments.feed import LostError, Query
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.running.runner import prepare
from arena_tournaments.settings.options import make_request
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store

OPTIONS = {"seeds": 2, "seed": 1, "workers": 1, "host": "inline", "rules": {"rounds": 10}}


@pytest.fixture
def field(write_agent):
    """`mine` crashes on its fifth move, unless the defector has put it on its guard."""
    crash = "print('secret'); observation.theirs or 1 / (5 - move)"
    return ["cooperator", "defector", write_agent(crash)]


@pytest.fixture
def results(field):
    return run("dilemma", field, **OPTIONS)


def test_matches_that_arrive_one_by_one_give_the_final_standings(field, results):
    path = prepare(make_request("dilemma", field, OPTIONS))
    feed = FileFeed(path)
    assert (feed.state().latest, feed.state().standings) == (None, [])
    with Reader(results.path) as reader, Store(path) as store:
        for count, number in enumerate(reversed(reader.numbers()), 1):
            store.add([reader.record(number)])
            assert feed.state().played == count
            details = feed.entrant("cooperator")
    state = feed.state()
    for live, final, curve in zip(
        state.standings, results.standings, state.curves.lines, strict=True
    ):
        assert (live.entrant, live.score, live.low) == (final.entrant, final.score, final.low)
        assert curve.y[-1] == pytest.approx(final.score)
    assert state.pairwise == results.pairwise
    assert details.metrics == {"cooperation": 1.0}


def test_an_entrant_that_came_and_went_between_two_calls_is_named(field, results):
    path = prepare(make_request("dilemma", field, OPTIONS))
    feed = FileFeed(path)
    feed.state()
    with Reader(results.path) as reader, Store(path) as store:
        guest = store.enter("guest", Source("remote", ""), {}, {})
        record = reader.record(1)
        record.seats[0].entrant = guest.number
        store.add([record])
        store.withdraw("guest")
    assert feed.matches(Query()).lines[0].labels[0] == "guest"
    assert [each.name for each in feed.entrant("guest").opponents] == [record.seats[1].label]


def test_results_by_opponent_and_by_seat(results):
    details = FileFeed(results.path).entrant("cooperator")
    # mine cooperates four times, and then its crash makes it defect, and lose.
    opponents = [(each.name, each.meetings, each.score, each.ahead) for each in details.opponents]
    assert opponents == [("defector", 4, 0, 0), ("mine", 4, 12, 1)]
    assert [(each.meetings, each.score) for each in details.seats] == [(4, 6), (4, 6)]


@pytest.mark.parametrize(
    ("text", "total"),
    [
        ("", 12),
        ("DEF", 8),
        ("def coop", 4),
        ("crash", 4),
        ("fault coop", 4),
        ("fault def", 0),
        ("timeout", 0),
        ("#3", 1),
        ("#99999999999999999999", 0),
        ("%", 0),
        ("abcdef", 0),
    ],
)
def test_a_filter_counts_the_matches_that_fit_every_word(results, text, total):
    assert FileFeed(results.path).matches(Query(text)).total == total


def test_pages_are_newest_first_and_an_id_finds_its_match(results):
    feed = FileFeed(results.path)
    assert [line.number for line in feed.matches(Query(offset=9, limit=5)).lines] == [3, 2, 1]
    assert [line.number for line in feed.matches(Query(feed.match(5).id[:8])).lines] == [5]
    with pytest.raises(InputError, match="no match number 13"):
        feed.match(13)
    with pytest.raises(InputError, match="unknown entrant"):
        feed.entrant("nobody")


def test_every_answer_travels_and_a_public_feed_keeps_logs_to_their_owner(results):
    def everything(feed):
        faulted = feed.state().faults[0].match
        answers = feed.state(), feed.matches(Query()), feed.match(faulted), feed.entrant("mine")
        assert all(Decoder(type(each))(encode(each)) == each for each in answers)
        return encode(answers)

    public = FileFeed(results.path, public=True)
    assert b"ZeroDivisionError" in everything(FileFeed(results.path))
    assert b"ZeroDivisionError" not in everything(public)
    assert b"secret" not in everything(public)
    assert b"ZeroDivisionError" in encode(public.entrant("mine", own=True))


def test_a_missing_file_is_lost_and_its_replacement_is_read_afresh(results):
    feed = FileFeed(results.path)
    feed.state()
    results.path.unlink()
    with pytest.raises(LostError):
        feed.state()
    shutil.copy(
        run("dilemma", ["random", "defector"], out="other.db", **OPTIONS).path, results.path
    )
    assert (feed.state().matches, feed.state().labels) == (4, ["random", "defector"])
