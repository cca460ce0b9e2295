"""Plays a tournament and saves the app's screen as the README's picture.

Run it from the repository: python docs/screenshot.py
"""

import asyncio
import re
import tempfile
from pathlib import Path

from arena_tournaments import run
from arena_tournaments.file_feed import FileFeed
from arena_tui.app.watch import Watch

PICTURE = Path(__file__).with_name("screenshot.svg")
FIELD = ["uno", "ams", "simple", "honest", "cheat"]


async def capture(results: Path) -> str:
    app = Watch(FileFeed(results), paused=True)
    async with app.run_test(size=(144, 40)) as pilot:
        live = app.tournament.live
        while not live.replay:
            await pilot.pause(0.05)
        await app.workers.wait_for_complete()
        live.seek(live.last * 3 // 4)
        await pilot.pause()
        return app.export_screenshot(title="arena watch", simplify=True)


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        played = run("appraisal", FIELD, seeds=12, seed=1, workers=1, out=f"{folder}/run.db")
        svg = asyncio.run(capture(Path(played.path or "")))
    # The picture should fetch nothing, so it takes a font that the reader has.
    svg = re.sub(r"@font-face \{.*?\}", "", svg, flags=re.DOTALL)
    svg = svg.replace("Fira Code,", "Menlo, 'DejaVu Sans Mono', 'Cascadia Mono', Consolas,")
    PICTURE.write_text(svg, encoding="utf-8")
