"""A tournament's report."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any, BinaryIO

from msgspec import json

from arena.scene import Scene, Table
from arena.text import counted
from arena_tournaments.feed import State
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.report.files import write_own
from arena_tournaments.report.html import OPENING, Block, Code, Section, page
from arena_tournaments.report.replays import chosen_matches, replay_html
from arena_tournaments.report.standings import curves_scene, pairwise_scene, standings_html
from arena_tournaments.results import Results, summarise
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.to_toml import recipe
from arena_tournaments.store.by_metric import read_by_metric
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import (
    shared_metrics,
)
from arena_tournaments.views.standings_table import standings_columns

REPLAYS = 3
"""The report has the newest match of each of so many leaders."""


def write_report(
    results: str | os.PathLike[str],
    out: str | os.PathLike[str] | None = None,
    metric: str | None = None,
) -> Path:
    """Gives the new file, by default beside the results. It replaces nothing but a page of ours."""
    feed = FileFeed(results)
    path = Path(out) if out else feed.path.with_suffix(".html")
    write_own(path, report(feed, metric).encode(), "report", _is_page)
    return path


def _is_page(file: BinaryIO) -> bool:
    return OPENING.encode().startswith(file.read(len(OPENING)))


def report(feed: FileFeed, metric: str | None = None) -> str:
    """A `metric` adds a section at the top, in which it takes the place of the score."""
    with Reader(feed.path) as reader:
        results, settings, versions = summarise(reader), reader.settings(), reader.get("versions")
        by_metric = None if metric is None else read_by_metric(reader, metric)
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
    if metric and by_metric:
        sections.insert(0, Section(metric, [_by_metric(by_metric, metric)]))
    return page(f"{results.arena} tournament", sections, " · ".join(facts), state.labels)


def _by_metric(ranking: Ranking, metric: str) -> Scene:
    """A sweep's plots, or else each entrant's mean with its interval."""
    if ranking.scene:
        return [part for part in ranking.scene if not isinstance(part, Table)]
    columns = standings_columns(ranking.standings)
    rows = list(zip(columns["entrant"], columns["score"], columns["95%"], strict=True))
    return [Table("Means over seats", ["entrant", metric, "95%"], rows)]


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
