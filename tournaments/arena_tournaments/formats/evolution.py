"""The `evolution` format: a population that shifts towards what earns more.

A round is a generation. For each of its seeds, rivals are drawn from the population, and every
entrant in turn takes the same seat against them. Its mean score there is its fitness f, and

    share' ∝ share · exp(selection · f / scale)

which is the replicator dynamic in discrete time. The exponential form allows negative scores.
`scale` is the widest gap in fitness so far, so that the arena's unit of score does not matter.

Where a match has one rival, what an entrant earns against it does not depend on the population.
So all meetings so far make a payoff matrix, and f is that matrix times the shares, with no error
from the draw.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from arena import limits
from arena.arrays import Floats
from arena.errors import InputError
from arena.plans.plan import MatchPlan
from arena.plans.trial import Trial
from arena.seeds import stream
from arena_tournaments.formats.seating import Round, seat_range, usual_seats
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.settings.settings import Evolution, Settings


def evolution(settings: Settings, finished: Sequence[Scores]) -> Round | None:
    generation, ranked, house = len(finished), settings.ranked, settings.house
    terms, seats = settings.evolution or Evolution(), _seats(settings)
    if generation == terms.generations:
        return None
    size = settings.seeds * len(ranked)
    if size * terms.generations > limits.MATCHES:
        raise InputError(
            f"{size * terms.generations:,} matches are over the limit of {limits.MATCHES:,}. "
            "Use fewer generations, seeds or entrants."
        )

    def plans() -> Iterator[MatchPlan]:
        assert settings.seed
        rng = stream(settings.seed, "population", generation)
        shares = populations(settings, finished)[-1]
        for index, drawn in enumerate(_draw(shares, settings.seeds, seats - 1 - len(house), rng)):
            trial = Trial(settings.conditions, settings.seed, generation * settings.seeds + index)
            rivals = [*(ranked[kind] for kind in drawn), *house]
            rivals = [rivals[place] for place in rng.permutation(len(rivals))]
            seat = trial.number % seats
            for kind, entrant in enumerate(ranked):
                seating = [*rivals[:seat], entrant, *rivals[seat:]]
                yield trial.plan(seating, 0, generation, index * len(ranked) + kind)

    return Round(size, plans)


def populations(settings: Settings, finished: Sequence[Scores]) -> Floats:
    """The shares of `settings.ranked` at the start, and after each finished generation."""
    terms, seats = settings.evolution or Evolution(), _seats(settings)
    numbers = [entrant.number for entrant in settings.ranked]
    kinds = len(numbers)
    kind_of = np.full(1 + max(entrant.number for entrant in settings.entrants), -1)
    kind_of[numbers] = range(kinds)
    weights = np.array([terms.shares.get(number, 1.0) for number in numbers])
    history, scale = [weights / weights.sum()], 0.0
    totals, meetings = np.zeros((2, kinds, kinds))
    for scores in finished:
        # The rivals' seats do not count: what they met was not drawn from the population.
        on_trial, who = scores["seat"] == scores["trial"] % seats, kind_of[scores["entrant"]]
        own, rivals, earned = who[on_trial], who[~on_trial & (who >= 0)], scores["score"][on_trial]
        shares = history[-1]
        if len(rivals) == len(own):
            np.add.at(totals, (own, rivals), earned)
            np.add.at(meetings, (own, rivals), 1)
            met = shares * (meetings > 0)
            fitness = (totals / np.maximum(meetings, 1) * met).sum(axis=1) / met.sum(axis=1)
        else:
            fitness = np.bincount(own, earned) / np.bincount(own)
        # One entrant's forfeit must not make all other differences look small.
        sound = np.delete(fitness, own[scores["fault"][on_trial] > 0])
        gap = float(np.ptp(sound)) if len(sound) else 0.0
        rounding = 1e-12 * float(np.abs(fitness).max())
        scale = max(scale, gap if gap > rounding else 0.0)
        lag = fitness - fitness[shares > 0].max()
        lag[lag > -rounding] = 0
        grown = shares * np.exp(terms.selection * lag / (scale or -lag.min() or 1))
        history.append((1 - terms.mutation) * grown / grown.sum() + terms.mutation / kinds)
    return np.array(history)


def _seats(settings: Settings) -> int:
    fewest, most = seat_range(settings)
    seats = usual_seats(settings, fewest, most, len(settings.entrants))
    if seats - len(settings.house) < 2:
        raise InputError(
            "evolution needs matches in which two of the population meet, and these have "
            f"{seats - len(settings.house)} such seat"
        )
    return seats


def _draw(shares: Floats, seeds: int, rivals: int, rng: np.random.Generator) -> list[list[int]]:
    """Systematic sampling: each entrant fills its share of each place, to within one seed."""
    marks = (np.arange(seeds)[:, None] + rng.random(rivals)) / seeds
    kinds = np.searchsorted(np.cumsum(shares)[:-1], rng.permuted(marks, axis=0), side="right")
    drawn: list[list[int]] = kinds.tolist()
    return drawn
