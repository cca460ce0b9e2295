"""Plays two tournaments, and saves the tournament screen and the presentation as pictures.

Run it from the repository: python docs/screenshot.py
"""

import asyncio
import re
import tempfile
from pathlib import Path

from arena_tournaments import run
from arena_tournaments.file_feed import FileFeed
from arena_tui.app.watch import Watch

FIELD = ["uno", "ams", "simple", "honest", "cheat"]
CUP = ["tit-for-tat", "joss", "prober", "grim", "random", "alternator", "extortioner", "cooperator"]


async def tournament_screen(results: Path) -> str:
    app = Watch(FileFeed(results), paused=True)
    async with app.run_test(size=(144, 40)) as pilot:
        live = app.tournament.live
        while not live.replay:
            await pilot.pause(0.05)
        await app.workers.wait_for_complete()
        live.seek(live.last * 3 // 4)
        await pilot.pause()
        return app.export_screenshot(title="arena watch", simplify=True)


async def presentation(results: Path) -> str:
    app = Watch(FileFeed(results), paused=True, present=True, title="The dilemma cup")
    async with app.run_test(size=(144, 40)) as pilot:
        # Each of the first five ties takes three steps, and then the sixth is played to its end.
        for _ in range(5 * 3 + 2):
            await pilot.press("n")
            await app.workers.wait_for_complete()
        await pilot.pause()
        return app.export_screenshot(title="arena watch --present", simplify=True)


def save(name: str, svg: str) -> None:
    """A picture should fetch nothing, so it takes a font that the reader has."""
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Menlo, 'DejaVu Sans Mono', 'Cascadia Mono', Consolas,")
    Path(__file__).with_name(name).write_text(svg, encoding="utf-8")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        market, cup = Path(folder, "market.db"), Path(folder, "cup.db")
        run("appraisal", FIELD, seeds=12, seed=1, workers=1, out=str(market))
        save("screenshot.svg", asyncio.run(tournament_screen(market)))
        run("dilemma", CUP, format="knockout", seeds=2, seed=1, workers=1, out=str(cup))
        save("presentation.svg", asyncio.run(presentation(cup)))
