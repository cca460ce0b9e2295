"""The base class for appraisers: one method per phase, each with a useful default."""

from collections.abc import Iterable, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from arena import NOTE_NUMBERS, Agent, Seat
from arena.arrays import Flags, Floats, Ints
from arena_appraisal import observations as seen
from arena_appraisal.rules import PublicRules

Asks = Iterable[Sequence[int]] | NDArray[Any] | None
"""Requests, as a list of tuples or an array with a row each."""

Answers = float | Iterable[float | None] | NDArray[Any] | None
"""One number for all requests, or one for each. None or NaN gives nothing."""


_ASKERS = {
    "reputations": "ask_reputations",
    "certainties": "ask_certainties",
    "opinions": "ask_opinions",
}


def pick_best(merit: Floats, luck: Floats, own: int, count: int, rows: Ints) -> int:
    """List each painting's best seller in `rows`, then its second best, and so on. Says how many.

    `merit` is by seller and painting, and `luck` by painting and seller.
    numba can compile this, and does for the arena's own agents. Nobody else has to load numba.
    """
    scores = merit.T * (1 + 1e-9 * luck)
    scores[:, own] = 0
    size = 0
    for _ in range(count):
        for painting in range(len(scores)):
            best = scores[painting].argmax()
            if scores[painting, best] > 0:
                scores[painting, best] = 0
                rows[size, 0], rows[size, 1] = best, painting
                size += 1
    return size


class Appraiser(Agent):
    """Override the phases that you care about. They are listed in the order of a step.

    Left alone, an appraiser sells honestly, and buys from and weighs sellers by `trust`. So
    overriding `review` to update `trust` is enough. No method needs to call `super()`.
    """

    step: int
    """Steps finished so far."""
    balance: float
    """The money at the start of this step, with its fees."""
    expertise: Floats
    """This seat's noise level by era. Lower is better."""
    paintings: Ints
    """The era of each painting to appraise in this step."""
    own_names: Ints
    """In an open market, the names that this seat holds in this step."""

    @property
    def seat(self) -> Seat:
        """This agent's place. In an open market, its `count` is that of all possible names.

        Sellers and buyers are then names, so a table with `seat.count` rows suits either market.
        """
        try:
            seat: Seat = self.__dict__["seat"]
        except KeyError:
            raise AttributeError("an agent has no seat until `start` is called") from None
        return seat

    @seat.setter
    def seat(self, seat: Seat) -> None:
        if seat.rules.open_market:
            seat = replace(seat, count=seat.count * seat.rules.names)
        self.__dict__["seat"] = seat

    @cached_property
    def trust(self) -> Floats:
        """A table by seller and era, which starts at 1. A seller at 0 or less is not asked."""
        return np.ones((self.seat.count, self.rules.eras))

    @cached_property
    def rules(self) -> PublicRules:
        """The rules that agents see."""
        rules: PublicRules = self.seat.rules
        return rules

    @cached_property
    def others(self) -> list[int]:
        """The other seats or, in an open market, the names that they hold in this step."""
        others: list[int] = np.flatnonzero(~self.unavailable).tolist()
        return others

    @cached_property
    def unavailable(self) -> Flags:
        """By seller, who cannot be asked: this seat, and in an open market whoever is away."""
        sellers = np.arange(self.seat.count)
        barred: Flags = sellers >= self.seat.count // self.rules.names
        barred[self.seat.index] = True
        return barred

    def choose_names(self, choice: seen.ChooseNames) -> tuple[Iterable[int], int] | None:
        """In an open market, the names to give up and how many to take. By default, no change."""
        return None

    def review(self, results: seen.Results) -> None:
        """Learn from the last step's true values and opinions. Not called at step 0."""

    def ask_reputations(self) -> Asks:
        """Rows of (seller, subject, era). By default, none."""
        return None

    def accept_reputations(self, questions: seen.Questions) -> Answers:
        """Whether to take each buyer's money. By default, yes."""
        return True

    def answer_reputations(self, questions: seen.Questions) -> Answers:
        """How good each subject is in that era, by custom from 0 to 1. By default, `trust`."""
        return np.clip(self.trust[questions.subjects, questions.eras], 0, 1)

    def hear_reputations(self, reputations: seen.Reputations) -> None:
        """Learn from the answers to this step's `ask_reputations`. They may be lies."""

    def ask_certainties(self) -> Asks:
        """Rows of (seller, era). By default, none."""
        return None

    def answer_certainties(self, requests: seen.Requests) -> Answers:
        """How good this seat claims to be in each era. By default the truth, 1 - expertise."""
        return 1 - self.expertise[requests.eras]

    def hear_certainties(self, certainties: seen.Certainties) -> None:
        """Learn from the answers to this step's `ask_certainties`. They may be lies."""

    def ask_opinions(self) -> Asks:
        """Rows of (seller, place in `paintings`). By default, the most trusted, up to the cap."""
        return self.best_sellers(self.trust)

    def choose_efforts(self, requests: seen.Requests) -> Answers:
        """What to spend on each opinion; None declines. By default, 40% of its price."""
        return 0.4 * self.rules.opinion_price

    def choose_own_efforts(self) -> Answers:
        """With the rule `own_opinions`, what to spend on each own painting. By default, nothing."""
        return None

    def weigh(self) -> ArrayLike:
        """Weights by seller and era, by seller, or one for all. By default, `trust`."""
        return np.maximum(self.trust, 0)

    def deliver(self, orders: seen.Orders) -> Answers:
        """The value to send for each request; None sends nothing. By default, the opinion."""
        return orders.values

    def best_sellers(self, merit: ArrayLike, count: int | None = None) -> Ints:
        """Opinion requests to the best `count` others for each painting: by default, the cap.

        `merit` is a table by seller and era, or a list by seller. Ties fall at random, and a
        seller whose merit is 0 or less is never asked.
        """
        table, seat = np.asarray(merit, np.float64), self.seat
        scores = table.take(self.paintings, 1) if table.ndim == 2 else np.array([table]).T
        if self.rules.open_market:
            scores = np.where(self.unavailable[:, None], 0.0, scores)
        luck = seat.rng.random((len(self.paintings), seat.count))
        most = self.rules.opinion_cap if count is None else count
        most = max(0, min(most, seat.count - 1))
        rows = np.empty((most * len(luck), 2), np.int64)
        return rows[: self._pick_best(scores, luck, seat.index, most, rows)]

    _pick_best = staticmethod(pick_best)

    def act(self, observation: seen.Observation) -> dict[str, Any]:
        """Call the methods of this phase, and build its action."""
        if type(observation) is seen.AskReputations:
            self.step, self.balance = observation.step, observation.balance
            self.expertise, self.paintings = observation.expertise, observation.paintings
            if observation.names is not None and observation.present is not None:
                self._meet(observation.names, observation.present)
            if observation.step:
                self.review(observation.results)
            return self._ask(self._markets_used[0])
        if type(observation) is seen.ChooseEfforts:
            requests, action = observation.requests, {}
            if len(requests.buyers):
                action["efforts"] = _listed(self.choose_efforts(requests))
            if self.rules.own_opinions:
                action["own_efforts"] = _listed(self.choose_own_efforts())
            return action
        if type(observation) is seen.Deliver:
            orders, weights = observation.orders, self.weigh()
            values = _listed(self.deliver(orders)) if len(orders.buyers) else None
            return {"weights": weights, "values": values}
        if type(observation) is seen.AskOpinions:
            if observation.certainties is not None:
                self.hear_certainties(observation.certainties)
            return self._ask("opinions")
        if type(observation) is seen.AnswerCertainties:
            return {"answers": _listed(self.answer_certainties(observation.requests))}
        if type(observation) is seen.AskCertainties:
            if observation.reputations is not None:
                self.hear_reputations(observation.reputations)
            return self._ask(self._markets_used[1])
        if type(observation) is seen.ChooseNames:
            self.step = observation.step
            leave, join = self.choose_names(observation) or ((), 0)
            return {"leave": list(leave), "join": join}
        assert type(observation) is seen.AnswerReputations
        accepts = self.accept_reputations(observation.questions)
        return {
            "accepts": False if accepts is None else _listed(accepts),
            "answers": _listed(self.answer_reputations(observation.questions)),
        }

    def _meet(self, own: Ints, present: Flags) -> None:
        self.own_names, self.unavailable = own, ~present
        self.unavailable[own] = True
        self.others = np.flatnonzero(~self.unavailable).tolist()

    def _ask(self, market: str) -> dict[str, Any]:
        requests = _listed(getattr(self, _ASKERS[market])())
        if self.rules.note_trust and market == "opinions":
            note_trust(self)
        return {market: requests}

    @cached_property
    def _markets_used(self) -> tuple[str, str]:
        """The market to ask in when a step opens, and the one after reputations.

        A market whose methods are all the defaults can change nothing in this agent, so skipping
        it saves a call and nobody can tell.
        """

        def overrides(*names: str) -> bool:
            return any(getattr(type(self), name) is not getattr(Appraiser, name) for name in names)

        second = "certainties" if overrides("ask_certainties", "answer_certainties") else "opinions"
        reputations = overrides("ask_reputations", "accept_reputations", "answer_reputations")
        return "reputations" if reputations else second, second


def note_trust(agent: Appraiser) -> None:
    """Note `trust`: the table if it fits in a note, and otherwise its mean by seller."""
    trust = np.asarray(agent.trust)
    agent.note(trust=trust if trust.size <= NOTE_NUMBERS else trust.mean(axis=1))


def _listed(value: Any) -> Any:
    """Lets a method `yield` its rows or answers."""
    return list(value) if hasattr(value, "__next__") else value
