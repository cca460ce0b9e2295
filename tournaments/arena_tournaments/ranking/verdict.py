"""Judging two entrants by their scores on the same seeds, with allowance for unseen disasters."""

from typing import Literal

import numpy as np
from msgspec import Struct

from arena.arrays import Floats
from arena_tournaments.ranking.sequences import anytime_half_width, lowest_mean

FIRST_LOOK = 7
"""Equal agents that win or lose by the same amount agree on six seeds 3% of the time, which would
use up most of the 5% at once."""
USUAL_MARGIN = 0.01
"""The default margin, as a share of the mean size of a score."""
TAIL = 10
"""A seed may be this many standard deviations worse for the leader than any seen. That allows for
rare windfalls, which no forfeit bounds."""

Verdict = Literal["better", "level", "undecided"]


class Look(Struct):
    """What the first `seeds` seeds say of A's score less B's."""

    seeds: int
    difference: float
    low: float | None
    high: float | None
    """The 95% interval, which is exact for normal differences. None if it is endless."""
    margin: float
    verdict: Verdict
    lowest: float
    highest: float
    """A difference beyond either of these is ruled out, whatever the shape of the scores."""
    span: float
    """The most that one seed is taken to cost: at least from the forfeit to the best score seen."""


def look(a: Floats, b: Floats, margin: float | None, forfeit: float) -> Look:
    """Judge A's and B's mean scores, seed by seed."""
    size, mean = float(np.abs(a).mean() + np.abs(b).mean()) / 2, float((a - b).mean())
    if margin is None:
        margin = USUAL_MARGIN * size
    span = float(max(a.max(), b.max()) - min(forfeit, a.min(), b.min()))
    leads = a - b if mean > 0 else b - a
    span = max(span, float(TAIL * leads.std() - leads.min()), float(leads.max()))
    lowest, highest = lowest_mean(a - b, -span), -lowest_mean(b - a, -span)
    width = anytime_half_width(a - b) if len(a) >= FIRST_LOOK else None
    if width is None:
        return Look(len(a), mean, None, None, margin, "undecided", lowest, highest, span)
    rounding = 1e-12 * size
    verdict: Verdict = "undecided"
    if abs(mean) > width + rounding and (lowest > 0 or highest < 0):
        verdict = "better"
    elif span > 0 and max(-lowest, highest) <= margin + rounding:
        verdict = "level"
    return Look(len(a), mean, mean - width, mean + width, margin, verdict, lowest, highest, span)


def verdict_in_format_1(seen: Look) -> Verdict:
    """The verdict on which a comparison stored in format 1 stopped. Only the interval gave it."""
    if seen.low is None or seen.high is None:
        return "undecided"
    rounding = 1e-12 * seen.span
    if seen.low > rounding or seen.high < -rounding:
        return "better"
    within = max(-seen.low, seen.high) <= seen.margin + rounding
    return "level" if within and seen.seeds >= 12 else "undecided"
