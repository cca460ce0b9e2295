import re
import shutil

from arena.records.results import PracticeRecord
from arena.records.view import PRACTICE, Note
from arena_tournaments import resume, run
from arena_tournaments.feed import LostError
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.running.runner import prepare
from arena_tournaments.settings.options import make_request
from arena_tournaments.store.reader import Reader
from arena_tournaments.store.writer import Store
from tests.tui.app.conftest import HOSTILE
from tests.tui.app.viewer import LARGE, in_a_loop, watching


@in_a_loop
async def test_the_tournament_screen_shows_standings_pairwise_and_faults(dilemma):
    async with watching(dilemma) as viewer:
        assert "12 matches  ✓ finished" in viewer.text
        # The defector gets 50 from the cooperator, 14 from tit-for-tat and 50 or 6 × 5 + 4 × 1.
        assert re.search(r"1.? +■ defector +35.33 ", viewer.line("defector"))
        assert "Faults (3)" in viewer.text
        assert re.search(r"■ defector +· +100% +100% +100%", await viewer.press("3"))
        assert re.search(
            r"3 crash +#\d+ move 7: ValueError: \[blink\]tired", await viewer.press("6")
        )
        assert f"{HOSTILE} ✗ crash" in await viewer.press("enter")
        assert "Turn the page of pictures" in await viewer.click("? Help")
        assert "Faults (3)" in await viewer.press("escape", "escape")
        assert "its 95% interval" in await viewer.press("question_mark")


@in_a_loop
async def test_matches_are_filtered_and_opened(dilemma):
    async with watching(dilemma) as viewer:
        assert "6 matches with def" in await viewer.press("slash", *"def")
        assert "2 matches with def co" in await viewer.press("space", *"co")
        assert "No match fits" in await viewer.press("[")
        text = await viewer.press("backspace", "enter", "enter", "end")
        assert "■ defector 50.00" in text
        assert "● cooperator 0.00" in text
        assert "12 matches ─" in await viewer.press("escape", "escape")


@in_a_loop
async def test_a_match_steps_seeks_and_plays(dilemma):
    async with watching(dilemma) as viewer:
        assert " 2/10" in await viewer.press("w", "right", "right", "right", "left")
        assert " 7/10" in await viewer.press("7")
        assert "#11" in await viewer.press("p")
        assert "#12" in await viewer.press("n", "n")
        await viewer.pilot.click("#timeline", offset=(67, 0))
        await viewer.sees("10/10")
        assert "8×" in await viewer.press("0", "plus", "plus", "plus", "plus", "minus")
        assert "► playing" in await viewer.press("space")
        await viewer.sees("10/10")


@in_a_loop
async def test_an_entrant_shows_its_opponents_seats_and_logs_as_text(dilemma):
    async with watching(dilemma, LARGE) as viewer:
        text = await viewer.click("tit-for-tat")
        assert re.search(r"■ defector +2 +9.00 +0%", text)
        assert re.search(r"● cooperator +2 +30.00 +50%", text)
        assert re.search(r"seat 0 +3 ", text)
        text = await viewer.click(HOSTILE)
        assert "3 crash" in text
        assert r"\x1b[31m[red]giving up[/red]" in text
        assert "\x1b" not in text
        assert f"6 matches with {HOSTILE}" in await viewer.press("m")
        text = await viewer.press("enter", "end")
        assert "─ mood" in text
        assert f"{HOSTILE} noted memory" in await viewer.press("tab")


@in_a_loop
async def test_an_entrant_has_one_colour_on_every_screen_of_a_theme(dilemma):
    async with watching(dilemma, LARGE) as viewer:
        (dark,) = viewer.colours("■ defector")
        (other,) = viewer.colours("● cooperator")
        assert other != dark
        await viewer.press("enter")
        assert viewer.colours("■ defector") == {dark}
        await viewer.press("t", "escape")
        (light,) = viewer.colours("■ defector")
        assert light != dark


@in_a_loop
async def test_it_follows_a_run_from_before_the_first_match(workspace, monkeypatch):
    monkeypatch.setattr("arena_tui.app.widgets.playback.REST_SECONDS", 0)
    options = {"seeds": 1, "rules": {"rounds": 1}}
    whole = run("dilemma", ["cooperator", "defector"], workers=1, **options)
    path = prepare(make_request("dilemma", ["cooperator", "defector"], options))
    async with watching(path, paused=False) as viewer:
        assert "No match has finished yet." in await viewer.press("enter", "w", "right", "escape")
        with Reader(whole.path) as reader, Store(path) as store:
            store.put(planned=2)
            store.add([reader.record(1)])
        await viewer.sees("1/2 matches")
        await viewer.sees("#1 following")
        resume(path, workers=1)
        await viewer.sees("#2 following")
        assert "✓ finished" in viewer.text


@in_a_loop
async def test_the_learning_curve_shows_while_practice_runs(workspace):
    options = {"format": "solo", "host": "inline", "out": "car.db"}
    curve = [Note(PRACTICE, n, score) for n, score in enumerate([-900.0, -500.0, 0.0])]
    notes = {"links": curve, "states": curve, "fitness": curve}
    with Store(prepare(make_request("mountain-car", ["random"], options))) as store:
        store.add([PracticeRecord("first", 0, notes, finished=False)])
    async with watching(workspace / "car.db") as viewer:
        assert "Practice is under way" in viewer.text
        assert "─ fitness" in viewer.text
        assert "●" in viewer.line(" 0┤")


@in_a_loop
async def test_a_file_that_goes_away_shows_as_lost_until_it_is_back(dilemma, tmp_path):
    path = shutil.copy(dilemma, tmp_path / "copy.db")
    async with watching(path) as viewer:
        path.unlink()
        await viewer.sees("LOST")
        assert "rank 1 of 4" in await viewer.press("enter")
        shutil.copy(dilemma, path)
        await viewer.sees("LOST", there=False)
        await viewer.sees("seat 0")


@in_a_loop
async def test_a_question_that_got_no_answer_is_asked_again(dilemma):
    class Faltering(FileFeed):
        failures = 1

        def entrant(self, label):
            self.failures -= 1
            if self.failures >= 0:
                raise LostError("busy")
            return super().entrant(label)

    async with watching(Faltering(dilemma)) as viewer:
        await viewer.press("enter")
        await viewer.sees("seat 0")
        assert "LOST" not in viewer.text


@in_a_loop
async def test_scores_that_do_not_fit_beside_wide_labels_are_left_out_and_not_cut(workspace):
    labels = [char * 3 for char in "一二三四五"]
    options = {"seeds": 1, "workers": 1, "rules": {"steps": 2}}
    results = run("appraisal", [f"{label}=honest" for label in labels], **options)
    async with watching(results.path, (76, 20)) as viewer:
        seats = (await viewer.press("w", "end")).splitlines()[1]
    assert sorted(seats.split()[1::2]) == sorted(labels)
    assert "…" not in seats


@in_a_loop
async def test_a_sweep_and_an_evolution_show_their_plots(workspace):
    options = {"seeds": 1, "workers": 1}
    swept = run("dilemma", ["cooperator", "defector"], sweep={"rounds": [1, 2]}, **options)
    async with watching(swept.path, LARGE) as viewer:
        assert re.search(r"defector \[rounds=2\] +10.0", viewer.text)
        assert swept.scene[0].title[:20] in viewer.text
        assert len(viewer.colours("■ defector")) == 1
        assert "[rounds=1]  rank 1, score 5" in await viewer.press("enter")
    evolved = run("dilemma", format="evolution", generations=3, rules={"rounds": 2}, **options)
    async with watching(evolved.path) as viewer:
        assert "The population" in viewer.text


@in_a_loop
async def test_a_small_screen_tells_the_points_of_a_sweep_apart(workspace):
    sweep = {"rounds": [10, 20, 30], "random.p": [0.2, 0.8]}
    swept = run("dilemma", ["random", "defector"], sweep=sweep, seeds=1, workers=1)
    async with watching(swept.path) as viewer:
        assert "defector [rounds=10, random.p=0.8]" in viewer.text
        assert "at random.p=0.8 1/2 " in viewer.text


@in_a_loop
async def test_a_long_list_scrolls_to_its_end_and_no_size_is_too_small(workspace):
    results = run("dilemma", seeds=25, rules={"rounds": 1}, workers=1)
    async with watching(results.path) as viewer:
        assert "#300 " in await viewer.press("5")
        assert re.search(r"› +#1 ", await viewer.press("end"))
        await viewer.press("enter")
        await viewer.pilot.resize_terminal(12, 5)
        await viewer.press("tab", "escape", "1", "3", "4", "enter")
        await viewer.pilot.resize_terminal(*LARGE)
        await viewer.sees("Nobody has faulted.")
