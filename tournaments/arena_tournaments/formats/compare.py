"""The `compare` format: two entrants run the same gauntlet, until the verdict is clear.

A round is a batch of seeds, and after each the scores so far are judged.
"""

from collections.abc import Sequence
from dataclasses import replace
from typing import Annotated, Any

import numpy as np
from msgspec import Meta, structs

from arena import limits
from arena.definition import Arena
from arena.entrants.entrant import Entrant
from arena.errors import InputError
from arena.inputs.convert import convert
from arena.inputs.rules import typed_rules
from arena.scene import Line, Scene, Series, Table
from arena.text import counted
from arena_tournaments.formats.format import FormatOptions, Round
from arena_tournaments.formats.gauntlet import AgainstTheHouse, with_comparison_rules
from arena_tournaments.ranking.mean_by_seat import seed_means
from arena_tournaments.ranking.metrics import Metrics
from arena_tournaments.ranking.ranking import Ranking
from arena_tournaments.ranking.repeats import only_repeats
from arena_tournaments.ranking.scores import Scores
from arena_tournaments.ranking.sequences import seeds_to_rule_out
from arena_tournaments.ranking.verdict import FIRST_LOOK, Look, look, verdict_in_format_1
from arena_tournaments.settings.options import Request
from arena_tournaments.views.numbers import digits_for, figure

MOST_SEEDS = 500
"""Unless told otherwise. Showing two entrants level within 1% takes some 350."""
PATIENCE = 30
"""After this many seeds, a comparison stops if more of them could bring no verdict."""


class CompareOptions(FormatOptions, frozen=True):
    margin: Annotated[
        Annotated[float, Meta(ge=0)] | None,
        Meta(description="A difference in score too small to matter.  [default: 1% of the scores]"),
    ] = None
    min_seeds: Annotated[
        int, Meta(ge=1, le=limits.MATCHES, description="Play so many seeds before the first look.")
    ] = 1


class Comparison(Look):
    """The answer of `compare`, which is its last look."""

    a: str
    b: str
    better: str | None
    repeats: bool
    """Whether every seed gave the very same games."""
    looks: list[Look]


def seeds_at_next_look(seeds: int, most: int, least: int = 0) -> int:
    """Batches grow with the count, so that workers stay busy and at most a fifth is in vain."""
    return min(most, max(FIRST_LOOK, least, seeds + max(2, seeds // 5)))


def seeds_needed(last: Look) -> float:
    """About the fewest seeds for any verdict, if the difference is as large as it still may be."""
    if last.low is None or last.high is None:
        return 0
    return seeds_to_rule_out(max(-last.low, last.high, last.margin), last.span)


def is_over(last: Look, repeats: bool, most: int) -> bool:
    """Whether a comparison stops at this look."""
    if last.seeds >= most or last.verdict != "undecided":
        return True
    return last.seeds >= PATIENCE and (repeats or seeds_needed(last) > most)


class Compare(AgainstTheHouse[CompareOptions]):
    options_type = CompareOptions

    @classmethod
    def complete(cls, arena: Arena[Any], request: Request) -> Request:
        options = with_comparison_rules(arena, request).options
        least = convert(options.format_options, CompareOptions, "option").min_seeds
        seeds = options.seeds or max(MOST_SEEDS, least)
        if least > seeds:
            raise InputError(f"option min_seeds: {least:,} is more than the most seeds, {seeds:,}")
        options = structs.replace(options, seeds=seeds)
        return super().complete(arena, replace(request, options=options))

    def next_round(self, finished: Sequence[Scores]) -> Round | None:
        ranked, most = self.settings.ranked, self.settings.seeds
        if len(ranked) != 2:
            raise InputError(f"compare takes two entrants, not {len(ranked)}")
        played = 0
        if finished:
            last, repeats = self._look(finished)
            if is_over(last, repeats, most):
                return None
            played = last.seeds
        return self.gauntlet(
            range(played, seeds_at_next_look(played, most, self.options.min_seeds)), ranked
        )

    def rank(self, scores: Scores, metrics: Metrics) -> Ranking:
        ranking = super().rank(scores, metrics)
        if finished := self.finished_rounds(scores):
            comparison = self._comparison(finished)
            ranking.details = {"comparison": comparison, "better": comparison.better}
            ranking.verdict = _tell(comparison, self.settings.seeds)
            ranking.scene = _draw(comparison, ranking.verdict)
            ranking.outcomes = dict.fromkeys([comparison.a, comparison.b], comparison.verdict)
            if comparison.better:
                ranking.outcomes[_other(comparison, comparison.better)] = "worse"
        return ranking

    def _contenders(self) -> list[Entrant]:
        """A and B, in the order in which they were given."""
        return sorted(self.settings.ranked, key=lambda entrant: entrant.number)

    def _look(self, finished: Sequence[Scores]) -> tuple[Look, bool]:
        """The look after these rounds, and whether their seeds all repeat one another."""
        scores, conditions = self.floor_faults(np.concatenate(finished)), self.settings.conditions
        numbers = [each.number for each in self._contenders()]
        arena = conditions.playable_arena()
        forfeit = arena.forfeit(typed_rules(arena, conditions.rules))
        a, b = seed_means(scores)[numbers]
        seen = look(a, b, self.options.margin, forfeit)
        if self.settings.format_1:
            seen.verdict = verdict_in_format_1(seen)
        if repeats := set(numbers) <= only_repeats(scores):
            seen.verdict, seen.low, seen.high = "undecided", None, None
        return seen, repeats

    def _comparison(self, finished: Sequence[Scores]) -> Comparison:
        looks = [self._look(finished[: count + 1]) for count in range(len(finished))]
        (last, repeats), (a, b) = looks[-1], (each.label for each in self._contenders())
        better = None
        if last.verdict == "better":
            better = a if last.difference > 0 else b
        every = [seen for seen, _ in looks]
        return Comparison(
            a=a, b=b, better=better, repeats=repeats, looks=every, **structs.asdict(last)
        )


def _other(comparison: Comparison, label: str) -> str:
    return comparison.b if label == comparison.a else comparison.a


def _tell(comparison: Comparison, most: int) -> list[str]:
    """The figures, what they rule out, and last the verdict."""
    a, b, low, high = comparison.a, comparison.b, comparison.low, comparison.high
    digits = digits_for([comparison.difference, low or 0, high or 0])
    interval = "too few observations for an interval"
    if low is not None and high is not None:
        interval = f"95% interval {figure(low, digits)} to {figure(high, digits)}"
    sentences = [f"{a} less {b}: {figure(comparison.difference, digits)} ({interval})"]
    seeds = counted(comparison.seeds, "seed")
    if comparison.repeats:
        return [
            *sentences,
            "The games repeat move for move on every seed, so they are one observation. Vary them "
            "with random openings, or with an opponent that plays by chance.",
            f"Neither {a} nor {b} is clearly better, after {seeds}.",
        ]
    sentences.append(
        f"Ruled out, even if a rare seed costs {figure(comparison.span)}: "
        f"{_deficit(a, -comparison.lowest)}, and {_deficit(b, comparison.highest)}."
    )
    if comparison.better:
        verdict = f"{comparison.better} is better than {_other(comparison, comparison.better)}"
    elif comparison.verdict == "level":
        verdict = f"{a} and {b} are level within ±{figure(comparison.margin)}"
    else:
        verdict = f"Neither {a} nor {b} is clearly better"
        if is_over(comparison, False, most):
            sentences.append("A higher --max-seeds or a wider --margin may settle it.")
    return [*sentences, f"{verdict}, after {seeds}."]


def _deficit(label: str, most: float) -> str:
    if most <= 0:
        return f"that {label} is worse"
    return f"that {label} is worse by more than {figure(most)}"


def _draw(comparison: Comparison, sentences: list[str]) -> Scene:
    looks = [each for each in comparison.looks if each.low is not None]
    verdict = Table("Comparison", ["verdict"], [[sentence] for sentence in reversed(sentences)])
    if len(looks) < 2:
        return [verdict]
    line = Line(
        f"{comparison.a} less {comparison.b}",
        [each.seeds for each in looks],
        [each.difference for each in looks],
        low=[each.low or 0.0 for each in looks],
        high=[each.high or 0.0 for each in looks],
    )
    return [verdict, Series("The difference at each look", [line], "seeds", "score")]
