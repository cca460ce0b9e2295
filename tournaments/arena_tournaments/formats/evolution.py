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
from typing import Annotated

import numpy as np
from msgspec import Meta, field

from arena import limits
from arena.arrays import Floats
from arena.errors import InputError, unknown
from arena.plans.plan import MatchPlan
from arena.scene import Line, Scene, Series, Table
from arena.seeds import stream
from arena.text import counted
from arena_tournaments.formats.format import Format, FormatOptions, Round
from arena_tournaments.formats.seating import seat_range, usual_seats
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.views.numbers import MOST_LINES, cut_title

Population = list[dict[str, float]]
"""Each entrant's share at the start, and after each generation."""


class EvolutionOptions(FormatOptions, frozen=True):
    generations: Annotated[int, Meta(ge=1, le=1_000, description="How many generations.")] = 30
    selection: Annotated[float, Meta(gt=0, le=100, description="How fast the shares move.")] = 1.0
    mutation: Annotated[
        float, Meta(ge=0, le=1, description="The part of a generation that is spread evenly.")
    ] = 0.0
    shares: Annotated[
        dict[str, Annotated[float, Meta(ge=0, le=1e12)]],
        Meta(
            description="A weight in the first generation.  [default: 1]",
            extra={"flag": "--share", "metavar": "LABEL=WEIGHT"},
        ),
    ] = field(default_factory=dict)


class Evolution(Format[EvolutionOptions]):
    options_type = EvolutionOptions

    def check(self) -> None:
        labels = [each.label for each in self.settings.ranked]
        for label in self.options.shares:
            if label not in labels:
                raise InputError(f"option shares: {unknown('entrant', label, labels)}")

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        generation, settings, seats = len(finished), self.settings, self._seats()
        ranked, house, seeds = settings.ranked, settings.house, settings.seeds
        if generation == self.options.generations:
            return None
        if not any(self.options.shares.get(each.label, 1.0) for each in ranked):
            raise InputError("option shares: they are all 0")
        if (total := seeds * len(ranked) * self.options.generations) > limits.MATCHES:
            raise InputError(
                f"{total:,} matches are over the limit of {limits.MATCHES:,}. "
                "Use fewer generations, seeds or entrants."
            )

        def plans() -> Iterator[MatchPlan]:
            assert settings.seed
            rng = stream(settings.seed, "population", generation)
            shares = self._shares(finished)[-1]
            for index, drawn in enumerate(_draw(shares, seeds, seats - 1 - len(house), rng)):
                trial = self.trial(generation * seeds + index)
                rivals = [*(ranked[kind] for kind in drawn), *house]
                rivals = [rivals[place] for place in rng.permutation(len(rivals))]
                seat = trial.number % seats
                for entrant in ranked:
                    yield trial.plan([*rivals[:seat], entrant, *rivals[seat:]])

        return Round(seeds * len(ranked), plans)

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        ranking = super().rank(scores, metrics)
        extinct = {each.label: 0.0 for each in self.settings.entrants if not each.house}
        labels = [each.label for each in self.settings.ranked]
        population = [
            extinct | dict(zip(labels, shares, strict=True))
            for shares in self._shares(self.finished_rounds(scores)).tolist()
        ]
        ranking.details = {"population": population}
        ranking.scene, ranking.scene_only = _draw_population(population), True
        last = {label: 100 * share for label, share in population[-1].items()}
        ranking.measure = "last share, %", last
        return ranking

    def _shares(self, finished: Sequence[Scores]) -> Floats:
        """The shares of the ranked entrants at the start, and after each finished generation."""
        settings, seats = self.settings, self._seats()
        numbers = [entrant.number for entrant in settings.ranked]
        kinds = len(numbers)
        kind_of = np.full(1 + max(entrant.number for entrant in settings.entrants), -1)
        kind_of[numbers] = range(kinds)
        weights = np.array([self.options.shares.get(each.label, 1.0) for each in settings.ranked])
        history, scale = [weights / weights.sum()], 0.0
        totals, meetings = np.zeros((2, kinds, kinds))
        for scores in map(self.floor_faults, finished):
            # The rivals' seats do not count: what they met was not drawn from the population.
            on_trial, who = scores["seat"] == scores["trial"] % seats, kind_of[scores["entrant"]]
            own, rivals, earned = (
                who[on_trial],
                who[~on_trial & (who >= 0)],
                scores["score"][on_trial],
            )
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
            grown = shares * np.exp(self.options.selection * lag / (scale or -lag.min() or 1))
            history.append(
                (1 - self.options.mutation) * grown / grown.sum() + self.options.mutation / kinds
            )
        return np.array(history)

    def _seats(self) -> int:
        settings = self.settings
        fewest, most = seat_range(settings)
        seats = usual_seats(settings, fewest, most, len(settings.playing))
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


def _draw_population(population: Population) -> Scene:
    first, last = population[0], population[-1]
    order = sorted(last, key=lambda label: -last[label])
    peak = {label: max(shares[label] for shares in population) for label in order}
    shown = sorted(order, key=lambda label: -peak[label])[:MOST_LINES]
    lines = [
        Line(label, list(range(len(population))), [100 * shares[label] for shares in population])
        for label in order
        if label in shown
    ]
    return [
        Series(cut_title("The population", len(order)), lines, "generation", "share, %"),
        Table(
            f"Shares after {counted(len(population) - 1, 'generation')}",
            ["entrant", "start", "peak", "end"],
            [[name, *(f"{each[name]:.1%}" for each in (first, peak, last))] for name in order],
        ),
    ]
