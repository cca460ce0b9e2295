"""Tournaments whose true ratings are known."""

from itertools import combinations

import numpy as np

from arena_tournaments.ranking.scores import ROW
from arena_tournaments.rating.rate import rate

POINTS = 400 / np.log(10)


def rows_of(trials, entrants, scores):
    """Each argument has a row for each match. All the games are distinct."""
    matches, seats = np.shape(entrants)
    rows = np.zeros(matches * seats, ROW)
    rows["match"] = rows["position"] = rows["moves"] = np.repeat(np.arange(matches), seats)
    rows["trial"], rows["seat"] = np.repeat(trials, seats), np.tile(np.arange(seats), matches)
    rows["entrant"], rows["score"] = np.ravel(entrants), np.ravel(scores)
    return rows


def tournament(rng, ratings, seeds, seats=2, shared=False):
    """Every group plays twice on each seed.

    A score is a strength plus Gumbel noise, which makes the Bradley-Terry model exactly true. If
    the luck is `shared`, an entrant has the same noise in all its matches on a seed.
    """
    groups = np.tile(list(combinations(range(len(ratings)), seats)), (2 * seeds, 1))
    trials = np.arange(len(groups)) // (len(groups) // seeds)
    if shared:
        noise = rng.gumbel(size=(seeds, len(ratings)))[trials[:, None], groups]
    else:
        noise = rng.gumbel(size=groups.shape)
    return rows_of(trials, groups, np.divide(ratings, POINTS)[groups] + noise)


def rated(rows):
    """The entrants are labelled with their numbers."""
    return rate(rows, {number: str(number) for number in set(rows["entrant"].tolist())})


def coverage(ratings, runs, **design):
    """The share of the intervals that hold the true rating."""
    rng, truth = np.random.default_rng(1), 1500 + np.subtract(ratings, np.mean(ratings))
    lines = [
        line for _ in range(runs) for line in rated(tournament(rng, ratings, **design)).ratings
    ]
    return np.mean([line.low <= truth[int(line.entrant)] <= line.high for line in lines])


def false_cycles(ratings, runs, **design):
    """The share of the tournaments that are said to have a cycle."""
    rng = np.random.default_rng(1)
    return np.mean([bool(rated(tournament(rng, ratings, **design)).cycles) for _ in range(runs)])
