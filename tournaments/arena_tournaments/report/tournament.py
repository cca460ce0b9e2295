"""A tournament's report."""

import os
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from msgspec import json

from arena.errors import InputError
from arena.scene import Matrix, Table
from arena.text import counted
from arena_tournaments.feed import State
from arena_tournaments.file_feed import FileFeed
from arena_tournaments.ranking.standings import Standing
from arena_tournaments.report.html import Block, Code, Html, Section, labelled, page, table_html
from arena_tournaments.report.markup import escape
from arena_tournaments.results import Results, summarise
from arena_tournaments.settings.settings import Settings
from arena_tournaments.settings.to_toml import recipe
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.numbers import (
    digits_for,
    extent,
    figure,
    interval,
    leading,
    shared_metrics,
)
from arena_tournaments.views.standings_table import TEXT_COLUMNS, standings_columns

MOST_PAIRED = 60
MOST_CURVES = 12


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
                if (start := old.read(text.index(b"<title>"))) and not text.startswith(start):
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
    sections = [
        *_outcome(results, state),
        Section("Faults", [_faults(state)]),
        Section("Settings", list(_settings(settings, results, versions))),
    ]
    if results.scene:
        title = "Sweep" if settings.points else settings.format.capitalize()
        sections.insert(0, Section(title, [results.scene]))
    return page(f"{results.arena} tournament", sections, " · ".join(facts), state.labels)


def _outcome(results: Results, state: State) -> Iterator[Section]:
    if not results.standings:
        yield Section("Standings", ["No match has finished yet."])
        return
    note = (
        "A score is the mean over an entrant's seats, and higher is better. A bar is its 95% "
        "Student interval over the seeds. ~ marks an entrant that paired differences do not "
        "separate from the next."
    )
    if results.verdict:
        note += " Only the verdict above allows for stopping as soon as the answer was clear."
    yield Section(
        "Standings", [_standings(results.standings, Badges(state.labels)), *results.remarks, note]
    )
    if metrics := shared_metrics(results.standings):
        means: list[list[str | float]] = [
            [line.entrant, *(line.metrics[name] for name in metrics)] for line in results.standings
        ]
        yield Section("Metrics", [Table("Means over seats", ["entrant", *metrics], means)])
    if len(labels := results.pairwise.entrants[:MOST_PAIRED]) > 1:
        shares = [
            [float("nan") if share is None else round(100 * share) for share in row[:MOST_PAIRED]]
            for row in results.pairwise.ahead[:MOST_PAIRED]
        ]
        title = "How often the row finished ahead of the column, in % (a draw counts half)"
        if len(labels) < len(results.pairwise.entrants):
            title += f", for the first {MOST_PAIRED}"
        yield Section("Pairwise", [Matrix(title, labels, labels, shares)])
    if state.curves.lines:
        yield Section("Score curves", [leading(state.curves, MOST_CURVES)])


def _standings(standings: list[Standing], badges: Badges) -> Html:
    digits, (least, most) = digits_for([line.score for line in standings]), extent(standings)

    def percent(value: float) -> float:
        return 99 * (value - least) / (most - least) if most > least else 50.0

    def bar(line: Standing) -> str:
        (low, high), badge = map(percent, interval(line)), badges.named(line.entrant)
        return (
            f'<div class="bar" style="color:{badge.colour() if badge else "inherit"}">'
            f'<i class="interval" style="left:{low:.1f}%;width:{high - low:.1f}%"></i>'
            f'<i class="point" style="left:{percent(line.score):.1f}%"></i></div>'
        )

    columns = {
        escape(heading): list(map(escape, cells))
        for heading, cells in standings_columns(standings).items()
    }
    columns["entrant"] = [labelled(line.entrant, badges.named(line.entrant)) for line in standings]
    columns["score"] = [f"<b>{cell}</b>" for cell in columns["score"]]
    ends = "".join(f"<span>{figure(end, digits)}</span>" for end in (least, most))
    table = list(columns.items())
    after_interval = list(columns).index("95%") + 1
    table.insert(after_interval, (f'<div class="ends">{ends}</div>', list(map(bar, standings))))
    header = [heading for heading, _ in table]
    rows = zip(*(cells for _, cells in table), strict=True)
    return Html(table_html(header, rows, [each not in ("#", *TEXT_COLUMNS) for each in header]))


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
