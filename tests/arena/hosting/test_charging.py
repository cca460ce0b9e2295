"""Each agent pays for the CPU time of its own threads and for its own sleep, and nothing else."""

import os

import pytest

from arena.records.results import Usage
from arena.records.usage import describe_usage
from arena.testing import play
from arena_tournaments import run

BURN = """
    import hashlib, threading
    from concurrent.futures import ThreadPoolExecutor
    def burn(seconds):
        end = time.thread_time() + seconds
        while time.thread_time() < end: hashlib.sha256(bytes(1 << 18))
"""


@pytest.fixture
def one_core():
    cores = os.sched_getaffinity(0)
    os.sched_setaffinity(0, {min(cores)})
    yield
    os.sched_setaffinity(0, cores)


@pytest.mark.usefixtures("one_core")
def test_a_rivals_background_threads_are_charged_to_the_rival(write_agent):
    thinker = write_agent("ThreadPoolExecutor(1).submit(burn, 0.3).result()", top=BURN)
    start = "if move == 1: [threading.Thread(target=burn, args=[99]).start() for _ in range(8)]"
    hog = write_agent(start, "hog.py", BURN)
    seating = [thinker, hog]
    played = play("dilemma", seating, host="confined", rules={"rounds": 2}, move_time=0.5)
    thinking, hogging = played.seats
    assert thinking.fault is None
    assert 0.3 <= thinking.usage.mean_move < 0.5
    assert hogging.usage.longest_move > 0.02


def test_quick_answers_do_not_hide_a_busy_background_thread(write_agent):
    start = "if move == 1: threading.Thread(target=burn, args=[99]).start()"
    entrants = [write_agent(start, "hog.py", BURN), "cooperator"]
    results = run("dilemma", entrants, seeds=1, workers=1, match_time=0.3, rules={"rounds": 10**5})
    assert {line.entrant: line.faults for line in results.standings}["hog"] == {"timeout": 2}


def test_usage_counts_computing_sleeping_and_memory(write_agent):
    body = """
        if move == 2: burn(0.1)
        if move == 3: time.sleep(0.4)
        if move == 4: np.ones(100 << 20, np.uint8)
    """
    played = play("dilemma", [write_agent(body, top=BURN), "random"], host="auto", move_time=60)
    usage = played.seats[0].usage
    assert usage.moves == 200
    assert usage.longest_move >= 0.1
    assert usage.cpu >= 0.1
    assert usage.mean_move * 200 > usage.longest_move + 0.05
    assert 100 << 20 < usage.memory < 140 << 20
    assert played.seats[1].usage is None


def test_the_usage_of_matches_is_weighed_by_their_moves():
    usages = [Usage(1, 0.5, 0.5, 1.0, 3 << 20), None, Usage(9, 0.001, 0.002, 0.25, 70 << 20)]
    assert describe_usage(usages) == (
        "mean move 50.9 ms, longest 500 ms, CPU time 1.25 s, peak memory 70 MiB"
    )


def test_a_match_leaves_the_caller_all_its_cores(write_agent):
    cores = os.sched_getaffinity(0)
    agent = write_agent("self.note(cores=len(os.sched_getaffinity(0)))")
    played = play("dilemma", [agent, "random"], host="auto", rules={"rounds": 2000})
    assert min(note.value for note in played.view().notes[0]["cores"]) == 1
    assert os.sched_getaffinity(0) == cores
