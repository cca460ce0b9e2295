"""The app beside a real run, on a real server, and on an arena from another distribution."""

from contextlib import closing
from importlib.metadata import EntryPoint
from pathlib import Path

from arena.catalogue.registry import Registry
from arena_tournaments import load
from arena_tournaments.server.spectating import TicketFeed
from benchmarks.watch import Terminal
from tests.processes import arena, children, eventually, is_alive
from tests.tournaments.live.held import HELD_DILEMMA, held_run
from tests.tournaments.server.contest import contest  # noqa: F401
from tests.tui.app.viewer import in_a_loop, watching

WAITING = """
print("noise", file=sys.__stderr__, flush=True)
while not os.path.exists("go"):
    time.sleep(0.05)
"""
RUN = "run", "dilemma", "defector", "mine.py", "--seeds=1", "--set=rounds=1", "--host=inline"


def test_leaving_the_app_does_not_lose_the_run(write_agent):
    write_agent(WAITING)
    with Terminal(*RUN, "--watch", "--out=run.db") as terminal:
        terminal.expect("0/2 matches")
        assert b"noise" not in terminal.output
        terminal.press("q")
        terminal.expect("The run goes on")
        Path("go").touch()
        terminal.expect("dilemma: 2 matches")
        assert terminal.finish() == 0
        assert b"noise" in terminal.output
    assert load("run.db").finished


def test_a_run_that_is_watched_shows_its_match_while_it_is_played(write_agent):
    write_agent(HELD_DILEMMA.replace("{HERE}", str(Path.cwd())))
    with Terminal(*RUN, "--set=rounds=6", "--workers=1", "--watch") as terminal:
        terminal.expect("● live step 2")
        Path("go-2").touch()
        terminal.expect("● live step 4")
        Path("go-4").touch()
        terminal.expect("✓ finished")
        terminal.press("q")
        assert terminal.finish() == 0


def test_a_run_of_an_arena_in_one_file_is_watched_with_that_arena(workspace):
    example = Path(__file__).parents[3] / "examples" / "race_to_20.py"
    with Terminal("run", example, "--seeds=1", "--workers=1", "--watch") as terminal:
        terminal.expect("playing")
        terminal.expect("Scores")
        assert b"No picture" not in terminal.output
        terminal.press("q")
        assert terminal.finish() == 0


def test_the_app_gives_the_terminal_back_when_its_run_is_killed(write_agent):
    write_agent(WAITING)
    with Terminal(*RUN, "--watch") as terminal:
        terminal.expect("Standings")
        (app,) = children(terminal.process.pid)
        terminal.process.kill()
        terminal.finish()
        assert b"\x1b[?1049l" in terminal.output
        eventually(lambda: not is_alive(app))


@in_a_loop
async def test_a_match_shows_while_it_is_played_and_then_its_result(write_agent):
    write_agent(HELD_DILEMMA)
    with held_run():
        async with watching(Path("run.db"), paused=False) as viewer:
            await viewer.sees("● live step 2")
            assert "defector 10" in viewer.text
            assert "Latest moves" in await viewer.press("w")
            Path("go-2").touch()
            await viewer.sees("● live step 4")
            Path("go-4").touch()
            await viewer.sees("defector 30")


def test_without_a_terminal_or_a_file_it_says_so(cli, dilemma):
    assert "needs a terminal" in cli("run", "dilemma", "--watch", status=2).stderr
    assert not Path("results").exists()
    assert "needs a terminal" in cli("watch", dilemma, status=2).stderr
    assert "no results file" in cli("watch", "none.db", status=2).stderr
    assert "give a results file or --ticket" in cli("watch", status=2).stderr


@in_a_loop
async def test_a_server_is_shown_then_lost_then_found_again(contest):  # noqa: F811
    server = contest("dilemma", "cooperator", "defector", "--seeds", 2, "--set", "rounds=10")
    server.played("defector")
    with closing(TicketFeed(server.invite("guest", spectator=True))) as feed:
        async with watching(feed) as viewer:
            await viewer.sees("Latest moves")
            assert "50.00" in viewer.line("■ defector")
            server.kill()
            await viewer.sees("LOST")
            server.start()
            await viewer.sees("LOST", there=False)
            await viewer.press("enter")
            await viewer.sees("Only its owner may read its logs.")


@in_a_loop
async def test_an_arena_from_outside_draws_itself(workspace, monkeypatch):
    example = Path(__file__).parents[3] / "examples" / "arena-nim"
    (workspace / "arena_nim").symlink_to(example / "arena_nim")
    (info := workspace / "arena_nim-1.dist-info").mkdir()
    (info / "METADATA").write_text("Name: arena-nim\nVersion: 1\n")
    (info / "entry_points.txt").write_text("[arena]\nnim = arena_nim\n")
    monkeypatch.setenv("PYTHONPATH", str(workspace))
    arena("run", "nim", "--seeds=1", "--workers=1", "--host=inline", "--out=nim.db")
    monkeypatch.syspath_prepend(workspace)
    installed = Registry([EntryPoint("nim", "arena_nim", "arena")])
    monkeypatch.setattr("arena_tournaments.views.match_scene.registry", lambda: installed)
    async with watching(workspace / "nim.db") as viewer:
        assert "─ Heaps" in await viewer.press("w")
