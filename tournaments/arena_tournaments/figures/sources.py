"""The plots of a tournament, of one of its matches, and of a study."""

import os
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path

from arena.errors import InputError
from arena.scene import Part
from arena.study import Findings
from arena_tournaments.figures.embedded import embedded_in
from arena_tournaments.figures.plots import Estimates, Plot, Plots, named, pictures
from arena_tournaments.ranking.curves import score_curves
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.report.standings import MOST_CURVES, MOST_PAIRED, pairwise_scene
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.by_metric import read_by_metric
from arena_tournaments.store.ranked import entrant_numbers, read_ranking
from arena_tournaments.store.rated import rate_ranking
from arena_tournaments.store.reader import Reader
from arena_tournaments.views.entrant_colours import Badges
from arena_tournaments.views.match_scene import match_scene
from arena_tournaments.views.numbers import leading

Source = str | os.PathLike[str] | Findings
"""Results or their path, or else a study's findings or the path of its report."""

REPORT_SUFFIXES = (".html", ".htm")


def read_plots(source: Source, metric: str | None = None, match: str | int | None = None) -> Plots:
    """`metric` takes the place of the score. `match` is the number or the id of one match."""
    if isinstance(source, Findings) or Path(source).suffix.lower() in REPORT_SUFFIXES:
        if metric is not None or match is not None:
            raise InputError("only a tournament's results have metrics and matches to plot")
        if isinstance(source, Findings):
            return _of_studies({"": source.scene})
        return _of_studies(embedded_in(Path(source)))
    with Reader(source) as reader, reader.snapshot():
        settings, labels = reader.settings(), [each.label for each in reader.entrants().values()]
        if match is not None:
            if metric is not None:
                raise InputError("give a metric or a match, not both")
            view = reader.view(match_number(reader, match))
            scene = pictures(match_scene(settings.conditions.arena, view)[0])
            return Plots(named((part.title, part) for part in scene), Badges(labels, view.labels))
        if metric is None:
            ranking = read_ranking(reader, with_metrics=False)
        else:
            ranking = read_by_metric(reader, metric)
    return Plots(named(_of_tournament(settings, ranking, metric)), Badges(labels))


def match_number(reader: Reader, match: str | int) -> int:
    """Digits are a match's number if there are so many matches, and else the start of its id."""
    text = str(match).removeprefix("#")
    if text.isdecimal() and 1 <= int(text) <= reader.count():
        return int(text)
    if not isinstance(match, str):
        raise InputError(f"there is no match number {match}: there are {reader.count():,}")
    return reader.find(text)


def _of_studies(scenes: Mapping[str, Sequence[Part]]) -> Plots:
    """The names start with the study's, if there are several."""
    titled = (
        (f"{study} {part.title}" if len(scenes) > 1 else part.title, part)
        for study, scene in scenes.items()
        for part in pictures(scene)
    )
    return Plots(named(titled), Badges())


def _of_tournament(
    settings: Settings, ranking: Ranking, metric: str | None
) -> Iterator[tuple[str, Plot]]:
    yield from ((part.title, part) for part in pictures(ranking.scene))
    if settings.points or not ranking.standings:
        return
    measure = metric or "score"
    rows = [(line.entrant, line.score, line.low, line.high) for line in ranking.standings]
    yield "standings", _estimates(f"Mean {measure}", measure, rows)
    numbers = entrant_numbers(settings, ranking)
    curves = leading(score_curves(ranking.counted, numbers, ranking.weights), MOST_CURVES)
    if metric is not None:
        curves.title, curves.y_label = curves.title.replace("score", metric, 1), metric
    yield "curves", curves
    if metric is None:
        yield from (("pairwise", part) for part in pictures(pairwise_scene(ranking.pairwise)))
        if rated := rate_ranking(settings, ranking).ratings:
            rows = [(line.entrant, line.rating, line.low, line.high) for line in rated]
            yield "ratings", _estimates("Bradley-Terry ratings", "rating (Elo scale)", rows)


def _estimates(
    title: str, measure: str, rows: Sequence[tuple[str, float, float | None, float | None]]
) -> Estimates:
    if any(low is not None for _, _, low, _ in rows):
        title += ", with 95% intervals"
    if len(rows) > MOST_PAIRED:
        title += f", for the first {MOST_PAIRED}"
    return Estimates(title, measure, rows[:MOST_PAIRED])
