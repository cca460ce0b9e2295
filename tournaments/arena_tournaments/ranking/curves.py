"""How each entrant's score settled as the seeds added up."""

import numpy as np

from arena.arrays import Floats
from arena.scene import Line, Series
from arena_tournaments.ranking.scores import Scores

CURVE_POINTS = 60


def score_curves(scores: Scores, numbers: dict[str, int], weights: Floats | None = None) -> Series:
    narrow = np.min_scalar_type(scores["entrant"].max(initial=0))  # sorts in linear time
    order = np.argsort(scores["entrant"].astype(narrow), kind="stable")
    trials, points = scores["trial"][order], scores["score"][order]
    weight = np.ones(len(order)) if weights is None else weights[scores["match"][order]]
    starts = [0, *np.bincount(scores["entrant"]).cumsum().tolist()]
    lines = []
    for label, number in numbers.items():
        own = slice(starts[number], starts[number + 1])
        played, seed = np.unique(trials[own], return_inverse=True)
        totals = np.bincount(seed, points[own] * weight[own])
        means = np.cumsum(totals) / np.cumsum(np.bincount(seed, weight[own]))
        kept = np.linspace(0, len(played) - 1, min(len(played), CURVE_POINTS)).round().astype(int)
        lines.append(Line(label, (kept + 1).tolist(), means[kept].tolist()))
    return Series("Mean score as the seeds add up", lines, "seeds", "score")
