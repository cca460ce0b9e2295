"""The columns of the standings, the same in the terminal, the app, the report and the site."""

from collections.abc import Sequence

from arena_tournaments.ranking.standings import Provisional, Standing
from arena_tournaments.views.numbers import digits_for, figure, margin, marked_rank

TEXT_COLUMNS = ("entrant", "faults", "lacks")
"""These are aligned to the left, and all the others to the right."""
NOT_SEPARATED = "~ these seeds do not separate it from the next"
FIELD_CHANGED = (
    "The field has changed. These are the last complete standings, and they stay until the new "
    "field has been played."
)
PROVISIONAL = "Provisional: their matches count for nobody yet"


def provisional_columns(lines: Sequence[Provisional]) -> dict[str, list[str]]:
    """The cells under each heading, for a ladder's entrants that have no rank yet."""
    digits = digits_for([line.score or 0 for line in lines])
    return {
        "entrant": [line.entrant for line in lines],
        "so far": ["-" if line.score is None else figure(line.score, digits) for line in lines],
        "matches": [f"{line.matches:,}" for line in lines],
        "lacks": [line.lacks for line in lines],
    }


def standings_columns(
    standings: Sequence[Standing], metrics: Sequence[str] = ()
) -> dict[str, list[str]]:
    """The cells under each heading. There is a column of faults only if somebody has any."""
    digits = digits_for([line.score for line in standings])
    columns = {
        "#": [marked_rank(line) for line in standings],
        "entrant": [line.entrant for line in standings],
        "score": [figure(line.score, digits) for line in standings],
        "95%": [margin(line, digits) for line in standings],
        "matches": [f"{line.matches:,}" for line in standings],
        "wins": [f"{line.wins:,}" for line in standings],
    }
    for name in metrics:
        means = [line.metrics[name] for line in standings]
        heading = f"noted {name}" if name in columns or name == "faults" else name
        places = digits_for(means)
        columns[heading] = [figure(mean, places) for mean in means]
    if any(line.faults for line in standings):
        columns["faults"] = [
            ", ".join(f"{count:,} {kind}" for kind, count in line.faults.items())
            for line in standings
        ]
    return columns
