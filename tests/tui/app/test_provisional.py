"""A ladder's provisional entrants in the app."""

from tests.tournaments.server.test_service import FOLDER, play, start  # noqa: F401
from tests.tui.app.viewer import in_a_loop, watching


@in_a_loop
async def test_a_provisional_entrant_is_listed_with_what_it_lacks(start):  # noqa: F811
    start("dilemma", "cooperator", "defector")
    play()
    start("dilemma", "newcomer=random")
    async with watching(FOLDER) as viewer:
        assert "provisional, lacks 8 matches against cooperator" in viewer.line("newcomer")
        assert "is provisional, and lacks 8 matches" in await viewer.press("end", "enter")
