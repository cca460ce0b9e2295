"""Makes docs/site.png from a real tournament that it plays first. It needs chromium on PATH."""

import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from playwright.sync_api import sync_playwright

from arena_protocols.tickets import Address
from arena_tournaments.web.listen import serving
from arena_tournaments.web.options import ServeOptions, SiteOptions

FIELD = ["curator", "uno", "ams", "iam", "simple", "honest"]
FLAGS = ["--disable-gpu", "--disable-background-networking", "--disable-component-update"]


def picture(results: Path) -> bytes:
    options = ServeOptions(Address("127.0.0.1", 0), SiteOptions("The Trust Cup"))
    with serving(results, options) as address, sync_playwright() as driver:
        browser = driver.chromium.launch(executable_path=shutil.which("chromium"), args=FLAGS)
        page = browser.new_page(viewport={"width": 1280, "height": 860}, color_scheme="dark")
        page.goto(address)
        page.get_by_role("slider").fill("60")
        page.get_by_role("button", name="Play").click()
        return page.screenshot()


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        results = Path(folder, "cup.db")
        words = ["run", "appraisal", *FIELD, "--seed=1", "--seeds=6", "--workers=1"]
        subprocess.run([sys.executable, "-m", "arena_tui", *words, "--out", results], check=True)
        Path(__file__).with_name("site.png").write_bytes(picture(results))


if __name__ == "__main__":
    main()
