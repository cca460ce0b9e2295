"""The ratings of a results file."""

import os

from arena.errors import InputError
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.rating.rate import Ratings, rate
from arena_tournaments.settings.settings import Settings
from arena_tournaments.store.ranked import entrant_numbers, read_ranking
from arena_tournaments.store.reader import Reader

STOPPING_EARLY = ("compare", "race")
"""The formats that stop playing seeds once the results look clear."""


def ratings(results: str | os.PathLike[str]) -> Ratings:
    """Bradley-Terry ratings on the Elo scale, over the matches that count in the standings."""
    with Reader(results) as reader:
        return read_ratings(reader)


def read_ratings(reader: Reader) -> Ratings:
    with reader.snapshot():
        settings = reader.settings()
        if settings.points:
            raise InputError(
                "a sweep has no ratings, since its points are separate tournaments. To rate one "
                "point, run it without the sweep and with the same --seed."
            )
        return rate_ranking(settings, read_ranking(reader, with_metrics=False))


def rate_ranking(settings: Settings, ranking: Ranking) -> Ratings:
    labels = {number: label for label, number in entrant_numbers(settings, ranking).items()}
    rated = rate(ranking.counted, labels)
    if rated.ratings and settings.format in STOPPING_EARLY:
        rated.remarks.append("These intervals do not allow for stopping once the result was clear.")
    return rated
