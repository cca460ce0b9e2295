"""In the dilemma the one that defects more often wins, so every result here is known."""

import re
from pathlib import Path

import pytest

from arena_tournaments import run
from arena_tournaments.file_feed import FileFeed
from arena_tui.app.presentation.running_order import RunningOrder
from benchmarks.watch import Terminal
from tests.tournaments.live.held import HELD_DILEMMA, held_run
from tests.tui.app.conftest import HOSTILE
from tests.tui.app.viewer import LARGE, in_a_loop, watching

SEED = 987654321
FIELD = ["kind=cooperator", "fair=tit-for-tat", "mean=defector"]
THIRTY = ["▀▀█ █▀█", "▀▀█ █ █", "▀▀▀ ▀▀▀"]


@pytest.fixture(scope="module")
def knockout(tmp_path_factory):
    out = str(tmp_path_factory.mktemp("presented") / "cup.db")
    options = {"seeds": 1, "seed": SEED, "workers": 1, "rules": {"rounds": 6}}
    return run("dilemma", FIELD, format="knockout", out=out, **options).path


@pytest.fixture
def brisk(monkeypatch):
    for name in ("RESULT_SECONDS", "INTERVAL_SECONDS"):
        monkeypatch.setattr(f"arena_tui.app.presentation.presenter.{name}", 0)


@in_a_loop
async def test_a_knockout_is_revealed_tie_by_tie(knockout):
    async with watching(knockout, LARGE) as viewer:
        seen = [viewer.text, *[await viewer.press(key) for key in "pnnnnnn"]]
    _, empty, semi, semi_result, half, final, final_result, end = seen
    assert [text.count("─ ? ") + text.count("├ ? ") for text in (empty, semi)] == [2, 2]
    assert "Dilemma tournament" in empty
    assert "semi-final   step 0" in semi
    assert "mean wins the match" in semi_result
    assert "It beats fair by 10.000 to 5.000" in half
    assert semi_result.count("├ ? ") == 2
    assert half.count("├ ? ") == final.count("├ ? ") == final_result.count("├ ? ") == 1
    assert not re.search("wins|beats|through", empty + semi + final)
    assert "mean wins the knockout" in end
    assert "├ ▲ mean" in end
    assert "├ ? " not in end
    assert str(SEED) not in "".join(seen)


@in_a_loop
async def test_it_runs_by_itself_and_goes_on_from_where_it_was_left(knockout, brisk):
    async with watching(knockout, paused=False) as viewer:
        await viewer.press("p", "plus", "plus", "plus")
        await viewer.sees("mean wins the knockout")
        assert "mean wins the knockout" in await viewer.press("escape", "p")


@in_a_loop
async def test_a_fault_and_the_standings_wait_for_the_end_of_the_match(dilemma):
    class EndingInACrash(FileFeed):
        def match(self, number):
            return super().match(self.state().faults[0].match)

    async with watching(EndingInACrash(dilemma), LARGE) as viewer:
        before = await viewer.press("p") + await viewer.press("n")
        assert "► replay" in before
        assert not re.search("crash|✗|tandings|wins|first", before)
        assert f"Faults: {HOSTILE} (crash)" in await viewer.press("n")
        assert "Final standings" in await viewer.press("n")
        assert "do not separate it from" in viewer.line("These seeds")
        assert "defector comes first" in viewer.text


@in_a_loop
async def test_a_match_of_another_process_shows_live_with_big_scores(write_agent, monkeypatch):
    monkeypatch.setattr("arena_tui.app.presentation.presenter.RESULT_SECONDS", 1e9)
    write_agent(HELD_DILEMMA)
    with held_run("--format=knockout"):
        async with watching(Path("run.db"), paused=False) as viewer:
            await viewer.press("p")
            await viewer.sees("● live   final   step 2")
            Path("go-2").touch()
            await viewer.sees("step 4")
            assert "wins" not in viewer.text
            Path("go-4").touch()
            await viewer.sees("defector wins the match")
            assert [row for row in THIRTY if row in viewer.text] == THIRTY
            await viewer.press("n")
            await viewer.sees("defector wins the knockout")


def test_a_live_match_of_a_later_round_is_not_shown_early(knockout):
    state = FileFeed(knockout).state()
    order = RunningOrder(state)
    assert order.is_due(["mean", "fair"], state)
    assert not order.is_due(["kind", "mean"], state)
    order.reveal()
    assert order.is_due(["kind", "mean"], state)


def test_the_option_opens_it_without_a_glimpse_of_the_result(knockout):
    with Terminal("watch", str(knockout), "--present", "--paused", "--title=[b]Cup") as terminal:
        terminal.expect("[b]Cup")
        terminal.expect("The bracket")
        assert not re.search(rb"Standings|wins|%d" % SEED, terminal.output)
        terminal.press("q")
        assert terminal.finish() == 0
