"""What an audience must be able to read when a whole class takes part."""

import re

import pytest

from arena_tournaments import run
from arena_tui.app.screens.help import own_bindings
from tests.tui.app.viewer import LARGE, SMALL, in_a_loop, watching

OPTIONS = {"seeds": 1, "seed": 7, "workers": 1, "host": "inline"}
LABELS = [f"student-{letter}" for letter in "abcdefghijklmnopqrstuvwxy"]


@pytest.mark.parametrize("count", [18, 25])
@in_a_loop
async def test_every_appraiser_shows_in_a_colour_of_its_own(workspace, count):
    labels = LABELS[:count]
    field = [f"{labels[0]}=ams", *(f"{label}=honest" for label in labels[1:])]
    results = run("appraisal", field, rules={"steps": 2}, **OPTIONS)
    async with watching(results.path, LARGE) as viewer:
        assert "The market after 1 step " in await viewer.press("w", "right")
        for text in (viewer.text, await viewer.press("escape")):
            assert not re.search("more|affinity|noted", text)
            assert all(re.search(rf"{label} +[\d,]+ +\d+%", text) for label in labels)
        assert len(re.findall(r"\d+~? +. student-. +[\d,]+ ", viewer.text)) >= count
        colours = [viewer.colours(label) for label in labels]
        assert len(set.union(*colours)) == count
        await viewer.pilot.resize_terminal(*SMALL)
        text = await viewer.press("w")
        assert all(re.search(rf"{label} +[\d,]+ ", text) for label in labels)


@in_a_loop
async def test_a_bracket_of_25_shows_whole_or_else_its_last_rounds(workspace):
    field = [*(f"{label}=cooperator" for label in LABELS[:-1]), f"{LABELS[-1]}=defector"]
    results = run("dilemma", field, format="knockout", rules={"rounds": 1}, **OPTIONS)
    async with watching(results.path, LARGE) as viewer:
        assert "student-y wins the knockout." in viewer.text
        text = await viewer.press("4", "z")
        assert all(f"{seed} {label} " in text for seed, label in enumerate(LABELS, 1))
        assert text.count("student-y") == 6
        await viewer.pilot.resize_terminal(*SMALL)
        await viewer.sees("round of 32", there=False)
        assert viewer.text.count("student-y") == 5


@in_a_loop
async def test_the_help_explains_every_key_of_each_screen(dilemma):
    async with watching(dilemma, LARGE) as viewer:
        for keys in ([], ["w"], ["escape", "enter"], ["escape", "p"]):
            await viewer.press(*keys)
            nodes = [viewer.app, *viewer.app.screen.walk_children(with_self=True)]
            uses = {binding.tooltip for node in nodes for binding in own_bindings(node)}
            text = await viewer.press("question_mark")
            assert [use for use in uses if not use or use not in text] == []
            await viewer.press("escape")
    assert re.search("space +Pause or play", text)
