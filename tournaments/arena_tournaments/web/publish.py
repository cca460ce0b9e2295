"""Writing the public pages as a folder that any web host can serve."""

import re
from collections.abc import Callable
from functools import partial
from pathlib import Path

from arena.errors import InputError
from arena_tournaments.report.replays import chosen_matches
from arena_tournaments.web.about import read_about
from arena_tournaments.web.options import SiteOptions
from arena_tournaments.web.pages import Pages, static_files
from arena_tournaments.web.public_feed import PublicFeed

_MARK = '<meta name="generator" content="Arena">'
_PAGE_OF_ONE = re.compile(r"match-[0-9]+\.html|entrant-[a-z0-9-]*[0-9a-f]{8}\.html|bracket\.html")


def publish(
    results: Path,
    folder: Path,
    options: SiteOptions,
    replays: int,
    progress: Callable[[int, int], None] = lambda done, planned: None,
) -> dict[str, str]:
    """Write the site with so many replays. Gives the label that each alias stands for.

    It replaces an earlier site in the folder, old names and all, and leaves other files alone.
    """
    feed = PublicFeed(results, options.aliases)
    state = feed.state()
    chosen = set(chosen_matches(feed, state, replays))
    pages = Pages(
        feed, read_about(feed.path, options), state, published=chosen, closes=feed.closes()
    )
    files = _files(pages, chosen)
    try:
        _check_folder(folder, list(files))
        folder.mkdir(parents=True, exist_ok=True)
        for old in list(folder.iterdir()):
            if _PAGE_OF_ONE.fullmatch(old.name) and _is_ours(old):
                old.unlink()
        for done, (name, make) in enumerate(files.items(), 1):
            (folder / name).write_text(make(), encoding="utf-8")
            progress(done, len(files))
    except OSError as error:
        raise InputError(f"cannot write to {folder}: {error.strerror}") from None
    return feed.real_labels()


def _files(pages: Pages, chosen: set[int]) -> dict[str, Callable[[], str]]:
    """What makes each file. The index comes first, since it marks the folder as a site."""
    files: dict[str, Callable[[], str]] = {"index.html": pages.index}
    files |= {name: partial(str, text) for name, text in static_files().items()}
    names = ["plots.html", "rules.html"]
    if pages.has_bracket:
        names.append("bracket.html")
    files |= {name: partial(pages.render, name) for name in names}
    files["matches.html"] = pages.published_matches
    files |= {f"entrant-{key}.html": partial(pages.entrant, key) for key in pages.labels}
    return files | {f"match-{number}.html": partial(pages.match, number) for number in chosen}


def _check_folder(folder: Path, names: list[str]) -> None:
    taken = [name for name in names if (folder / name).exists()]
    if taken and not _is_ours(folder / "index.html"):
        raise InputError(
            f"{folder / taken[0]} exists, and is not from `arena publish`. Give another folder."
        )


def _is_ours(page: Path) -> bool:
    if not page.is_file():
        return False
    with page.open("rb") as stream:
        return _MARK.encode() in stream.read(1_000)
