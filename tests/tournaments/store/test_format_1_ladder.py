"""Who stays ranked on a ladder of format 1, where groups met unequally often."""

import sqlite3
from contextlib import closing
from itertools import combinations

from arena.entrants.entrant import Entrant
from arena.entrants.source import Source
from arena_tournaments.store.format_1_ladder import ladder_state


def settled(matches, seeds):
    """`matches` are (trial, letters). A capital is an agent that its small letter has replaced."""
    letters = sorted({letter for _, seated in matches for letter in seated})
    entrants = {ord(c): Entrant(ord(c), c.lower(), Source("remote", "")) for c in letters}
    with closing(sqlite3.connect(":memory:")) as db:
        db.executescript(
            """CREATE TABLE entrants (number, retired); CREATE TABLE seats (match, entrant);
               CREATE TABLE matches (number, round, trial);"""
        )
        db.executemany(
            "INSERT INTO entrants VALUES (?, ?)", [(ord(c), c.isupper()) for c in letters]
        )
        for number, (trial, seated) in enumerate(matches, 1):
            db.execute("INSERT INTO matches VALUES (?, ?, ?)", (number, trial, trial))
            db.executemany("INSERT INTO seats VALUES (?, ?)", [(number, ord(c)) for c in seated])
        found = ladder_state(db, entrants, seeds).settled
    return "".join(map(chr, found.field)), [len(each) for each in found.seeds]


def test_one_who_has_barely_met_an_opponent_is_not_ranked():
    matches = [(trial, pair) for trial in range(20) for pair in combinations("abc", 2)]
    matches += [(20 + trial, pair) for trial in range(20) for pair in ("ad", "bd")] + [(40, "cd")]
    assert settled(matches, 20) == ("abc", [3] * 20)


def test_a_new_upload_at_a_table_leaves_the_last_whole_table_ranked():
    first_day = [(trial, "abc") for trial in range(3) for _ in range(3)]
    later = [(trial, "abcdE") for trial in range(3, 6) for _ in range(5)]
    assert settled([*first_day, *later, (6, "abcde")], 3) == ("Eabcd", [5, 5, 5])


def test_those_who_played_alone_on_other_seeds_are_not_ranked():
    matches = [(trial, who) for trial in range(3) for who in "ab"] + [(n, "c") for n in (3, 4, 5)]
    assert settled(matches, 3) == ("ab", [2, 2, 2])


def test_a_ladder_that_was_stopped_early_is_ranked_on_what_it_has():
    assert settled([(0, "ab"), (0, "ba"), (1, "ab"), (1, "ba"), (2, "ab")], 1000) == ("ab", [2, 2])
    assert settled([], 10) == ("", [])
