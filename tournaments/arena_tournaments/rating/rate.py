"""From the matches that count to ratings, their intervals and the cycles."""

import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from arena.arrays import Flags, Floats
from arena.intervals import student
from arena_tournaments.ranking.counting import split_screening
from arena_tournaments.ranking.repeats import only_repeats
from arena_tournaments.ranking.scores import Scores, in_schedule_order
from arena_tournaments.rating.bradley_terry import Fit
from arena_tournaments.rating.cycles import find_cycles, significant_wins
from arena_tournaments.rating.meetings import one_row_each, opposed, tables_by_seed

MEAN_RATING = 1500
POINTS = 400 / math.log(10)
"""Elo points for one unit of strength: a lead of 400 points means odds of ten to one."""
MOST_NAMED = 8


@dataclass(slots=True)
class Rating:
    """One entrant's line. It is a dataclass, since data frames take a list of those as rows."""

    entrant: str
    rating: float
    low: float | None
    high: float | None
    """The 95% interval, or None where there is only one observation."""


@dataclass
class Ratings:
    """The ratings of a tournament, from the highest down."""

    ratings: list[Rating]
    cycles: list[list[str]]
    """In each, an entrant beats the next, and the last beats the first."""
    remarks: list[str]

    def _repr_html_(self) -> str:
        from arena_tournaments.notebook.tables import ratings_html

        return ratings_html(self)


def rate(counted: Scores, labels: Mapping[int, str]) -> Ratings:
    """Rate the entrants whose numbers are in `labels`. Any others, the house, link them."""
    scores, remarks = in_schedule_order(split_screening(counted)[0]), []
    rows = opposed(one_row_each(scores, "match"))
    alone = not len(rows)
    if alone:
        rows = opposed(one_row_each(scores, "trial"))
    if not len(rows):
        return Ratings([], [], ["Nobody is rated, since no two entrants have a result to compare."])
    if alone:
        remarks.append("Entrants play alone, so each seed is a meeting that the higher score wins.")

    numbers = sorted(set(rows["entrant"].tolist()), key=lambda n: (labels.get(n, ""), n))
    met, won, seeds_ahead = _totals(rows, numbers)
    listed = np.isin(numbers, list(labels))
    wins = significant_wins(seeds_ahead[np.ix_(listed, listed)].astype(np.int64))
    names = [labels[number] for number in numbers if number in labels]
    cycles = [[names[place] for place in cycle] for cycle in find_cycles(wins)]

    linked = np.compress(_largest_group(met > 0, listed), numbers).tolist()
    kept = _without_repeats(rows[np.isin(rows["entrant"], linked)], only_repeats(scores), alone)
    if len(kept) < len(rows):
        numbers = [number for number in linked if number in kept["entrant"]]
        met, won, _ = _totals(kept, numbers)
    ratings = _ratings(kept, numbers, labels, Fit(met, won))
    if unrated := sorted(set(labels.values()) - {line.entrant for line in ratings}):
        more = f" and {len(unrated) - MOST_NAMED:,} more" if len(unrated) > MOST_NAMED else ""
        remarks.append(
            "Not rated, since no match that counts links them to the rest: "
            f"{', '.join(unrated[:MOST_NAMED])}{more}."
        )
    return Ratings(ratings, cycles, remarks)


def _totals(rows: Scores, numbers: Sequence[int]) -> Floats:
    """Three tables of row against column: meetings, wins, and seeds on which the row won more."""
    totals = np.zeros((3, len(numbers), len(numbers)))
    for met, won in tables_by_seed(rows, numbers):
        totals += met.sum(axis=0), won.sum(axis=0), (won > met / 2 + 1e-9).sum(axis=0)
    return totals


def _largest_group(have_met: Flags, listed: Flags) -> Flags:
    """Of the groups that meetings link, the one with the most `listed` entrants."""
    groups = np.arange(len(have_met))
    while True:
        least = np.minimum(groups, np.where(have_met, groups, len(groups)).min(axis=1))
        if (least == groups).all():
            return np.asarray(groups == np.bincount(groups, listed).argmax())
        groups = least


def _without_repeats(rows: Scores, repeating: set[int], alone: bool) -> Scores:
    """Leave out each match of a `repeating` entrant that is the same as an earlier one.

    Entrants who play alone are compared on every seed, unless all of them repeat.
    """
    repeats = np.isin(rows["entrant"], list(repeating))
    if alone:
        return rows[rows["trial"] == rows["trial"].min()] if repeats.all() else rows
    suspects = rows[np.isin(rows["match"], rows["match"][repeats])]
    _, first = np.unique(suspects["moves"], return_index=True)
    return rows[~np.isin(rows["match"], np.setdiff1d(suspects["match"], suspects["match"][first]))]


def _ratings(rows: Scores, numbers: list[int], labels: Mapping[int, str], fit: Fit) -> list[Rating]:
    listed = np.isin(numbers, list(labels))
    centre = listed / listed.sum()
    strengths = fit.strengths - centre @ fit.strengths
    variances = fit.variances(tables_by_seed(rows, numbers), centre)
    seeds = np.bincount(one_row_each(rows, "trial")["entrant"])
    lines = []
    for place in np.flatnonzero(listed):
        number = numbers[place]
        # Rounding hides the last bits, which depend on the order of the sums.
        line = Rating(
            labels[number], round(MEAN_RATING + POINTS * float(strengths[place]), 4), None, None
        )
        if (count := int(seeds[number])) > 1:
            variance = max(variances[place], 0) * count / (count - 1)
            width = POINTS * student(count - 1) * math.sqrt(variance)
            line.low, line.high = round(line.rating - width, 4), round(line.rating + width, 4)
        lines.append(line)
    return sorted(lines, key=lambda line: (-line.rating, line.entrant))
