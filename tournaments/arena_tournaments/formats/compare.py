"""The `compare` format: two entrants meet the same opponents on the same luck, until it is clear.

The opponents are the house. A round is a batch of seeds, and after each the verdict is looked for
in an interval that holds at all looks together.
"""

import math
from collections.abc import Iterator, Sequence
from itertools import count
from typing import Literal

import numpy as np
from msgspec import Struct
from numpy.typing import NDArray

from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena_tournaments.formats.round_robin import groups_of
from arena_tournaments.formats.seating import Round, arena_seats, rotations, seat_order, usual_seats
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Settings

FIRST_LOOK = 7
"""Equal agents that win or lose by the same amount agree on six seeds 3% of the time, which would
use up most of the 5% at once."""
FIRST_LEVEL = 12
"""A few seeds without a difference say little about one that shows only now and then."""
USUAL_MARGIN = 0.01
"""Of the mean size of a score."""

Verdict = Literal["better", "level", "undecided"]


class Look(Struct):
    """What the first `seeds` seeds say of A's score less B's."""

    seeds: int
    difference: float
    low: float | None
    high: float | None
    """The 95% interval, which stays valid however often it is looked at. None if it is endless."""
    margin: float
    verdict: Verdict


def look(a: NDArray[np.float64], b: NDArray[np.float64], margin: float | None) -> Look:
    """Judge A's and B's mean scores, seed by seed."""
    size, mean = float(np.abs(a).mean() + np.abs(b).mean()) / 2, float((a - b).mean())
    margin = USUAL_MARGIN * size if margin is None else margin
    width = anytime_half_width(a - b) if len(a) >= FIRST_LOOK else None
    if width is None:
        return Look(len(a), mean, None, None, margin, "undecided")
    verdict: Verdict = "undecided"
    rounding = 1e-12 * size
    if abs(mean) > width + rounding:
        verdict = "better"
    elif len(a) >= FIRST_LEVEL and abs(mean) + width <= margin + rounding:
        verdict = "level"
    return Look(len(a), mean, mean - width, mean + width, margin, verdict)


def seeds_at_next_look(seeds: int, most: int, least: int = 0) -> int:
    """Batches grow with the count, so that workers stay busy and at most a fifth is in vain."""
    return min(most, max(FIRST_LOOK, least, seeds + max(2, seeds // 5)))


def contenders(settings: Settings) -> list[Entrant]:
    """A and B, in the order in which they were given."""
    return sorted(settings.ranked, key=lambda entrant: entrant.number)


def paired_scores(settings: Settings, finished: Sequence[Scores]) -> list[NDArray[np.float64]]:
    """A's and B's mean score on each seed."""
    scores = np.concatenate(finished)
    own = (scores[scores["entrant"] == entrant.number] for entrant in contenders(settings))
    return [np.bincount(rows["trial"], rows["score"]) / np.bincount(rows["trial"]) for rows in own]


def compare(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    if len(settings.ranked) != 2:
        raise InputError(f"compare takes two entrants, not {len(settings.ranked)}")
    played = 0
    if finished:
        a, b = paired_scores(settings, finished)
        played = len(a)
        if played == settings.seeds or look(a, b, settings.margin).verdict != "undecided":
            return None
    trials = range(played, seeds_at_next_look(played, settings.seeds, settings.min_seeds))
    round = len(finished)
    (fewest, most), house = arena_seats(settings), settings.house
    seats = usual_seats(settings, fewest, most, 1 + len(house))
    if house and seats == 1:
        raise InputError("these matches have one seat, which leaves none for an opponent")
    # Too few opponents take several seats each.
    pool = house if len(house) >= seats - 1 else (house * seats)[: seats - 1]
    lineups, draw = groups_of(pool, seats - 1 if house else 0)

    def plans() -> Iterator[MatchPlan]:
        assert settings.seed
        positions = count()
        for number in trials:
            trial = Trial(settings.conditions, settings.seed, number)
            order = seat_order(trial, seats)
            for index, lineup in enumerate(draw(trial)):
                for entrant in settings.ranked:
                    group = [entrant] * (seats - len(lineup)) + list(lineup)
                    for turn, seating in enumerate(rotations(group, order)):
                        yield trial.plan(seating, index * seats + turn, round, next(positions))

    return Round(len(trials) * lineups * 2 * (seats if house else 1), plans)


def anytime_half_width(samples: NDArray[np.float64]) -> float | None:
    """Of a 95% interval for the mean that holds for all sample sizes at once, or None if endless.

    The likelihood ratio of "the mean is m + δσ" to "the mean is m", averaged over δ ~ N(0, 1) and
    over dσ/σ, is a martingale while the mean is m. With d the samples' mean less m, and s² their
    mean squared deviation, it is

        (n + 1)^(-1/2) · ((n + 1)(s² + d²) / ((n + 1)s² + d²))^(n/2)

    By Ville's inequality it ever reaches 20 with probability 5% at most. This solves that for d.
    Like Student's interval, it is exact for normal samples and approximate for others.
    """
    n = len(samples)
    bound = ((n + 1) * 20**2) ** (1 / n)
    if bound >= n + 1:
        return None
    return float(samples.std() * math.sqrt((n + 1) * (bound - 1) / (n + 1 - bound)))
