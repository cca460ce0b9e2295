"""The `evolution` format: a population that shifts towards what earns more.

A round is a generation. For each of its seeds, rivals are drawn from the population, and every
entrant in turn takes the same seat against them. Its mean score there is its fitness f, and

    share' ∝ share · exp(selection · f / scale)

which is the replicator dynamic in discrete time. The exponential form allows negative scores.
`scale` is the widest gap in fitness so far, so that the arena's unit of score does not matter.
"""

from collections.abc import Iterator, Sequence

import numpy as np
from numpy.typing import NDArray

from arena import limits
from arena.errors import InputError
from arena.plans import MatchPlan
from arena.seating import Trial
from arena.seeds import stream
from arena_tournaments.formats.rounds import Round, seat_range, usual_seats
from arena_tournaments.scores import Scores
from arena_tournaments.settings import Evolution, Settings

Floats = NDArray[np.float64]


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
    weights = np.array([terms.shares.get(number, 1.0) for number in numbers])
    history, scale = [weights / weights.sum()], 0.0
    for scores in finished:
        # The rivals' seats do not count: what they met was not drawn from the population.
        tried = scores[scores["seat"] == scores["trial"] % seats].reshape(-1, kinds)
        tried = tried[:, list(map(tried["entrant"][0].tolist().index, numbers))]
        fitness = tried["score"].mean(axis=0)
        # One entrant's forfeit must not make all other differences look small.
        sound = fitness[~tried["fault"].any(axis=0)]
        scale = max(scale, float(np.ptp(sound)) if len(sound) else 0.0)
        lag = np.minimum(fitness - fitness[history[-1] > 0].max(), 0)
        grown = history[-1] * np.exp(terms.selection * lag / (scale or -lag.min() or 1))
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
