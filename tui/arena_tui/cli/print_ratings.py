"""What `arena standings --ratings` adds to each form of its output."""

from msgspec import to_builtins

from arena_tournaments.rating.rate import Ratings
from arena_tournaments.results import Results
from arena_tournaments.views.ratings_table import ratings_remarks, ratings_table
from arena_tui.cli.output import say
from arena_tui.cli.print_results import show_scene

SHEET_COLUMNS = ("rating", "rating_low", "rating_high")


def show_ratings(rated: Ratings) -> None:
    say("")
    if rated.ratings:
        show_scene([ratings_table(rated)])
    for remark in ratings_remarks(rated):
        say(remark)


def add_to_document(results: Results, rated: Ratings) -> None:
    results.details |= to_builtins({"ratings": rated.ratings, "cycles": rated.cycles})
    results.remarks += rated.remarks


def add_to_sheet(results: Results, rated: Ratings) -> None:
    """The ratings take columns among the metrics. A metric of the same name is renamed."""
    figures = {line.entrant: (line.rating, line.low, line.high) for line in rated.ratings}
    for line in results.standings:
        own = zip(SHEET_COLUMNS, figures.get(line.entrant, ()), strict=False)
        line.metrics = {
            f"noted {name}" if name in SHEET_COLUMNS else name: value
            for name, value in line.metrics.items()
        } | {name: value for name, value in own if value is not None}
