"""A tournament's report."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import json

from arena.errors import InputError
from arena.scene import Table
from arena.text import counted
from arena_tournaments.feed import State
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.report.html import OPENING, Block, Code, Section, page
from arena_tournaments.report.replays import chosen_matches, replay_html
from arena_tournaments.report.standings import curves_scene, pairwise_scene, standings_html
from arena_tournaments.results import Results, summarise
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.to_toml import recipe
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import (
    shared_metrics,
)

REPLAYS = 3
"""The report has the newest match of each of so many leaders."""


def write_report(
    results: str | os.PathLike[str], out: str | os.PathLike[str] | None = None
) -> Path:
    """Gives the new file, by default beside the results. It replaces nothing but a page of ours."""
    feed = FileFeed(results)
    path = Path(out) if out else feed.path.with_suffix(".html")
    text = report(feed).encode()
    try:
        if path.is_file():
            with path.open("rb") as old:
                if not OPENING.encode().startswith(old.read(len(OPENING))):
                    raise InputError(f"{path} exists, and is not a report. Give another --out.")
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(text)
    except OSError as error:
        raise InputError(f"cannot write {path}: {error.strerror}") from None
    return path


def report(feed: FileFeed) -> str:
    with Reader(feed.path) as reader:
        results, settings, versions = summarise(reader), reader.settings(), reader.get("versions")
    state = feed.state()
    played = counted(results.matches, "match", "matches")
    entrants = sum(not each.house for each in settings.tournaments()[0].entrants)
    facts = [settings.format, counted(entrants, "entrant")]
    if settings.points:
        facts.append(counted(len(settings.points), "point"))
    facts.append(played if results.finished else f"{played} so far")
    sections = list(_outcome(results, state))
    if replays := list(_replays(feed, state)):
        sections.append(Section("Replays", replays))
    sections.append(Section("Faults", [_faults(state)]))
    sections.append(Section("Settings", list(_settings(settings, results, versions))))
    if results.scene:
        title = "Sweep" if settings.points else settings.format.capitalize()
        sections.insert(0, Section(title, [results.scene]))
    return page(f"{results.arena} tournament", sections, " · ".join(facts), state.labels)


def _outcome(results: Results, state: State) -> Iterator[Section]:
    if not results.standings:
        yield Section("Standings", [standings_html(state, Badges(state.labels))])
        return
    note = (
        "A score is the mean over an entrant's seats, and higher is better. A bar is its 95% "
        "Student interval over the seeds."
    )
    if results.verdict:
        note += " Only the verdict above allows for stopping as soon as the answer was clear."
    yield Section("Standings", [standings_html(state, Badges(state.labels)), note])
    if metrics := shared_metrics(results.standings):
        means: list[list[str | float]] = [
            [line.entrant, *(line.metrics[name] for name in metrics)] for line in results.standings
        ]
        yield Section("Metrics", [Table("Means over seats", ["entrant", *metrics], means)])
    if pairwise := pairwise_scene(results.pairwise):
        yield Section("Pairwise", [pairwise])
    if curves := curves_scene(state):
        yield Section("Score curves", [curves])


def _replays(feed: FileFeed, state: State) -> Iterator[Block]:
    for number in chosen_matches(feed, state, REPLAYS):
        replay = feed.match(number)
        yield f"Match {number}, with the id {replay.id}:"
        yield replay_html(state.arena, replay, state.labels)


def _faults(state: State) -> Block:
    rows: list[list[str | float]] = [[f.label, f.kind, f.count, f.reason] for f in state.faults]
    columns = ["entrant", "kind", "seats", "the first"]
    return Table("", columns, rows) if rows else "Nobody faulted."


def _settings(settings: Settings, results: Results, versions: dict[str, Any]) -> Iterator[Block]:
    if settings.kind == "server":
        yield "A server draws a secret seed for each round, so its matches cannot be run again."
    else:
        yield (
            "Save this as tournament.toml in the folder where the tournament was started. "
            "Running it gives the same digest, under the versions below."
        )
        yield Code(f"# arena run tournament.toml\n{recipe(settings)}")
    entrants = [
        [
            each.label,
            each.source.reference.removesuffix(":") + (" (house)" if each.house else ""),
            each.source.content,
            json.encode(each.parameters).decode() if each.parameters else "",
        ]
        for each in settings.entrants
    ]
    facts = {"seed": settings.seed or "none", "digest": results.digest}
    facts |= {"version of the rules": str(settings.conditions.version), **(versions or {})}
    yield [
        Table("Entrants", ["entrant", "agent", "version or hash", "parameters"], entrants),
        Table("Run", ["name", "value"], [[name, str(value)] for name, value in facts.items()]),
    ]
