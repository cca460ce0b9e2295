"""The base class for trust models, which leave buying to a rule that can be swapped."""

from dataclasses import dataclass
from functools import cached_property
from typing import Annotated, Literal

import numpy as np
from msgspec import Meta

from arena.arrays import Flags, Floats, Ints
from arena_appraisal.appraiser import Answers, Appraiser, Asks, note_trust
from arena_appraisal.buying import BUYING_RULES, BuyingRule
from arena_appraisal.observations import Requests
from arena_appraisal.rules import LARGEST

Effort = Annotated[float, Meta(ge=0, le=LARGEST, description="Spent on each opinion sold")]
Fraction = Annotated[float, Meta(ge=0, le=1)]
Buying = Annotated[
    Literal["greedy", "explore", "lottery", "precision"], Meta(description="The buying rule")
]
Noting = Annotated[bool, Meta(description="Whether to note the table of trust every step")]


@dataclass(kw_only=True)
class TrustModel(Appraiser):
    """Override `review` to keep `trust` between 0 and 1. The buying rule does the rest.

    For a buying rule of your own, set the class attribute `rule` to an instance of it.
    """

    buying: Buying = "explore"
    effort: Effort = 4.0
    noting: Noting = False

    @cached_property
    def rule(self) -> BuyingRule:
        """The buying rule."""
        return BUYING_RULES[self.buying]

    def ask_opinions(self) -> Asks:
        if self.noting:
            note_trust(self)
        return self.rule.ask(self)

    def choose_efforts(self, requests: Requests) -> Answers:
        return self.effort

    def weigh(self) -> Floats:
        return self.rule.weigh(self)

    def random_questions(self, count: int, about: Flags | None = None) -> Ints:
        """Up to `count` reputation requests, to random third parties about random cells of `trust`.

        `about` marks the cells to choose from, by seller and era.
        """
        rng, others = self.seat.rng, np.array(self.others, np.int64)
        wanted = np.ones(self.trust.shape, np.bool_) if about is None else about.copy()
        wanted[self.unavailable] = False
        subjects, eras = np.divmod(rng.permutation(np.flatnonzero(wanted))[:count], self.rules.eras)
        if len(others) < 2:
            return np.empty((0, 3), np.int64)
        witnesses = rng.integers(len(others) - 1, size=len(subjects))
        witnesses += witnesses >= others.searchsorted(subjects)
        return np.column_stack((others[witnesses], subjects, eras))
