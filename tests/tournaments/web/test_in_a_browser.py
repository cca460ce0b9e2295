"""The site and the report in a real Chromium."""

import shutil
import zipfile
from pathlib import Path
from urllib.parse import urljoin

import pytest

from arena.catalogue.registry import registry
from arena_tournaments import run
from tests.tournaments.live.held import HELD_DILEMMA, held_run
from tests.tournaments.server.contest import contest  # noqa: F401
from tests.tournaments.web.sites import address_in, site_of

playwright = pytest.importorskip("playwright.sync_api")
expect = playwright.expect
expect.set_options(timeout=60_000)

CHROMIUM = shutil.which("chromium") or shutil.which("chromium-browser")
FLAGS = [
    *("--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking"),
    *("--disable-component-update", "--disable-sync"),
]
pytestmark = pytest.mark.skipif(not CHROMIUM, reason="there is no chromium on PATH")


# While Playwright is open, nothing else can run an event loop in this thread.
@pytest.fixture(scope="module")
def browser():
    with playwright.sync_playwright() as driver:
        yield driver.chromium.launch(executable_path=CHROMIUM, args=FLAGS)


@pytest.fixture
def page(browser):
    """A phone's page. A script's error or a breach of the page's policy fails the test."""
    context, errors = browser.new_context(viewport={"width": 375, "height": 700}), []
    context.set_default_timeout(60_000)
    page = context.new_page()
    page.on("pageerror", lambda error: errors.append(str(error)))
    page.on("console", lambda said: "Security Policy" in said.text and errors.append(said.text))
    yield page
    context.close()
    assert errors == []


def fits_the_phone(page):
    return page.evaluate("document.documentElement.scrollWidth") <= 375


@pytest.fixture
def dilemma(workspace):
    options = {"seeds": 1, "workers": 1, "rules": {"rounds": 300}}
    return run("dilemma", ["cooperator", "defector"], **options).path


def test_a_match_moves_while_it_is_played_and_the_standings_follow(page, write_agent):
    write_agent(HELD_DILEMMA)
    with held_run(), site_of(Path("run.db")) as address:
        page.goto(address)
        stage = page.locator("[data-stage]")
        defector = stage.locator(".scores li", has_text="defector").locator("b")
        expect(stage).to_contain_text("Live · step 2")
        expect(defector).to_have_text("10")
        expect(stage.locator(".grid circle")).to_have_count(4)
        expect(page.locator(".leaderboard")).to_contain_text("No match has finished yet.")
        assert "winner" not in stage.text_content()
        Path("go-2").touch()
        expect(defector).to_have_text("20")
        expect(stage.locator(".grid circle")).to_have_count(8)
        Path("go-4").touch()
        expect(stage.locator(".scores li", has_text="winner")).to_contain_text("defector30")
        expect(page.locator(".leaderboard tbody tr").first).to_contain_text("defector30.00")
        expect(page.locator(".status")).to_contain_text("Finished")
        assert fits_the_phone(page)
    expect(page.locator(".lost")).to_be_visible()


@pytest.mark.parametrize("name", sorted(registry().arenas.checked()))
def test_a_replay_plays_in_every_arena(page, workspace, name):
    arena = registry().arenas[name]
    seats = arena.seats[0] if arena.format == "solo" else max(2, arena.seats[0])
    entrants = list(arena.field[-2:]) if name == "appraisal" else ["random"] * seats
    results = run(name, entrants, seeds=1, seed=1, workers=1, rules=dict(arena.brief))
    with site_of(results.path) as address:
        page.goto(address + "match-1.html#step=0")
        expect(page.locator(".clock")).to_contain_text("step 0 of")
        first = page.locator(".moment figure").first
        before = first.inner_html()
        page.get_by_role("button", name="Play").click()
        expect(page.locator(".clock")).not_to_contain_text("step 0 of")
        page.get_by_role("slider").press("End")
        assert first.inner_html() != before
        assert first.bounding_box()["height"] > 30
        text = page.locator(".moment").text_content()
        assert "malformed" not in text
        assert "No picture" not in text
        assert fits_the_phone(page)


def test_the_keyboard_reaches_a_replay_and_a_link_leads_to_its_moment(page, dilemma):
    with site_of(dilemma) as address:
        page.goto(address + "matches.html")
        for key in ("Tab", "Enter", "Tab", "Enter"):  # the link that skips the top, then a match
            page.keyboard.press(key)
        page.wait_for_url("**/match-2.html")
        expect(page.get_by_role("button", name="Pause")).to_be_visible()
        page.keyboard.press("Space")
        expect(page.get_by_role("button", name="Play")).to_be_visible()
        assert "#step=" in page.url
        page.goto(address + "match-2.html#step=2")
        expect(page.locator(".clock")).to_have_text("step 2 of 300")
        page.keyboard.press("ArrowLeft")
        page.reload()
        expect(page.locator(".clock")).to_have_text("step 1 of 300")
        expect(page.locator(".scores li", has_text="defector").locator("b")).to_have_text("5")


def test_the_theme_follows_the_system_until_it_is_switched(page, dilemma):
    light, dark = "rgb(243, 245, 249)", "rgb(12, 16, 23)"
    with site_of(dilemma) as address:
        page.goto(address + "rules.html")
        expect(page.locator("body")).to_have_css("background-color", light)
        page.emulate_media(color_scheme="dark")
        expect(page.locator("body")).to_have_css("background-color", dark)
        page.get_by_role("button", name="Switch light and dark").click()
        page.get_by_role("link", name="Plots").click()
        expect(page.locator("body")).to_have_css("background-color", light)
        assert fits_the_phone(page)


def test_a_report_and_a_published_folder_play_from_the_disk(page, cli, dilemma):
    cli("report", dilemma, "--out", "report.html")
    cli("publish", dilemma, "site")
    for path in ("report.html", "site/match-1.html"):
        page.goto(Path(path).resolve().as_uri())
        replay = page.locator(".replay").first
        score = replay.locator(".scores li", has_text="defector").locator("b")
        replay.get_by_role("slider").press("End")
        expect(score).to_have_text("1,500")
        replay.get_by_role("slider").press("Home")
        replay.get_by_role("button", name="One frame on").click()
        expect(score).to_have_text("5")


def sign_in(page, address, ticket):
    page.goto(address)
    page.get_by_role("link", name="Your agent").click()
    page.get_by_label("Your ticket").fill(ticket)
    page.keyboard.press("Enter")
    expect(page.get_by_role("button", name="Sign out")).to_be_visible()


def test_players_upload_and_read_only_their_own_logs(page, contest, write_agent):  # noqa: F811
    options = "--seeds=1", "--set=rounds=3", "--web=0", "--closes=2200-01-01T00:00Z"
    server = contest("dilemma", "defector", *options)
    address, uploads = address_in(server.process.said()), page.locator(".uploads details")
    page.goto(address)
    expect(page.locator(".countdown")).to_contain_text("Closes in")
    sign_in(page, address, server.invite("ann"))

    with zipfile.ZipFile("mine.zip", "w") as archive:
        archive.write(write_agent("print('<i>private words</i>')"), "project/bot.py")
    page.locator("input[type=file]").set_input_files("mine.zip")
    page.get_by_role("button", name="Upload and check").click()
    expect(uploads.first).to_contain_text("It has entered")
    assert server.played("ann", 2).score == 0

    broken = Path(write_agent("return 7")).read_text()
    dropped = page.evaluate_handle(
        """text => {
            const dropped = new DataTransfer();
            dropped.items.add(new File([text], "broken.py"));
            return dropped;
        }""",
        broken,
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": dropped})
    expect(uploads).to_have_count(2)
    expect(uploads.first).to_contain_text("Failed broken.py")
    expect(uploads.first).to_contain_text("illegal, move 1")
    expect(uploads.last).to_contain_text("Passed bot.py")
    expect(page.locator(".logs pre").first).to_contain_text("<i>private words</i>")
    assert fits_the_phone(page)

    page.get_by_role("button", name="Sign out").click()
    sign_in(page, address, server.invite("bo"))
    page.get_by_role("link", name="Standings").click()
    page.locator(".leaderboard").get_by_role("link", name="ann").click()
    expect(page.locator("h1")).to_contain_text("ann")
    for name in (page.url, "account.html?entrant=ann", "account.html", "match-1.html"):
        page.goto(urljoin(address, name))
        assert "private words" not in page.content()
        assert "bot.py" not in page.content()
