"""An agent reads its limits and its clock. Only bounds that hold on a busy machine are asserted."""

import pytest

from arena_tournaments import run

HOSTS = ["inline", "confined"]


def metrics(agent, host, rounds, **limits):
    options = {"rules": {"rounds": rounds}, "seeds": 1, "workers": 1, **limits}
    standings = run("dilemma", [agent, "random"], host=host, **options).standings
    (mine,) = (line for line in standings if line.entrant == "mine")
    assert not mine.faults
    return mine.metrics


@pytest.mark.parametrize("host", HOSTS)
def test_the_seat_has_its_limits_and_each_move_counts_down_afresh(write_agent, host):
    agent = write_agent("""
        limits, before = self.seat.limits, self.seat.time_left()
        time.sleep(0.05)
        self.note(start=limits.start, move=limits.move, practice=limits.practice)
        self.note(before=before, after=self.seat.time_left())
    """)
    seen = metrics(agent, host, 2, move_time=100)
    assert (seen["start"], seen["move"], seen["practice"]) == (30, 100, 600)
    assert 50 < seen["after"] <= seen["before"] - 0.05 <= 99.95


@pytest.mark.parametrize("host", HOSTS)
def test_the_time_for_the_whole_match_bounds_a_move(write_agent, host):
    agent = write_agent("""
        self.note(left=self.seat.time_left())
        end = time.thread_time() + 0.05
        while time.thread_time() < end: pass
    """)
    assert 10 < metrics(agent, host, 4, move_time=100, match_time=20)["left"] <= 19.86
