"""Matches seen while they are played. Each stands still in mid-play until the test lets it go."""

import os
import signal
import subprocess
import time
from contextlib import closing
from pathlib import Path

import pytest

from arena_tournaments import load, run
from arena_tournaments.feed import finished_match
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.live.folder import STALE_SECONDS, LiveFolder
from arena_tournaments.server.spectating import TicketFeed
from arena_tournaments.views.match_scene import live_scene
from tests.processes import ARENA, eventually
from tests.tournaments.live.held import HELD_DILEMMA, frame_at, held_run
from tests.tournaments.server.contest import contest  # noqa: F401

HELD_FLOCKING = """
import time
from arena import Agent

class Held(Agent):
    def act(self, observation):
        self.note(plan=7.0)
        while observation.step == 3:
            time.sleep(0.02)
        return [0, 0]
"""


@pytest.mark.parametrize("workers", [1, 2])
def test_another_process_sees_each_frame_and_then_the_result(write_agent, workers):
    write_agent(HELD_DILEMMA)
    with held_run(workers=workers) as process:
        feed = FileFeed("run.db")
        early = frame_at(feed, 2)
        assert feed.state().latest is None
        # The defector gets 5 in each round, and the cooperator nothing.
        assert dict(zip(early.view.labels, early.view.frames[-1].scores, strict=True)) == {
            "defector": 10,
            "mine": 0,
        }
        Path("go-2").touch()
        later = frame_at(feed, 4, early.id)
        assert [frame.time for frame in later.view.frames] == [0, 1, 2, 3, 4]
        Path("go-4").touch()
        assert process.wait() == 0
    assert feed.live() is None
    assert finished_match(feed, early.id).view.frames[:5] == later.view.frames
    assert not list(Path().glob(".*"))
    options = {"rules": {"rounds": 6}, "seeds": 1, "seed": 1, "workers": 1, "host": "inline"}
    assert load("run.db").digest == run("dilemma", ["defector", "mine.py"], **options).digest


@pytest.mark.parametrize("option", ["--host=confined", "--trust=held", "--host=inline"])
def test_hidden_state_shows_only_if_no_seat_can_reach_the_network(workspace, option):
    Path("held.py").write_text(HELD_FLOCKING)
    words = (
        "flocking",
        "held.py",
        "still",
        "--seeds=1",
        "--move-time=500",
        "--workers=1",
        "--out=run.db",
    )
    with subprocess.Popen([*ARENA, "run", *words, option]) as process:
        try:
            eventually(Path("run.db").exists)
            match = frame_at(FileFeed("run.db"), 3)
        finally:
            process.kill()
    view, titles = match.view, [part.title for part in live_scene("flocking", match)]
    if option == "--host=confined":
        assert len(view.frames[-1].snapshot["bodies"]) == 1 + len(view.labels)
        assert view.notes[view.labels.index("held")]["plan"][-1].value == 7
        assert "Members" in titles
    else:
        assert [(frame.scores, frame.snapshot) for frame in view.frames] == [([], None)]
        assert (view.backdrop, any(view.notes), titles) == (None, False, ["Step 3"])


def test_a_remote_players_own_ticket_shows_it_no_hidden_state(contest, workspace):  # noqa: F811
    Path("held.py").write_text(HELD_FLOCKING)
    server = contest("flocking", "still", "--seeds", 1, "--move-time", 500)
    ticket = server.invite("ann")
    server.connect("held.py", ticket, "--host", "inline")
    with closing(TicketFeed(ticket)) as feed:
        match = frame_at(feed, 3)
    assert "ann" in match.view.labels
    assert match.visible == "clock"
    assert [(frame.scores, frame.snapshot) for frame in match.view.frames] == [([], None)]


@pytest.mark.parametrize("stop", [signal.SIGINT, signal.SIGKILL])
def test_a_run_that_was_stopped_is_not_live(write_agent, stop):
    write_agent(HELD_DILEMMA)
    with held_run(workers=2) as process:
        feed = FileFeed("run.db")
        frame_at(feed, 2)
        process.send_signal(stop)
        process.wait()
    folder = Path(LiveFolder.beside(feed.path).path)
    if stop == signal.SIGKILL:
        long_ago = time.time() - 2 * STALE_SECONDS

        def is_hidden_once_old():
            for path in folder.iterdir():
                os.utime(path, (long_ago, long_ago))
            return feed.live() is None

        eventually(is_hidden_once_old)
        LiveFolder.beside(feed.path).remove()
    assert not folder.exists()


def test_the_folder_is_as_private_as_the_results(workspace):
    for mode, expected in [(0o600, 0o700), (0o640, 0o750), (0o644, 0o755)]:
        Path("run.db").touch()
        Path("run.db").chmod(mode)
        assert LiveFolder.beside(Path("run.db")).mode == expected
