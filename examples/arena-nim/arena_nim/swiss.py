"""A format for any arena of two: in each round, entrants with like totals meet."""

from collections.abc import Sequence
from typing import Annotated, Any

from msgspec import Meta

from arena import InputError
from arena_tournaments import Format, FormatOptions, Round


class SwissOptions(FormatOptions, frozen=True):
    swiss_rounds: Annotated[int, Meta(ge=1, le=100, description="How many rounds.")] = 3


class Swiss(Format[SwissOptions]):
    options_type = SwissOptions

    def next_round(self, finished: Sequence[Any]) -> Round | None:
        entrants, seeds = self.settings.ranked, self.settings.seeds
        if len(entrants) < 2:
            raise InputError("a Swiss tournament needs at least two entrants")
        if len(finished) == self.options.swiss_rounds:
            return None

        def total(number: int) -> float:
            return sum(scores["score"][scores["entrant"] == number].sum() for scores in finished)

        order = sorted(entrants, key=lambda entrant: -total(entrant.number))
        if len(order) % 2:  # each sits out in turn
            order.remove(entrants[len(finished) % len(entrants)])
        pairs = list(zip(order[::2], order[1::2], strict=True))
        fresh_seeds = range(len(finished) * seeds, (len(finished) + 1) * seeds)
        return self.round_of(fresh_seeds, lambda trial: pairs)
