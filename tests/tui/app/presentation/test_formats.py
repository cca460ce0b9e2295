"""The presentation comes to the right end in every format, and on a server."""

from contextlib import closing

import pytest

from arena_tournaments import run
from arena_tournaments.server.spectating import TicketFeed
from tests.tournaments.server.contest import contest  # noqa: F401
from tests.tui.app.viewer import SMALL, in_a_loop, watching

PAIR = ["cooperator", "defector"]
TOURNAMENTS = {
    "solo knockout": ("uav", ["random", "cbba"], {"format": "knockout"}, "cbba wins the knockout"),
    "qualifier": (
        "dilemma",
        [*PAIR, "twin=cooperator"],
        {"format": "knockout", "qualify": 2},
        "defector wins the knockout",
    ),
    "level": ("dilemma", ["a=defector", "b=defector"], {}, "a and b share first place"),
    "sweep": ("dilemma", PAIR, {"sweep": {"rounds": [1, 2]}}, "defector [rounds=2]"),
    "evolution": ("dilemma", PAIR, {"format": "evolution", "generations": 2}, "Final standings"),
}


@pytest.mark.parametrize("name", TOURNAMENTS)
@in_a_loop
async def test_the_last_screen(workspace, name):
    arena, entrants, options, expected = TOURNAMENTS[name]
    rules = {"episodes": 2} if arena == "uav" else {}
    results = run(arena, entrants, rules=rules, seeds=1, seed=1, workers=1, **options)
    async with watching(results.path) as viewer:
        await viewer.press("p")
        await viewer.pilot.resize_terminal(12, 5)
        await viewer.press(*"nnnn")
        await viewer.pilot.resize_terminal(*SMALL)
        await viewer.settle()
        assert expected in viewer.text


@in_a_loop
async def test_a_contest_has_standings_and_no_winner_while_it_is_open(contest):  # noqa: F811
    server = contest("dilemma", *PAIR, "--seeds", 1, "--set", "rounds=10")
    server.played("defector")
    with closing(TicketFeed(server.invite("guest", spectator=True))) as feed:
        async with watching(feed) as viewer:
            assert "Dilemma contest" in await viewer.press("p")
            assert "defector wins the match" in await viewer.press("n", "n")
            assert "Standings so far" in await viewer.press("n")
            assert "first" not in viewer.text
